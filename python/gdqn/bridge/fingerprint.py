"""Telling whether a game is still the one that a run was trained on."""

import hashlib
from pathlib import Path

from gdqn.bridge.fleet import Fleet


def fingerprint(fleet: Fleet) -> dict[str, str] | None:
    """By the name of each thing that shapes the game. None for the editor's, which has no file."""
    options, executable = fleet.options, fleet.executable
    if executable is None:
        return None
    marks = {"max_episode_steps": str(options.max_episode_steps)}
    if options.env_path:
        packs = [executable.with_suffix(".pck"), *executable.parents[1].glob("Resources/*.pck")]
        marks["the game's binary"] = _digest(next(filter(Path.is_file, packs), executable))
    if fleet.project:
        marks["the project"] = fleet.project.fingerprint()
    for text in [options.level or "", *(x.rpartition("=")[2] for x in options.game_args)]:
        if _is_file(text):
            marks[f"the file {Path(text).name}"] = _digest(Path(text))
    return marks


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError, ValueError:  # Any argument may come here, and be too long for a path.
        return False


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
