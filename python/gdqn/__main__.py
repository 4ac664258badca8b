"""The start of the `gdqn` program, and of `python -m gdqn`."""

import sys

from gdqn import interrupts


def main() -> None:
    interrupts.install()
    try:
        # An interrupt in the middle of loading a compiled module can crash Python.
        with interrupts.held():
            from gdqn.cli import app
        app.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
