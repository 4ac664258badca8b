"""Exporting a project: its pack, beside a copy of Godot's runtime under the same name."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gdqn import atomic, bundled, paths
from gdqn.engine.godot import Godot
from gdqn.engine.project import Sources, game_sources, write_sources
from gdqn.engine.steps import own_home, run
from gdqn.errors import GdqnError

# godot-rl forces these suffixes on the path that it is given, whatever the processor.
SUFFIX, _PLATFORM = {
    "win32": (".exe", "Windows Desktop"),
    "darwin": (".app", "macOS"),
}.get(sys.platform, (".x86_64", "Linux"))

# The filter packs plain files too. By default Godot leaves out what is no resource, as a policy.
PRESET = f"""[preset.0]
name="gdqn"
platform="{_PLATFORM}"
runnable=true
export_filter="all_resources"
include_filter="*"
exclude_filter="*.uid,project.godot,export_presets.cfg,addons/gdqn/editor/*"

[preset.0.options]
texture_format/s3tc_bptc=true
"""
# A pack that lists this file is ours, so a later export may replace it.
_MARK = "exported_by_gdqn.txt"
# Leaks that Godot reports "at exit" are no reason to refuse a game.
_ERROR = re.compile(r"^(?:SCRIPT |USER |SHADER )?ERROR: (?!.* at exit).*(?:\n +at: .*)?", re.M)
_EXPORT_SECONDS = 900
_START_SECONDS = 60


def export_game(
    godot: Godot,
    out: Path,
    project: Path = paths.GODOT_PROJECT,
    extra_files: Mapping[str, bytes] = {},
) -> Path:
    """Exports `project`, with `extra_files` added by relative path, and returns the game's path.

    That is `out`, with this system's suffix added if it lacks it, or a game inside `out` if that
    is a folder. An earlier export there is replaced once the new one has been seen to start.
    """
    out = out.expanduser().absolute()
    if out.is_dir() and out.suffix != SUFFIX:
        out /= bundled.NAME
    if out.suffix != SUFFIX:
        out = out.with_name(out.name + SUFFIX)
    _refuse_to_overwrite(out)
    atomic.check_writable(parts(out)[0])
    sources = {**game_sources(project), **extra_files}
    try:
        with tempfile.TemporaryDirectory(prefix="gdqn-export-") as work:
            built = Path(work, out.name)
            build(godot, sources, built)
            for source, target in zip(parts(built), parts(out), strict=True):
                with source.open("rb") as file, atomic.replacing(target) as copy:
                    shutil.copyfileobj(file, copy)
                shutil.copymode(source, target)
    except OSError as error:
        raise GdqnError(
            f"Cannot export to {out}: {error}. Check its permissions and the free disk space."
        ) from error
    return out


def parts(game: Path) -> tuple[Path, Path]:
    """An exported game's pack and its executable."""
    if game.suffix == ".app":
        return game / f"Contents/Resources/{game.stem}.pck", game / "Contents/MacOS" / game.stem
    return game.with_suffix(".pck"), game


def build(godot: Godot, sources: Sources, game: Path) -> None:
    """Makes `game` where nothing is yet, and checks that it starts."""
    if not godot.can_export:
        raise GdqnError(
            f"Cannot export with {godot.path}: it is a launcher script or the .NET edition. Point "
            "--godot or GODOT at the standard edition's binary, or drop both and gdqn gets one."
        )
    pack, executable = parts(game)
    for part in (pack, executable):
        part.parent.mkdir(parents=True, exist_ok=True)
    try:
        _export_pack(godot, sources, pack)
        _place_runtime(godot, executable)
        check_starts(game)
    except GdqnError as error:
        remedy = "Open the project in the Godot editor, fix that, and try again."
        raise GdqnError(f"{error}\n{remedy}") from error


def check_starts(game: Path) -> None:
    command: list[str | Path] = [parts(game)[1], "--headless", "--quit-after", "2"]
    with tempfile.TemporaryDirectory(prefix="gdqn-start-") as home:
        if errors := _errors(command, _START_SECONDS, Path(home), Path(home)):
            raise GdqnError(f"The exported game does not start cleanly:\n{errors}")


def _export_pack(godot: Godot, sources: Sources, pack: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="gdqn-project-") as work:
        home, project = Path(work), Path(work, "project")
        write_sources({**sources, "export_presets.cfg": PRESET.encode(), _MARK: b"1\n"}, project)
        # Godot turns "%20" in an argument into a space, so it is given no path of the user's.
        command: list[str | Path] = [godot.path, "--headless", "--export-pack", "gdqn", "../g.pck"]
        errors = _errors(command, _EXPORT_SECONDS, home, project)
        if errors:  # A first run also complains of files that it has yet to import.
            errors = _errors(command, _EXPORT_SECONDS, home, project)
        if errors or not (home / "g.pck").is_file():
            raise GdqnError(f"Godot cannot export the project:\n{errors or 'It wrote no pack.'}")
        shutil.move(home / "g.pck", pack)


def _place_runtime(godot: Godot, executable: Path) -> None:
    if sys.platform == "darwin":
        # Outside its own app, the editor's signature no longer holds.
        with tempfile.TemporaryDirectory() as work:
            copy = shutil.copy(godot.runtime, Path(work, "godot"))
            run(["codesign", "--force", "--sign", "-", copy])
            shutil.move(copy, executable)
        return
    # Windows may refuse to delete a link to a program that is running, as the user's editor is.
    if sys.platform != "win32" and os.access(godot.runtime, os.X_OK):
        with suppress(OSError):
            return executable.hardlink_to(godot.runtime)  # Spares the cache 80 MB an export.
    shutil.copyfile(godot.runtime, executable)
    executable.chmod(0o755)


def _errors(command: list[str | Path], seconds: int, home: Path, cwd: Path) -> str:
    """Godot exits with 0 from script errors and some failed exports, so its output decides."""
    try:
        output = run(command, seconds, own_home(home), cwd)
    except GdqnError as error:
        return str(error)
    return "\n".join(list(dict.fromkeys(_ERROR.findall(output)))[:5])


def _refuse_to_overwrite(game: Path) -> None:
    pack, executable = parts(game)
    ours = pack.is_file() and _MARK.encode() in pack.read_bytes() and not executable.is_dir()
    for path in (game, pack):
        if os.path.lexists(path) and not ours:
            raise GdqnError(
                f"{path} exists and is not an earlier export by gdqn. "
                "Choose another path, or remove it first."
            )
