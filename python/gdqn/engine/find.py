"""Choosing a Godot: the one named, else one on PATH, else the cache's, else a new install."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gdqn import atomic, paths
from gdqn.engine import debian, official
from gdqn.engine.godot import OLDEST, Godot, describe
from gdqn.engine.steps import Progress, exclusively, to_stderr
from gdqn.errors import GdqnError

_WANTED = f"the standard editor of Godot {OLDEST[0]}.{OLDEST[1]} or a later {OLDEST[0]}.x"
# Written last, so an interrupted install has none. It holds the editor's full path: Debian's
# binaries have their folder patched in, so a cache that has moved needs a new install.
_RECEIPT = "installed.txt"


def find_godot(explicit: Path | None = None, progress: Progress = to_stderr) -> Godot:
    """A supported Godot editor, installed into the cache if this machine has none."""
    if named := explicit or os.environ.get("GODOT"):
        try:
            return describe(Path(shutil.which(named) or named))
        except GdqnError as error:
            raise GdqnError(
                f"{error}\nPoint --godot or GODOT at {_WANTED}, "
                "or drop both and gdqn finds or installs one."
            ) from error
    folder = paths.cache_dir() / "godot"
    return next(_on_path(), None) or _installed(folder) or _install(folder, progress)


def _on_path() -> Iterator[Godot]:
    for folder in os.get_exec_path():
        for name in ("godot4", "godot", "Godot"):
            if found := shutil.which(name, path=folder):
                with suppress(GdqnError):
                    if (godot := describe(Path(found))).can_export:
                        yield godot


def _installed(folder: Path) -> Godot | None:
    with suppress(OSError, GdqnError):
        editor = Path(os.fsdecode((folder / _RECEIPT).read_bytes()))
        if editor.is_relative_to(folder):
            return describe(editor)
    return None


def _install(folder: Path, progress: Progress) -> Godot:
    waiting = "Waiting for another gdqn process that is installing Godot..."
    with exclusively(folder.with_suffix(".lock"), lambda: progress(waiting)):
        if godot := _installed(folder):
            return godot
        progress(f"Installing Godot 4 into {folder} (once only; the system is not changed)")
        # Only this subfolder is ever deleted: GDQN_CACHE may name a folder with other things in it.
        files = folder / "gdqn-install"
        failures = []
        for install in [debian.install] * debian.is_this_system() + [official.install]:
            (folder / _RECEIPT).unlink(missing_ok=True)
            shutil.rmtree(files, ignore_errors=True)
            files.mkdir(parents=True, exist_ok=True)
            try:
                godot = describe(install(files, progress))
            except (GdqnError, OSError) as error:
                failures.append(str(error))
                continue
            atomic.write_bytes(folder / _RECEIPT, os.fsencode(godot.path))
            progress(f"Godot {godot.version} is ready")
            return godot
        shutil.rmtree(files, ignore_errors=True)
        raise GdqnError(
            "Cannot install Godot.\n" + "\n".join(failures) + "\nCheck the network and the free "
            f"disk space and try again, or download {_WANTED} from https://godotengine.org "
            "and set GODOT to its path."
        )
