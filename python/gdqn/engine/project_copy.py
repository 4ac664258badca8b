"""One imported copy of a user's project, brought up to date with the least work."""

import hashlib
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson

from gdqn import atomic
from gdqn.engine.godot import Godot, fingerprint
from gdqn.engine.project_file import read_text
from gdqn.engine.project_index import TEXT_SUFFIXES
from gdqn.engine.steps import Progress, own_home, run
from gdqn.errors import GdqnError

FORMAT = 1
# Where the editor keeps what it has imported.
IMPORTED = ".godot/imported/"
_CLASS_LIST = ".godot/global_script_class_cache.cfg"
_IMPORT_SECONDS = 3600
# A larger asset is known by its size and time, and is read only to be copied.
_LARGE_BYTES = 2**22
# Godot reads these as they are, so a change to one needs no import.
_PLAIN = (".json", ".txt", ".md", ".cfg", ".html", ".yaml", ".yml", ".xml", ".onnx", ".zip", ".log")
# All that an import keeps of a script, a scene or a resource: its class and its id.
_DECLARATION = re.compile(
    rb"\bclass_name +\w+|\bextends +\S+|\A.*?\[gd_\w+ .*?\buid=\S+", re.MULTILINE
)


@dataclass(frozen=True)
class Edited:
    """A file whose copy has other text than the project's."""

    path: Path
    edit: Callable[[str], str]


Source = Path | Edited | bytes


class Entry(NamedTuple):
    # While this is the same, the file is not read again.
    stamp: str
    content: str
    # While this is the same, the file needs no import.
    imported_as: str


class ProjectCopy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project = folder / "project"
        self._manifest = folder / "manifest.json"
        self.entries: dict[str, Entry] = {}
        # What the last whole import was of.
        self._imported = ""
        try:
            saved = orjson.loads(self._manifest.read_bytes())
            if saved["format"] == FORMAT:
                self.entries = {name: Entry(*entry) for name, entry in saved["files"].items()}
                self._imported = saved["imported"]
        except OSError, ValueError, LookupError, TypeError:
            pass  # It is made anew.

    def holds(self, entries: Mapping[str, Entry], godot: Godot) -> bool:
        is_imported = self._imported == _import_state(entries, godot)
        return is_imported and self._has_class_list() and not self._outdated(entries)

    def update(
        self,
        sources: Mapping[str, Source],
        entries: Mapping[str, Entry],
        godot: Godot,
        classes: list[str],
        progress: Progress,
    ) -> None:
        """`classes` are the names that an import must have registered."""
        if not self.entries:
            shutil.rmtree(self.project, ignore_errors=True)
        outdated, state = self._outdated(entries), _import_state(entries, godot)
        is_imported = self._imported == state and self._knows(classes)
        if not is_imported:
            progress(f"Importing a copy of the project with Godot {godot.version}")
        # If this is interrupted, the next update knows which files not to trust.
        self.save({**self.entries, **dict.fromkeys(outdated, Entry("", "", ""))}, "")
        for name in outdated - set(entries):
            self._remove(name, entries)
        for name in outdated & set(entries):
            _write(sources[name], self.project / name)
        if not is_imported:
            self.save(entries, "")
            self._import(godot)
        self.save(entries, state)

    def save(self, entries: Mapping[str, Entry], imported: str | None = None) -> None:
        self.entries = dict(entries)
        self._imported = self._imported if imported is None else imported
        files = {name: list(entry) for name, entry in entries.items()}
        saved = {"format": FORMAT, "imported": self._imported, "files": files}
        atomic.write_bytes(self._manifest, orjson.dumps(saved))

    def _import(self, godot: Godot) -> None:
        """An error that it prints may be in a file that the scene never uses, so it goes on."""
        # Godot turns "%20" in an argument into a space, so it is given no path of the user's.
        command: list[str | Path] = [godot.path, "--headless", "--path", ".", "--import"]
        try:
            run(command, _IMPORT_SECONDS, own_home(self.folder / "home"), self.project)
        except GdqnError as error:
            raise GdqnError(
                f"Godot cannot import the project: {error}\nOpen it in the editor, fix what that "
                "reports, and try again. Or export the game yourself, and use --env-path."
            ) from error

    def _outdated(self, entries: Mapping[str, Entry]) -> set[str]:
        kept = {
            name
            for name, entry in self.entries.items()
            if name in entries and entries[name].content == entry.content
            # An import may delete what an older Godot had imported.
            if name.startswith(IMPORTED) or (self.project / name).is_file()
        }
        return {*entries, *self.entries} - kept

    def _remove(self, name: str, entries: Mapping[str, Entry]) -> None:
        for stale in {name, f"{name}.import", f"{name}.uid"} - set(entries):
            (self.project / stale).unlink(missing_ok=True)

    def _has_class_list(self) -> bool:
        return (self.project / _CLASS_LIST).is_file()

    def _knows(self, classes: list[str]) -> bool:
        """An import leaves out the class of a script that it cannot parse."""
        if not self._has_class_list():
            return False
        listed = read_text(self.project / _CLASS_LIST)
        return all(f'"class": &"{name}"' in listed for name in classes)


def entry_of(name: str, source: Source, known: Entry | None) -> Entry:
    """`known` is the file's entry in an earlier copy."""
    if isinstance(source, bytes):
        return _text_entry(name, "", source)
    path = source.path if isinstance(source, Edited) else source
    status = path.stat()
    stamp = f"{type(source).__name__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if known and known.stamp == stamp and not isinstance(source, Edited):
        return known
    if name.startswith(IMPORTED):
        return Entry(stamp, stamp, stamp)
    if name.endswith(TEXT_SUFFIXES):
        return _text_entry(name, stamp, _content(source))
    if status.st_size > _LARGE_BYTES:
        content = f"{status.st_size} {status.st_mtime_ns}"
    else:
        content = hashlib.sha256(path.read_bytes()).hexdigest()
    return Entry(stamp, content, "" if name.endswith(_PLAIN) else content)


def _text_entry(name: str, stamp: str, text: bytes) -> Entry:
    content = hashlib.sha256(text).hexdigest()
    if name.endswith(_PLAIN):
        return Entry(stamp, content, "")
    if not name.endswith(TEXT_SUFFIXES):
        return Entry(stamp, content, content)
    declared = re.sub(rb" load_steps=\d+", b"", b" ".join(_DECLARATION.findall(text)))
    return Entry(stamp, content, hashlib.sha256(declared).hexdigest())


def _import_state(entries: Mapping[str, Entry], godot: Godot) -> str:
    marks = sorted((name, x.imported_as) for name, x in entries.items() if x.imported_as)
    return hashlib.sha256(repr((marks, fingerprint(godot.path))).encode()).hexdigest()


def _content(source: Source) -> bytes:
    if isinstance(source, Edited):
        return source.edit(read_text(source.path)).encode()
    return source if isinstance(source, bytes) else source.read_bytes()


def _write(source: Source, target: Path) -> None:
    """The copy gets the time of now, which makes Godot look at it again."""
    if target.is_dir():
        shutil.rmtree(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(source, Path):
        shutil.copyfile(source, target)
    else:
        target.write_bytes(_content(source))
