"""Showing an agent in its own game. Python plays it, so the game needs nothing for that."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from gdqn.bridge.fleet import Fleet
from gdqn.bridge.game import GameClosed
from gdqn.bridge.options import FIXED_FPS
from gdqn.bridge.process import Program
from gdqn.bridge.viewfinder import Viewfinder
from gdqn.bridge.watched import Look, Moment, Watched
from gdqn.dqn.actor import Actor
from gdqn.dqn.rollout import Rollout
from gdqn.export import clip

# A turn-based game has no speed of its own.
SECONDS_PER_TURN = 0.6

Info = dict[str, Any]


def in_real_time(program: Program) -> Program:
    """With no option for the clock or the window, the game runs as it does for a player."""
    return replace(program, screen=())


def watch(fleet: Fleet, actors: Mapping[str, Actor], episodes: int | None) -> list[Info]:
    """Plays until the window is closed, or `episodes` have ended. Returns their endings."""

    def wait_for_turn(moments: list[Moment], _ended: object) -> None:
        if moments and moments[0].is_turn_based:
            time.sleep(SECONDS_PER_TURN)

    return _play(fleet, actors, episodes, wait_for_turn, lambda: False)


def record(
    fleet: Fleet,
    actors: Mapping[str, Actor],
    episodes: int | None,
    viewfinder: Viewfinder,
    seconds: float,
    out: Path,
) -> list[Info]:
    """Makes a clip that follows the first agent. Returns the endings of all agents meanwhile."""
    recording = _Recording(viewfinder, clip.frame_count(seconds))
    endings = _play(fleet, actors, episodes, recording.look, recording.is_complete)
    fleet.stop_games()
    clip.write_gif(recording.pictures(), out, keeps_shape=True)
    return endings


class _Recording:
    def __init__(self, viewfinder: Viewfinder, count: int) -> None:
        self._viewfinder, self._count = viewfinder, count
        self._folder: Path | None = None

    def pictures(self) -> list[Path]:
        return sorted(self._folder.glob("*.png"))[: self._count] if self._folder else []

    def is_complete(self) -> bool:
        return len(self.pictures()) == self._count

    def look(self, moments: list[Moment], _ended: object) -> None:
        if moments and self._folder is None:
            self._folder = self._viewfinder.start_clip(
                moments[0], clip.SIZE[0], FIXED_FPS // clip.FPS
            )
        if moments and moments[0].is_turn_based:
            wanted = min(len(self.pictures()) + SECONDS_PER_TURN * clip.FPS, self._count)
            self._viewfinder.wait(moments[0].game, lambda: len(self.pictures()) >= wanted)


def _play(
    fleet: Fleet,
    actors: Mapping[str, Actor],
    episodes: int | None,
    look: Look,
    is_over: Callable[[], bool],
) -> list[Info]:
    endings: list[Info] = []
    with suppress(GameClosed):
        rollout = Rollout(Watched(fleet, list(actors), look), actors, fleet.options.seed)
        while not is_over() and (episodes is None or len(endings) < episodes):
            for decisions in rollout.play_round().values():
                endings += [ending.info for ending in decisions.endings if ending.counts]
    return endings[:episodes]
