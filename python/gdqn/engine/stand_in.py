"""Adding a script to an exported game, without changing the game's own folder.

An exported game may refuse `--script`, but it reads an `override.cfg` beside its binary. So it is
started from a stand-in for its folder, made of links, which has that file too.
"""

import os
import shutil
from pathlib import Path

import orjson

from gdqn.engine.project_file import read_text
from gdqn.errors import GdqnError

_OVERRIDES = "override.cfg"
# The last bytes of a binary that has its pack embedded.
_PACK_MARK = b"GDPC"
# What a game cannot start without, by the name that Godot's export gives it.
_NEEDED = ("*.dll", "*.so", "*.dylib", "data_*")


def with_autoload(executable: Path, script: Path, folder: Path) -> Path:
    """Fills the empty `folder`, and returns the binary to start."""
    executable = executable.resolve()
    try:
        if executable.parent.name == "MacOS":
            bundle = executable.parents[2]
            shutil.copytree(bundle, folder / bundle.name, symlinks=True)
            binary = folder / bundle.name / executable.relative_to(bundle)
        else:
            binary = _link_folder(executable, folder)
        own = executable.with_name(_OVERRIDES)
        path = orjson.dumps(script.as_posix()).decode()
        text = f"{read_text(own) if own.is_file() else ''}\n[autoload]\nGdqnViewfinder={path}\n"
        binary.with_name(_OVERRIDES).write_text(text, encoding="utf-8")
    except OSError as error:
        raise GdqnError(f"Cannot copy {error.filename} to {folder}: {error.strerror}.") from error
    return binary


def _link_folder(executable: Path, folder: Path) -> Path:
    packs = [executable.with_suffix(".pck"), Path(f"{executable}.pck")]
    if not any(map(Path.is_file, packs)) and not _has_embedded_pack(executable):
        raise GdqnError(
            f"{executable} is not a binary that Godot exported. Give that binary with --env-path, "
            "or the game's folder with --project."
        )
    for path in executable.parent.iterdir():
        if path == executable:
            # Godot follows a symbolic link to find its folder.
            _link_or_copy(path, folder / path.name)
        elif path.name != _OVERRIDES:
            _link_neighbour(path, folder / path.name, path in packs)
    return folder / executable.name


def _link_neighbour(path: Path, link: Path, is_pack: bool) -> None:
    try:
        link.symlink_to(path, path.is_dir())
    except OSError:  # Windows allows it only in Developer Mode.
        if not (is_pack or any(map(path.match, _NEEDED))):
            return
        if path.is_dir():
            shutil.copytree(path, link, copy_function=_link_or_copy)
        else:
            _link_or_copy(path, link)


def _link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # It is on another drive.
        shutil.copy2(source, target)


def _has_embedded_pack(executable: Path) -> bool:
    with executable.open("rb") as file:
        file.seek(max(0, executable.stat().st_size - len(_PACK_MARK)))
        return file.read() == _PACK_MARK
