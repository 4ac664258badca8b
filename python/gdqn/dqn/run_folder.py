"""Run folders: claiming one without losing another, and finding the latest."""

import hashlib
import itertools
import os
import re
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
GAME_LOG = "game.log"
TENSORBOARD = "tensorboard"
# Holds a folder for each behaviour, in a run that has several.
BEHAVIORS = "behaviors"
SNAPSHOTS = "snapshots"
# A run writes these, and so needs a folder that has none of them.
FILES = (BEST_MODEL, CHECKPOINT, CONFIG, CURVE, RECORD, GAME_LOG)
# All that is a run's own. Anything else in its folder is the user's.
OWN_FILES = (
    *FILES,
    "best_model_before_*.zip",
    f"{BEHAVIORS}/*/best_model*.zip",
    f"{SNAPSHOTS}/*_steps.zip",
    f"{BEHAVIORS}/*/{SNAPSHOTS}/*_steps.zip",
    f"{TENSORBOARD}/events.out.tfevents.*",
)


def best_model(folder: Path, behavior: str | None) -> Path:
    """`behavior` is None in a run that has only one."""
    if behavior is None:
        return folder / BEST_MODEL
    name = re.sub(r"[^\w-]", "_", behavior)[:60]
    if name != behavior:  # Two names must not become one folder.
        name += "-" + hashlib.sha256(behavior.encode(errors="replace")).hexdigest()[:6]
    return folder / BEHAVIORS / name / BEST_MODEL


def best_models(folder: Path) -> list[Path]:
    """One file for each of a run's behaviours."""
    by_behavior = sorted((folder / BEHAVIORS).glob(f"*/{BEST_MODEL}"))
    return by_behavior or [path for path in [folder / BEST_MODEL] if path.is_file()]


def snapshot(folder: Path, behavior: str | None, timesteps: int) -> Path:
    return best_model(folder, behavior).parent / SNAPSHOTS / f"{timesteps}_steps.zip"


def snapshots(folder: Path) -> dict[int, Path]:
    """By their steps, in a run with one behaviour."""
    files = (folder / SNAPSHOTS).glob("[0-9]*_steps.zip")
    return {int(file.stem.partition("_")[0]): file for file in files}


def known_runs() -> list[Path]:
    """The folders of the runs that were started from this folder, wherever --run-dir put them."""
    listed = [Path(os.fsdecode(path.read_bytes())) for path in _registry().glob("[!.]*")]
    if (older := _cache_entry("latest_run", Path.cwd())).is_file():  # Runs of format 1 are there.
        listed.append(Path(os.fsdecode(older.read_bytes())))
    folders = {folder.resolve(): folder for folder in [*listed, *paths.RUNS.glob("*")]}
    return list(folders.values())


def recent_runs(files_of: Callable[[Path], list[Path]]) -> list[Path]:
    """The known runs in which `files_of` finds a file, the one that last trained first."""
    times = {}
    for folder in known_runs():
        if files := [file for file in files_of(folder) if file.is_file()]:
            # A run's best model may be far older than the run's end.
            files += [folder / CHECKPOINT] if (folder / CHECKPOINT).is_file() else []
            times[folder] = max(file.stat().st_mtime_ns for file in files)
    return sorted(times, key=times.__getitem__, reverse=True)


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
                _register(folder)
                yield folder
                return


@contextmanager
def claim_existing(folder: Path) -> Iterator[Path]:
    with _locked(folder) as held:
        if not held:
            raise GdqnError(f"Another process is training in {folder}. Stop it, then resume.")
        for leftover in folder.glob(f".*{atomic.PARTIAL_SUFFIX}"):
            leftover.unlink()
        _register(folder)
        yield folder


def _move_aside(folder: Path, tell: Callable[[str], None]) -> None:
    for kept in _siblings(folder):
        with _locked(kept) as held:
            if held and not kept.exists():
                _move_own_files(folder, kept)
                _register(kept)
                tell(f"The earlier run is now in {kept}. This run goes to {folder}.")
                return


def _move_own_files(folder: Path, kept: Path) -> None:
    own = [path for pattern in OWN_FILES for path in folder.glob(pattern)]
    if set(own) == {path for path in folder.rglob("*") if not path.is_dir()}:
        folder.rename(kept)  # At one stroke, where nothing is the user's.
        return
    for path in own:
        target = kept / path.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)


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


def _register(folder: Path) -> None:
    atomic.write_bytes(_registry() / _cache_entry("runs", folder).name, bytes(folder))


def _registry() -> Path:
    return _cache_entry("runs", Path.cwd())


def _cache_entry(kind: str, folder: Path) -> Path:
    return paths.cache_dir() / kind / hashlib.sha256(bytes(folder.resolve())).hexdigest()[:24]
