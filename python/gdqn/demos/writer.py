"""Adding episodes to a demonstration file, so that a kill loses none that has ended."""

import hashlib
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, Self

import filelock

from gdqn import atomic, interrupts, paths
from gdqn.bridge.layout import Layout
from gdqn.demos.episode import Episode
from gdqn.demos.packing import packed
from gdqn.demos.recorded import RecordedDemos
from gdqn.demos.records import FIRST_LINE, framed, is_demo_file
from gdqn.errors import GdqnError, file_trouble

# Every episode reaches the system at once. Against a power cut, it is told this often to save.
SYNC_SECONDS = 1.0


class Writer:
    """Making one checks the path. The file changes only once an episode is added."""

    def __init__(self, path: Path) -> None:
        atomic.check_writable(path)
        self.path = path
        # By behaviour, the last info of each episode that this has added.
        self.endings: dict[str, list[dict[str, Any]]] = {}
        self._file: BinaryIO | None = None
        self._synced_at = -SYNC_SECONDS
        self._lock = _locked(path)
        try:
            self._earlier = _earlier_recording(path)
        except BaseException:
            self._lock.release()
            raise

    @property
    def added(self) -> int:
        return sum(map(len, self.endings.values()))

    @property
    def total(self) -> int:
        """The episodes in the file."""
        return self.added + (sum(self._earlier.players.values()) if self._earlier else 0)

    def start_sitting(
        self, layouts: Mapping[str, Layout], metadata: dict[str, Any], player: dict[str, Any]
    ) -> None:
        """`layouts` are all of the game's. `metadata` is for the behaviours that are recorded."""
        self._layouts = layouts
        self._names = {name: name for name in layouts}
        if self._earlier:
            action_repeat = next(iter(metadata.values()))["action_repeat"]
            names = self._earlier.names_in(layouts, action_repeat)
            self._names |= {name: own for own, name in names.items()}
        behaviors = {self._names[name]: facts for name, facts in metadata.items()}
        self._sitting = {"kind": "sitting", **player, "behaviors": behaviors}

    def add(self, behavior: str, episode: Episode) -> None:
        fields, data = packed(episode, self._layouts[behavior])
        record = framed({"kind": "episode", "behavior": self._names[behavior], **fields}, data)
        try:
            with interrupts.held():
                self._file = self._file or self._open()
                self._file.write(record)
                self._file.flush()
                self.endings.setdefault(behavior, []).append(episode.info)
            if time.monotonic() - self._synced_at >= SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced_at = time.monotonic()
        except OSError as error:
            raise GdqnError(f"Cannot write {self.path}: {file_trouble(error)}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        try:
            if self._file:
                with self._file:
                    os.fsync(self._file.fileno())
        finally:
            self._lock.release()

    def _open(self) -> BinaryIO:
        if self._earlier:
            os.truncate(self.path, self._earlier.size)  # What a crash has left of a record.
        else:
            atomic.write_bytes(self.path, FIRST_LINE)
        file = self.path.open("ab")
        file.write(framed(self._sitting))
        return file


def _locked(path: Path) -> filelock.BaseFileLock:
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    lock = filelock.FileLock(paths.cache_dir() / "recordings" / f"{name}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise GdqnError(
            f"Another gdqn is recording to {path}. Wait for it, or choose another --out."
        ) from None
    return lock


def _earlier_recording(path: Path) -> RecordedDemos | None:
    if not path.exists():
        return None
    if not (path.is_file() and is_demo_file(path)):
        raise GdqnError(
            f"{path} exists and is not from `gdqn record`. Choose another --out, or remove it."
        )
    return RecordedDemos(path)
