"""Results go to standard output; notes and progress go to standard error."""

import io
import os
import sys
from collections.abc import Mapping
from typing import Any

import orjson
from rich.console import Console, RenderableType

# Markup is off so that names from a game or a file stay text.
results = Console(markup=False, highlight=False, emoji=False)
notes = Console(stderr=True, markup=False, highlight=False, emoji=False)


def prepare_streams() -> None:
    """Files and pipes get UTF-8, on Windows too. A terminal shows ? for a character it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def note(message: str) -> None:
    notes.print(message, soft_wrap=True)


def report(values: Mapping[str, Any], as_json: bool, *for_people: RenderableType) -> None:
    """Ends a command: `values` as one JSON object under `--json`, else the readable form."""
    if as_json:
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
        sys.stdout.buffer.write(orjson.dumps(values, default=_plain, option=options))
        sys.stdout.flush()  # Here a failure still gets its message.
        return
    for part in for_people:
        results.print(part, soft_wrap=isinstance(part, str))


def _plain(value: Any) -> Any:
    """What orjson leaves to us: paths, and arrays that are not contiguous."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return os.fsencode(str(value)).decode(errors="replace")
