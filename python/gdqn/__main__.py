"""The start and the end of the `gdqn` program, and of `python -m gdqn`."""

import atexit
import os
import sys

from gdqn import interrupts


def main() -> None:
    interrupts.install()
    # Registered first, it runs after every other exit handler.
    atexit.register(_skip_teardown)
    try:
        _run()
    except BaseException as stop:
        if not isinstance(stop, SystemExit) or stop.code:
            atexit.unregister(_skip_teardown)
        raise


def _run() -> None:
    try:
        # An interrupt in the middle of loading a compiled module can crash Python.
        with interrupts.held():
            from gdqn.cli import app
        app.main()
    except KeyboardInterrupt:
        sys.exit(130)


def _skip_teardown() -> None:
    """Ends a command that has succeeded. Python would take 0.3 s more to dismantle torch."""
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
