"""The copies of users' projects in the cache: who uses which, and when they are deleted.

A copy never changes under a running game. It is updated in place when nobody uses it, and otherwise
a second one is made, so a project has at most one copy for each running command, and a spare.
"""

import hashlib
import itertools
import os
import shutil
import time
import uuid
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from gdqn import paths
from gdqn.engine.godot import Godot
from gdqn.engine.project_copy import ProjectCopy, Source, entry_of
from gdqn.engine.steps import Progress, exclusively

KEPT_PROJECTS = 8
KEEP_SECONDS = 30 * 24 * 3600


class Lease:
    """Keeps a copy as it is, until `release` is called or this process ends."""

    def __init__(self, copy: ProjectCopy) -> None:
        self.copy = copy
        mark = copy.folder / f"{os.getpid()}-{uuid.uuid4().hex}.user"
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
        self.release = weakref.finalize(self, mark.unlink, missing_ok=True)


def lease_copy(
    project: Path, sources: Mapping[str, Source], classes: list[str], godot: Godot, tell: Progress
) -> Lease:
    """An imported copy of `sources`, which are those of the folder `project`."""
    projects = paths.cache_dir() / "projects"
    folder = projects / hashlib.sha256(os.fsencode(project)).hexdigest()[:12]
    # While it is marked as being in use, no other project's command deletes the folder.
    with exclusively(projects.with_suffix(".lock")):
        visit = Lease(ProjectCopy(folder))
    waiting = "Waiting for another gdqn process that is importing the project..."
    try:
        with exclusively(folder / "copies.lock", lambda: tell(waiting)):
            lease = _lease(folder, sources, classes, godot, tell)
    finally:
        visit.release()
    with exclusively(projects.with_suffix(".lock")):
        _prune(projects)
    return lease


def _lease(
    folder: Path, sources: Mapping[str, Source], classes: list[str], godot: Godot, tell: Progress
) -> Lease:
    copies = [ProjectCopy(path) for path in sorted(folder.iterdir()) if path.is_dir()]
    known = {name: entry for copy in copies for name, entry in copy.entries.items()}
    entries = {name: entry_of(name, source, known.get(name)) for name, source in sources.items()}
    idle = [copy for copy in copies if not _is_used(copy.folder)]
    chosen = next((copy for copy in copies if copy.holds(entries, godot)), None)
    if chosen is None:
        numbered = (folder / str(number) for number in itertools.count())
        chosen = idle[0] if idle else ProjectCopy(next(x for x in numbered if not x.exists()))
        chosen.update(sources, entries, godot, classes, tell)
    elif chosen.entries != entries:  # Files were saved with no change.
        chosen.save(entries)
    for copy in [copy for copy in idle if copy is not chosen][1:]:
        shutil.rmtree(copy.folder, ignore_errors=True)
    return Lease(chosen)


def _is_used(folder: Path) -> bool:
    for mark in folder.glob("[0-9]*-*.user"):
        if psutil.pid_exists(int(mark.name.partition("-")[0])):
            return True
        mark.unlink(missing_ok=True)
    return False


def _prune(projects: Path) -> None:
    """Each visit leaves its time on the project's folder."""
    folders = [path for path in projects.iterdir() if path.is_dir()]
    folders.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    for rank, folder in enumerate(folders):
        is_old = rank >= KEPT_PROJECTS or time.time() - folder.stat().st_mtime > KEEP_SECONDS
        with suppress(OSError):
            if is_old and not any(map(_is_used, [folder, *folder.glob("*/")])):
                shutil.rmtree(folder)
