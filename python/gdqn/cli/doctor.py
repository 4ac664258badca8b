"""`gdqn doctor`: is everything in place?"""

import platform
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import typer
from rich.table import Table
from rich.text import Text

from gdqn import paths
from gdqn.cli import options
from gdqn.cli.output import note, report
from gdqn.errors import GdqnError

TESTED_PYTHON = "3.14"
_MAIN_PACKAGES = ("torch", "stable-baselines3", "gymnasium", "numpy", "godot-rl")
_REINSTALL = "Run `pip install .` in gdqn's folder, or delete .venv and let run.py make it again."
_LOW_DISK_BYTES = 200e6  # An export takes up to this much.


def command(godot: options.Godot = None, as_json: options.Json = False) -> None:
    """Check Python, the packages, the cache, Godot and the game, and say how to mend each.

    Installs Godot and exports the game if that is still to do. Exits with 1 if a check fails.

    Example: gdqn doctor
    """
    checks: dict[str, Callable[[], str]] = {
        "python": _python,
        "packages": _packages,
        "cache": _cache,
        "godot": lambda: _godot(godot),
        "game": lambda: _game(godot),
    }
    found: dict[str, dict[str, bool | str]] = {}
    table = Table.grid(padding=(0, 2))
    for width in (4, 8, None):
        table.add_column(min_width=width, overflow="fold")
    for name, check in checks.items():
        try:
            if name == "game" and not (found["godot"]["ok"] and found["cache"]["ok"]):
                raise GdqnError("Not tried: mend the above first.")
            ok, detail = True, check()
        except (GdqnError, OSError) as error:
            ok, detail = False, str(error)
        found[name] = {"ok": ok, "detail": detail}
        table.add_row(Text("ok", "green") if ok else Text("FAIL", "bold red"), name, detail)
    healthy = all(result["ok"] for result in found.values())
    report({"ok": healthy, "checks": found}, as_json, table)
    if not healthy:
        raise typer.Exit(1)


def _python() -> str:
    version = platform.python_version()
    untested = "" if version.startswith(TESTED_PYTHON) else f"; untested, prefer {TESTED_PYTHON}"
    return f"{version} at {sys.executable}{untested}"


def _packages() -> str:
    from importlib import metadata

    from packaging.requirements import Requirement

    from gdqn.engine.steps import run
    from gdqn.packages import INSTALL_GODOT_RL, installed_versions

    versions = installed_versions(*_MAIN_PACKAGES)
    has_godot_rl = "godot-rl" in versions
    faults = []
    for needed in map(Requirement, metadata.requires("gdqn") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            version = metadata.version(needed.name)
        except metadata.PackageNotFoundError:
            faults.append(f"{needed.name} is missing.")
            continue
        if not needed.specifier.contains(version, prereleases=True):
            faults.append(f"{needed.name} is {version}, but gdqn needs {needed.specifier}.")
    if not faults:
        modules = "stable_baselines3" + (", godot_rl.core.godot_env" if has_godot_rl else "")
        try:  # In a process of its own, as a broken native library can crash its importer.
            run([sys.executable, "-P", "-c", f"import {modules}"])
        except GdqnError as error:
            faults.append(f"They do not import: {error}\n")
    if faults:
        raise GdqnError(" ".join([*faults, _REINSTALL]))
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    if has_godot_rl:
        return listed
    return f"{listed}. For the godot-rl route, which is optional:\n{INSTALL_GODOT_RL}"


def _cache() -> str:
    cache = paths.cache_dir()
    remedy = "Set GDQN_CACHE to a folder that you can write to, with 1 GB free."
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError as error:
        raise GdqnError(f"Cannot write to {cache}: {error.strerror}. {remedy}") from error
    free = shutil.disk_usage(cache).free
    if free < _LOW_DISK_BYTES:
        raise GdqnError(f"{cache} has only {free / 1e6:.0f} MB free. {remedy}")
    return f"{cache}, {free / 1e9:.1f} GB free"


def _godot(explicit: Path | None) -> str:
    from gdqn.engine import find_godot

    godot = find_godot(explicit, note)
    slower = "" if godot.template else "; no release template, so exports run a little slower"
    return f"{godot.version} at {godot.path}{slower}"


def _game(godot: Path | None) -> str:
    from gdqn.engine import cached_game
    from gdqn.engine.export import check_starts

    game = cached_game(godot, note)
    try:
        check_starts(game)
    except GdqnError as error:
        raise GdqnError(f"{error}\nDelete {paths.cache_dir()} and run again.") from error
    return f"starts: {game}"
