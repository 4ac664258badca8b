"""A command's events, as lines of JSON in a file that another program follows. See docs/events.md.

A file never blocks the writer or the reader, and outlasts either of them.
"""

import contextlib
import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from gdqn.errors import GdqnError

VERSION = 1
_FIRST_WORDS = b'{"event":"start"'

# On Windows, the Godot editor cannot read a file that is open for writing, nor can a file be
# written while it reads. So the file is open only for a moment, and a refused write is tried again.
RETRY_SECONDS = (0.005, 0.02, 0.1, 0.5)

_path: Path | None = None
_unwritten = bytearray()
# A game's errors are told from other threads.
_lock = threading.Lock()


def start(path: Path, command: str | None) -> None:
    global _path
    if path.is_file():
        with path.open("rb") as earlier:
            if earlier.read(len(_FIRST_WORDS)) not in (b"", _FIRST_WORDS):
                raise GdqnError(f"{path} exists and holds no events. Choose another path.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"")
    _path = path.absolute()
    emit("start", version=VERSION, command=command, pid=os.getpid())


def emit(event: str, **fields: Any) -> None:
    """Does nothing without --events. A run is worth more than its events, so it cannot fail."""
    if _path is None:
        return
    with _lock:
        # After a write has failed for good, the later ones do not hold the run up.
        waits = () if _unwritten else RETRY_SECONDS
        _unwritten.extend(json_line({"event": event, **fields}))
        _write(_path)
        for seconds in waits:
            if _unwritten:
                time.sleep(seconds)
                _write(_path)


def end(exit_code: int) -> None:
    global _path
    emit("end", exit_code=exit_code)
    _path = None


def _write(path: Path) -> None:
    with contextlib.suppress(OSError), path.open("ab", buffering=0) as file:
        del _unwritten[: file.write(_unwritten)]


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
