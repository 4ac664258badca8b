"""The `gdqn` program. Commands import torch only when they run, so `--help` is quick."""

import importlib
import re
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from gdqn import paths
from gdqn.cli import events
from gdqn.cli.output import prepare_streams, show
from gdqn.errors import GdqnError, file_trouble

# In the order of --help. Each is a module of this package with a `command` function.
COMMANDS = (
    *("check", "train", "eval", "play", "record", "inspect", "tabular", "truth"),
    *("export-model", "export-game", "install-addon", "sweep", "bench", "doctor"),
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _start(
    context: typer.Context,
    events_file: Annotated[
        Path | None,
        typer.Option(
            "--events", metavar="FILE", dir_okay=False, help="Write what happens as JSON lines."
        ),
    ] = None,
    stop_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Stop as on Ctrl+C once this file exists.")
    ] = None,
    parent: Annotated[
        int | None,
        typer.Option(metavar="PID", min=1, help="Stop as on Ctrl+C once this process has ended."),
    ] = None,
) -> None:
    """Q-learning for Godot, from tables to deep networks.

    Example: gdqn train, then gdqn play
    """
    if events_file:
        events.start(events_file, context.invoked_subcommand)
    if stop_file or parent:
        from gdqn.cli.stopping import stop_when_asked

        stop_when_asked(stop_file, parent)


for _name in COMMANDS:
    app.command(_name)(importlib.import_module(f"gdqn.cli.{_name.replace('-', '_')}").command)


def main() -> None:
    prepare_streams()
    sys.argv[1:] = map(_with_home, sys.argv[1:])
    try:
        _run()
    except SystemExit as stop:
        events.end(stop.code if isinstance(stop.code, int) else 0)
        raise
    except Exception as error:
        events.emit("error", message=f"gdqn has a bug: {error!a}. A terminal shows its traceback.")
        events.end(1)
        raise


def _run() -> None:
    try:
        app(prog_name="gdqn")
    except GdqnError as error:
        _fail(str(error))
    except UnicodeEncodeError as error:
        _fail(f"{error.object!a:.200} is not valid text here. Rename it, or set PYTHONUTF8=1.")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{file_trouble(error)}")


def _fail(message: str) -> NoReturn:
    events.emit("error", message=events.as_text(message))
    show(f"error: {message}")
    sys.exit(1)


def _with_home(argument: str) -> str:
    """A shell leaves the ~ of `--out=~/x` alone, which would make a folder named ~."""
    return re.sub(r"^(--[\w-]+=|)~(?=/|$)", lambda m: f"{m[1]}{paths.typed('~')}", argument)
