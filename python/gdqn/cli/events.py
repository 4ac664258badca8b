"""A command's events, as lines of JSON in a file that another program follows. See docs/events.md.

A file never blocks the writer or the reader, and outlasts either of them.
"""

import contextlib
import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from gdqn.errors import GdqnError

VERSION = 1
_FIRST_WORDS = b'{"event":"start"'

_file: BinaryIO | None = None
# A game's errors are told from other threads.
_lock = threading.Lock()


def start(path: Path, command: str | None) -> None:
    global _file
    if path.is_file():
        with path.open("rb") as earlier:
            if earlier.read(len(_FIRST_WORDS)) not in (b"", _FIRST_WORDS):
                raise GdqnError(f"{path} exists and holds no events. Choose another path.")
    path.parent.mkdir(parents=True, exist_ok=True)
    _file = path.open("wb", buffering=0)
    emit("start", version=VERSION, command=command, pid=os.getpid())


def emit(event: str, **fields: Any) -> None:
    """Does nothing without --events. A run is worth more than its events, so it cannot fail."""
    with _lock, contextlib.suppress(OSError):
        if _file:
            _file.write(json_line({"event": event, **fields}))


def end(exit_code: int) -> None:
    global _file
    emit("end", exit_code=exit_code)
    with _lock:
        if _file:
            _file.close()
        _file = None


def json_line(values: Mapping[str, Any]) -> bytes:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(values, default=_plain, option=options)


def as_text(value: object) -> str:
    """A file name may hold bytes that are no text, and JSON may not."""
    return str(value).encode(errors="replace").decode()


def _plain(value: Any) -> Any:
    """What orjson leaves to us: paths, and arrays that are not contiguous."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return os.fsencode(str(value)).decode(errors="replace")
