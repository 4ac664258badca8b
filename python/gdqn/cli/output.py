"""Results go to standard output; notes and progress go to standard error."""

import io
import sys
from collections.abc import Mapping
from typing import Any

from rich.console import Console, RenderableType

from gdqn.cli import events

# Markup is off so that names from a game or a file stay text.
results = Console(markup=False, highlight=False, emoji=False)
notes = Console(stderr=True, markup=False, highlight=False, emoji=False)


def prepare_streams() -> None:
    """Files and pipes get UTF-8, on Windows too. A terminal shows ? for a character it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def note(message: str) -> None:
    events.emit("note", message=events.as_text(message))
    show(message)


def show(message: str) -> None:
    """For a message that has an event of its own."""
    notes.print(message, soft_wrap=True)


def report(values: Mapping[str, Any], as_json: bool, *for_people: RenderableType) -> None:
    """Ends a command: `values` as one JSON object under `--json`, else the readable form."""
    events.emit("result", values=values)
    if as_json:
        sys.stdout.buffer.write(events.json_line(values))
        sys.stdout.flush()  # Here a failure still gets its message.
        return
    for part in for_people:
        results.print(part, soft_wrap=isinstance(part, str))
