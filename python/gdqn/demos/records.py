"""A demonstration file's records. They are only ever added, and each has its checksums."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from gdqn.errors import GdqnError

FORMAT = 1
MARK = b"gdqn-demos "
FIRST_LINE = b"%s%d\n" % (MARK, FORMAT)
# The bytes of JSON, the bytes of data, and the checksum of both. Its own checksum follows it.
_HEAD = struct.Struct("<3I")
_HEAD_SIZE = _HEAD.size + 4


@dataclass(frozen=True)
class Record:
    fields: dict[str, Any]
    data: bytes
    # Where the next one starts.
    end: int


def framed(fields: dict[str, Any], data: bytes = b"") -> bytes:
    text = orjson.dumps(fields)
    head = _HEAD.pack(len(text), len(data), zlib.crc32(text + data))
    return head + _checksum(head) + text + data


def is_demo_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MARK)) == MARK


def records(path: Path) -> Iterator[Record]:
    """A last one that was only partly written is left out."""
    size = path.stat().st_size
    with path.open("rb") as file:
        _check_version(file.readline(len(MARK) + 10), path)
        while len(head := file.read(_HEAD_SIZE)) == _HEAD_SIZE:
            is_whole = head[_HEAD.size :] == _checksum(head[: _HEAD.size])
            if is_whole:
                text_size, data_size, checksum = _HEAD.unpack_from(head)
                if file.tell() + text_size + data_size > size:
                    return
                body = file.read(text_size + data_size)
                is_whole = zlib.crc32(body) == checksum
            if is_whole:
                yield Record(orjson.loads(body[:text_size]), body[text_size:], file.tell())
            elif file.read().strip(b"\0"):  # After a power cut, a file may end in zeros.
                raise damaged(path)


def damaged(path: Path) -> GdqnError:
    return GdqnError(f"{path} is damaged. Restore it from a copy, or record a new file.")


def _check_version(line: bytes, path: Path) -> None:
    if line == FIRST_LINE:
        return
    version = line.removeprefix(MARK).strip()
    if version.isdigit() and int(version) > FORMAT:
        raise GdqnError(f"{path} was recorded by a newer gdqn. Upgrade gdqn to use it.")
    raise damaged(path)


def _checksum(head: bytes) -> bytes:
    return zlib.crc32(head).to_bytes(4, "little")
