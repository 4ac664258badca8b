"""`gdqn play` in the user's own game."""

import secrets
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn.cli.agent_choice import with_partners
from gdqn.cli.game_choice import game_options, started
from gdqn.cli.output import note, notes
from gdqn.seeds import MAX_SEED

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.bridge.options import GameOptions
    from gdqn.cli.agent_choice import Models
    from gdqn.dqn.actor import Actor


def own_game_options(
    models: Models, overrides: list[str] | None, seed: int | None, flags: dict[str, Any]
) -> GameOptions:
    """One window with one copy of the scene, which plays other episodes on every run."""
    seed = secrets.randbelow(MAX_SEED) if seed is None else seed
    options = game_options(next(iter(models.values())), overrides, seed=seed, n_envs=1, **flags)
    return options.model_copy(update={"n_parallel": 1, "copies": 1})


def play_own_game(
    models: Models,
    options: GameOptions,
    godot: Path | None,
    episodes: int | None,
    clip: Path | None,
    seconds: float,
) -> list[dict[str, Any]]:
    """Returns the last info of each episode."""
    from gdqn.bridge.viewfinder import Viewfinder
    from gdqn.export import showing

    if clip is None:
        with started(options, godot, showing.in_real_time) as fleet:
            actors = _actors(models, fleet)
            note("Playing. Close the game's window to stop.")
            return showing.watch(fleet, actors, episodes)
    has_cameras = any(model.metadata and model.metadata.layout.cameras for model in models.values())
    with (
        Viewfinder(options) as viewfinder,
        started(options, godot, partial(viewfinder.added_to, has_cameras=has_cameras)) as fleet,
        notes.status(f"Recording {seconds:g} seconds"),
    ):
        return showing.record(fleet, _actors(models, fleet), episodes, viewfinder, seconds, clip)


def _actors(models: Models, fleet: Fleet) -> dict[str, Actor]:
    from gdqn.dqn.model import greedy_actors

    return greedy_actors(with_partners(models, fleet), fleet.layouts)
