"""Our game, exported into the cache once for each state of its sources."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import psutil

from gdqn import bundled, paths
from gdqn.engine import export
from gdqn.engine.find import find_godot
from gdqn.engine.godot import fingerprint
from gdqn.engine.project import digest, game_sources
from gdqn.engine.steps import Progress, exclusively, to_stderr

# An export outlives its last request by this long, and for as long as any requester lives.
KEEP_SECONDS = 24 * 3600


def cached_game(godot: Path | None = None, progress: Progress = to_stderr) -> Path:
    """The path of the exported game. It stays valid for as long as this process lives."""
    editor = find_godot(godot, progress)
    sources = game_sources(paths.GODOT_PROJECT)
    games = paths.cache_dir() / "exports"
    folder = games / digest(
        sources, export.PRESET, *map(fingerprint, (editor.path, editor.runtime))
    )
    game = folder / "game" / (bundled.NAME + export.SUFFIX)
    with exclusively(games.with_suffix(".lock")):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{os.getpid()}.user").touch()
    if _is_whole(game):
        return game
    waiting = "Waiting for another gdqn process that is exporting the game..."
    with exclusively(folder / "export.lock", lambda: progress(waiting)):
        if not _is_whole(game):
            progress(f"Exporting the game with Godot {editor.version}")
            partial = folder / "partial"
            for leftover in (partial, game.parent):
                shutil.rmtree(leftover, ignore_errors=True)
            export.build(editor, sources, partial / game.name)
            partial.rename(game.parent)
    with exclusively(games.with_suffix(".lock")):
        _prune(games)
    return game


def _is_whole(game: Path) -> bool:
    return all(part.is_file() for part in export.parts(game))


def _prune(games: Path) -> None:
    for folder in games.iterdir():
        users = list(folder.glob("[0-9]*.user"))
        if users and not any(map(_may_need_it, users)) and not _is_running(folder):
            shutil.rmtree(folder, ignore_errors=True)


def _may_need_it(user: Path) -> bool:
    return time.time() - user.stat().st_mtime < KEEP_SECONDS or psutil.pid_exists(int(user.stem))


def _is_running(folder: Path) -> bool:
    """A game may outlive the process that asked for it, and reads its pack as it goes."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.exe()).is_relative_to(folder):
                return True
    return False
