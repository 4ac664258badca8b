"""Copying addons/gdqn into another Godot project, without losing what its owner changed."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from gdqn import atomic, paths
from gdqn.engine.project_file import ProjectFile
from gdqn.errors import GdqnError

FOLDER = Path("addons/gdqn")
OLDEST_GODOT = (4, 3)
# Holds a hash of each file as installed, which tells an edit from an older version.
RECORD = ".installed.json"
RECORD_VERSION = 1
# Godot ignores a file with this suffix, so its class_name clashes with nothing.
NEW_SUFFIX = ".new"
# Godot offers script templates only from this folder at the top of a project.
TEMPLATES = "script_templates/"


@dataclass
class Installation:
    path: Path
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    # Files that the user has edited. They stay as they are.
    kept: list[str] = field(default_factory=list)
    # Where gdqn's file differs from the one that such an edit started from, it is put here.
    to_merge: list[str] = field(default_factory=list)


def addon_files(source: Path = paths.GODOT_PROJECT / FOLDER) -> dict[str, bytes]:
    """Each file of the addon, by its path inside the addon's folder."""
    return {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in sorted(source.rglob("*"))
        if path.is_file() and (path.name == ".gdignore" or not path.name.startswith("."))
    }


def install_addon(project: Path, source: Path = paths.GODOT_PROJECT / FOLDER) -> Installation:
    """`project` is a project's folder or its project.godot."""
    project = paths.typed(project).absolute()
    if project.name == "project.godot":
        project = project.parent
    _refuse_old_project(project)
    done = Installation(project / FOLDER)
    if done.path.resolve() == source.resolve():
        return done
    before = _read_record(done.path / RECORD)
    ours = addon_files(source)
    for name, content in ours.items():
        _place(done, name, content, before.get(name))
    for path in sorted(done.path.rglob("*")):
        name = path.relative_to(done.path).as_posix()
        is_retired = name in before and name not in ours and path.is_file()
        if is_retired and _hash(path.read_bytes()) == before[name]:
            path.unlink()
            done.removed.append(name)
    _offer_templates(project, ours)
    record = {"version": RECORD_VERSION, "files": {name: _hash(x) for name, x in ours.items()}}
    atomic.write_bytes(done.path / RECORD, orjson.dumps(record, option=orjson.OPT_INDENT_2))
    return done


def _refuse_old_project(project: Path) -> None:
    """The addon's scripts would not load in the editor that last saved it."""
    settings = ProjectFile.read(project)
    saved_with = "3" if settings.is_before_godot_4 else settings.version
    if saved_with and tuple(map(int, saved_with.split("."))) < OLDEST_GODOT:
        raise GdqnError(
            f"{project} was last saved with Godot {saved_with}, and the addon needs "
            f"{OLDEST_GODOT[0]}.{OLDEST_GODOT[1]} or later. Open the project once in a current "
            "Godot, which upgrades it, then run this again."
        )


def _offer_templates(project: Path, ours: dict[str, bytes]) -> None:
    """A template that is there is the user's to edit, so it stays."""
    for name, content in ours.items():
        if name.startswith(TEMPLATES) and not (project / name).exists():
            atomic.write_bytes(project / name, content)


def _place(done: Installation, name: str, content: bytes, installed: str | None) -> None:
    path = done.path / name
    found = _hash(path.read_bytes()) if path.exists() else None
    # Scenes refer to a script by the id in its .uid file, so one that exists must stay.
    # Each version of Godot rewrites .import files in its own way.
    if found == _hash(content) or (found and path.suffix in (".uid", ".import")):
        return
    if found in (None, installed):
        atomic.write_bytes(path, content)
        done.written.append(name)
        return
    done.kept.append(name)
    if installed != _hash(content):
        atomic.write_bytes(path.with_name(name + NEW_SUFFIX), content)
        done.to_merge.append(name + NEW_SUFFIX)


def _read_record(path: Path) -> dict[str, str]:
    """Without a readable record, every file that differs counts as edited."""
    try:
        record = orjson.loads(path.read_bytes())
        if record["version"] > RECORD_VERSION:
            raise GdqnError(f"{path.parent} was installed by a newer gdqn. Upgrade gdqn.")
        return dict(record["files"])
    except FileNotFoundError, ValueError, LookupError, TypeError:
        return {}


def _hash(content: bytes) -> str:
    """Git may change line ends, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
