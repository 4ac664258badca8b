"""Replacing a file so that a crash or a full disk leaves the old one whole."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gdqn.errors import GdqnError, file_trouble

PARTIAL_SUFFIX = ".partial"
# On Windows a file cannot be replaced while a reader or a virus scanner has it open.
RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 1, 2, 4)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write into. It becomes `path` only once the block has ended without error."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise GdqnError(f"Cannot write {path}: {file_trouble(error)}") from error


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def check_writable(path: Path) -> None:
    """Fails as writing `path` would, so that a command finds out before its work."""
    if path.is_dir():
        raise GdqnError(f"Cannot write {path}: it is a folder. Give a file's name.")
    try:
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise GdqnError(f"Cannot write {path}: {file_trouble(error)}") from error


def _replace(partial: Path, path: Path) -> None:
    for seconds in RETRY_SECONDS:
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(seconds)
    partial.replace(path)
