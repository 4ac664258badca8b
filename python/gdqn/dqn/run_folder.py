"""Run folders: claiming one without losing another, and finding the latest."""

import hashlib
import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gdqn import atomic, paths
from gdqn.errors import GdqnError

BEST_MODEL = "best_model.zip"
CHECKPOINT = "checkpoint.pt"
CONFIG = "config.yaml"
CURVE = "learning_curve.png"
RECORD = "run.json"
FILES = (BEST_MODEL, CHECKPOINT, CONFIG, CURVE, RECORD)


def model_file(source: str | Path) -> Path:
    """A zip, with or without `.zip`, or a run folder's best model."""
    path = paths.typed(source)
    for candidate in (path, Path(f"{path}.zip"), path / BEST_MODEL):
        if candidate.is_file():
            return candidate
    raise GdqnError(
        f"There is no model at {source}. Give a model zip, or a run folder that holds "
        f"{BEST_MODEL}; `gdqn train` makes one."
    )


def recent_runs(holding: str) -> list[Path]:
    """The runs started from this folder that hold the named file, newest first."""
    folders = {folder.resolve(): folder for folder in paths.RUNS.glob("*")}
    if _pointer().is_file():
        folder = Path(os.fsdecode(_pointer().read_bytes()))
        folders.setdefault(folder.resolve(), folder)
    files = [folder / holding for folder in folders.values() if (folder / holding).is_file()]
    return [file.parent for file in sorted(files, key=lambda x: x.stat().st_mtime, reverse=True)]


@contextmanager
def claim_new(wanted: Path, tell: Callable[[str], None]) -> Iterator[Path]:
    """A folder for a new run: `wanted`, once a finished run there has been moved aside."""
    for folder in itertools.chain([wanted], _siblings(wanted)):
        with _locked(folder) as held:
            if held and folder == wanted and _is_movable_run(folder):
                _move_aside(folder, tell)
            if held and not any((folder / name).exists() for name in FILES):
                if folder != wanted:
                    tell(f"{wanted} is in use and stays as it is. This run goes to {folder}.")
                folder.mkdir(exist_ok=True)
                atomic.write_bytes(_pointer(), bytes(folder))
                yield folder
                return


@contextmanager
def claim_existing(folder: Path) -> Iterator[Path]:
    with _locked(folder) as held:
        if not held:
            raise GdqnError(f"Another process is training in {folder}. Stop it, then resume.")
        for leftover in folder.glob(f".*{atomic.PARTIAL_SUFFIX}"):
            leftover.unlink()
        yield folder


def _move_aside(folder: Path, tell: Callable[[str], None]) -> None:
    for kept in _siblings(folder):
        with _locked(kept) as held:
            if held and not kept.exists():
                folder.rename(kept)
                tell(f"The earlier run is now in {kept}. This run goes to {folder}.")
                return


def _is_movable_run(folder: Path) -> bool:
    is_ours = (folder / RECORD).is_file() and b'"gdqn"' in (folder / RECORD).read_bytes()
    return is_ours and not folder.is_symlink() and not Path.cwd().is_relative_to(folder.resolve())


def _siblings(folder: Path) -> Iterator[Path]:
    folder = folder if folder.name not in ("", "..") else folder / "run"
    return (folder.with_name(f"{folder.name}_{number}") for number in itertools.count(1))


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """The lock is kept outside the folder, which may move. It ends with its process."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(_cache_entry("locks", folder), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def _pointer() -> Path:
    """Remembers the last run started from this folder, wherever --run-dir put it."""
    return _cache_entry("latest_run", Path.cwd())


def _cache_entry(kind: str, folder: Path) -> Path:
    return paths.cache_dir() / kind / hashlib.sha256(bytes(folder.resolve())).hexdigest()[:24]
