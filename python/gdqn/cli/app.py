"""The `gdqn` program. Commands import torch only when they run, so `--help` is quick."""

import importlib
import pkgutil
import sys
from pathlib import Path

import typer

from gdqn import interrupts
from gdqn.cli.output import note
from gdqn.errors import GdqnError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Q-learning for Godot, from tables to deep networks."""


for _found in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if _found.name != "app":
        _module = importlib.import_module(f"gdqn.cli.{_found.name}")
        if hasattr(_module, "command"):
            app.command(_found.name.replace("_", "-"))(_module.command)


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
