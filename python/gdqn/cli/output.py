"""Results go to standard output; notes and progress go to standard error."""

import sys
from collections.abc import Mapping
from typing import Any

import orjson
from rich.console import Console, RenderableType

# Markup is off so that names from a game or a file stay text.
results = Console(markup=False, highlight=False, emoji=False)
notes = Console(stderr=True, markup=False, highlight=False, emoji=False)


def note(message: str) -> None:
    notes.print(message, soft_wrap=True)


def report(values: Mapping[str, Any], as_json: bool, *for_people: RenderableType) -> None:
    """Ends a command: `values` as one JSON object under `--json`, else the readable form."""
    if as_json:
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
        sys.stdout.buffer.write(orjson.dumps(values, default=_plain, option=options))
        return
    for part in for_people:
        results.print(part, soft_wrap=isinstance(part, str))


def _plain(value: Any) -> Any:
    """What orjson leaves to us: paths, and arrays that are not contiguous."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
