"""One Godot editor: its version and its release template."""

import hashlib
import platform
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from gdqn import atomic, paths
from gdqn.engine.launchers import engine_behind, is_windows_launcher
from gdqn.engine.steps import run
from gdqn.errors import GdqnError

OLDEST = (4, 4)

# `godot --version` prints, say, 4.6.3.stable.official.7d41c59c4 or 4.4.stable.mono.official.4c311.
_VERSION = re.compile(r"^\d+(?:\.\d+){1,2}\.[a-z]+\d*(?:\.mono)?", re.MULTILINE)


@dataclass(frozen=True)
class Godot:
    path: Path
    """The editor's binary."""
    version: str
    """As in the name of Godot's templates folder: `4.6.3.stable`."""
    template: Path | None = None
    """The release template. Without one, a copy of the editor runs exported games."""

    @property
    def runtime(self) -> Path:
        """The binary of which an exported game is a copy."""
        return self.template or self.path

    @property
    def can_export(self) -> bool:
        """False where a copy of the runtime cannot run: a launcher script, or the .NET edition."""
        with self.runtime.open("rb") as file:
            return file.read(2) != b"#!" and not self.version.endswith(".mono")

    @property
    def portable(self) -> bool:
        """False for Debian's build, whose games need libraries that are on this machine."""
        return not _debian_template(self.path).is_file()


def describe(path: Path) -> Godot:
    """The Godot at `path`; a GdqnError if that is no editor of a supported version."""
    path = engine_behind(path.expanduser().resolve())
    if not path.is_file():
        raise GdqnError(f"{path} is {'a folder' if path.is_dir() else 'missing'}.")
    if is_windows_launcher(path):
        raise GdqnError(f"{path} only starts another program. gdqn needs Godot's own .exe.")
    version = _version(path)
    major, minor = map(int, version.split(".")[:2])
    if major != OLDEST[0] or minor < OLDEST[1]:
        raise GdqnError(f"{path} is Godot {version}.")
    return Godot(path, version, _template(path, version))


def fingerprint(binary: Path) -> str:
    """Changes when the binary is replaced, without reading its 100 MB."""
    stat = binary.stat()
    return hashlib.sha256(repr((str(binary), stat.st_size, stat.st_mtime_ns)).encode()).hexdigest()


def _version(path: Path) -> str:
    """Asks each binary once, so that later commands start no process to find Godot."""
    remembered = paths.cache_dir() / "versions" / fingerprint(path)
    with suppress(OSError):
        if found := _VERSION.search(remembered.read_text("utf-8", "replace")):
            return found[0]
    found = _VERSION.search(run([path, "--version"], timeout=30))
    if not found:
        raise GdqnError(f"{path} does not print a Godot version.")
    with suppress(GdqnError):  # A cache that cannot be written only costs time here.
        atomic.write_bytes(remembered, found[0].encode())
    return found[0]


def _debian_template(editor: Path) -> Path:
    return editor.with_name("godot-template-release")


def _template(editor: Path, version: str) -> Path | None:
    """Debian's, else the one that the editor's "Manage Export Templates" installs."""
    cpu = "arm64" if platform.machine().lower() in ("aarch64", "arm64") else "x86_64"
    name = f"windows_release_{cpu}.exe" if sys.platform == "win32" else f"linux_release.{cpu}"
    candidates = [_debian_template(editor)]
    if sys.platform != "darwin":  # There the template is an app inside a zip.
        data = platformdirs.user_data_path("godot", appauthor=False, roaming=True)
        candidates.append(data / "export_templates" / version / name)
    return next((path for path in candidates if path.is_file()), None)
