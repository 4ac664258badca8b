"""A Godot project's source files, and copies of them."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import platformdirs

from gdqn import paths
from gdqn.engine.steps import Progress, to_stderr
from gdqn.errors import GdqnError

Sources = Mapping[str, bytes]
"""Each file's content by its path in the project, with forward slashes."""


def read_sources(project: Path) -> dict[str, bytes]:
    """Read once, so that an export holds exactly what was hashed even if a file is saved since."""
    if not (project / "project.godot").is_file():
        raise GdqnError(f"{project} has no project.godot. Name the folder of a Godot project.")
    sources = {}
    for folder, subfolders, names in os.walk(project, followlinks=True):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in names:
            path = Path(folder, name)
            if (name == ".gdignore" or not name.startswith(".")) and path.is_file():
                sources[path.relative_to(project).as_posix()] = path.read_bytes()
    return sources


def game_sources(project: Path) -> dict[str, bytes]:
    """What an export holds. The example games are no part of the game that comes with gdqn."""
    sources = read_sources(project)
    if project != paths.GODOT_PROJECT:
        return sources
    return {name: data for name, data in sources.items() if not name.startswith("examples/")}


def digest(sources: Sources, *also: str) -> str:
    hashes = sorted((name, hashlib.sha256(data).digest()) for name, data in sources.items())
    return hashlib.sha256(repr((hashes, also)).encode()).hexdigest()[:16]


def write_sources(sources: Sources, folder: Path) -> None:
    for name, content in sources.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise GdqnError(f"{name} is outside the project. Give a path relative to res://.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def editable_project(progress: Progress = to_stderr) -> Path:
    """The folder to open in the editor, which writes into whatever it opens.

    In a checkout that is godot_project itself. An installed package gets a copy among the user's
    data, where clearing the cache cannot touch it. Each version of the game has its own copy,
    which is never written again, so an upgrade loses no edit.
    """
    if not paths.GODOT_PROJECT.is_relative_to(Path(paths.__file__).resolve().parent):
        return paths.GODOT_PROJECT
    sources = read_sources(paths.GODOT_PROJECT)
    copy = platformdirs.user_data_path("gdqn") / f"godot_project-{digest(sources)[:8]}"
    if not copy.is_dir():
        progress(f"Copying the Godot project to {copy}, where your edits are kept")
        copy.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=copy.parent) as work:
            staged = Path(work, copy.name)
            write_sources(sources, staged)
            try:
                staged.rename(copy)
            except OSError:
                if not copy.is_dir():  # Otherwise another process got there first.
                    raise
    return copy
