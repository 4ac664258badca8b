"""The `gdqn` program. Commands import torch only when they run, so `--help` is quick."""

import importlib
import re
import sys

import typer

from gdqn import paths
from gdqn.cli.output import note, prepare_streams
from gdqn.errors import GdqnError, file_trouble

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
    prepare_streams()
    sys.argv[1:] = map(_with_home, sys.argv[1:])
    try:
        app(prog_name="gdqn")
    except GdqnError as error:
        note(f"error: {error}")
        sys.exit(1)
    except UnicodeEncodeError as error:
        note(
            f"error: {error.object!a:.200} is not valid text here. Rename it, or set PYTHONUTF8=1."
        )
        sys.exit(1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        note(f"error: {where}{file_trouble(error)}")
        sys.exit(1)


def _with_home(argument: str) -> str:
    """A shell leaves the ~ of `--out=~/x` alone, which would make a folder named ~."""
    return re.sub(r"^(--[\w-]+=|)~(?=/|$)", lambda m: f"{m[1]}{paths.typed('~')}", argument)
