"""The `gdqn` program. Commands import torch only when they run, so `--help` is quick."""

import importlib
import sys

import typer

from gdqn import interrupts
from gdqn.cli.output import note
from gdqn.errors import GdqnError

# In the order of --help. Each is a module of this package with a `command` function.
COMMANDS = (
    *("train", "eval", "play", "inspect", "tabular", "truth"),
    *("export-model", "export-game", "install-addon", "sweep", "bench", "doctor"),
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Q-learning for Godot, from tables to deep networks.

    Example: gdqn train, then gdqn play
    """


for _name in COMMANDS:
    app.command(_name)(importlib.import_module(f"gdqn.cli.{_name.replace('-', '_')}").command)


def main() -> None:
    interrupts.install()
    try:
        app(prog_name="gdqn")
    except GdqnError as error:
        note(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"error: {error}. Check the path, its permissions and the free disk space.")
        sys.exit(1)
