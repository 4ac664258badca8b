"""Metadata: what a model was trained on. It is stored inside the zip, where SB3 ignores it."""

from typing import Any

from pydantic import BaseModel

from gdqn.bridge.difference import difference
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.layout import Layout
from gdqn.errors import GdqnError

FORMAT = 2


class Metadata(BaseModel):
    format: int = FORMAT
    layout: Layout
    # What the game declared and was given. None where it has no such thing.
    game: str | None = None
    level: str | None = None
    rewards: dict[str, float] = {}
    parameters: dict[str, Any] = {}
    # None for the game that comes with gdqn, and for the editor's.
    env_path: str | None = None
    # For a game given with --project. The scene is a res:// path.
    project: str | None = None
    scene: str | None = None
    copies: int | None = None
    game_args: list[str] = []
    # None where the game's own setting was used and is unknown.
    action_repeat: int | None = None
    # In a game with several behaviours: this one's name in its run, and in the game.
    behavior: str | None = None
    declared_behavior: str | None = None
    # From this many decisions on, training took an ending for a time limit.
    time_limit: int | None = None
    # The success rate and reward that made this its run's best model.
    rank: tuple[float, float] | None = None


def metadata_of(fleet: Fleet, name: str, layout: Layout) -> Metadata:
    """For the behaviour `name` of a connected fleet."""
    options, profile = fleet.options, fleet.profile
    has_others = len(fleet.behaviors) > 1
    action_repeat = profile.action_repeat
    return Metadata(
        layout=layout,
        game=profile.name,
        level=profile.level,
        rewards=options.rewards,
        parameters=options.parameters,
        env_path=str(fleet.executable) if options.env_path else None,
        project=str(options.project) if options.project else None,
        scene=f"res://{fleet.project.scene}" if fleet.project else None,
        copies=options.copies if fleet.project else None,
        game_args=options.game_args,
        action_repeat=options.action_repeat if action_repeat is None else action_repeat,
        behavior=name if has_others else None,
        declared_behavior=fleet.behaviors[name].declared_name if has_others else None,
    )


def check_same_layout(trained: Layout, found: Layout, name: str) -> None:
    if sides := difference(trained, found):
        raise misfit(name, *sides)
    if trained.branch_sizes != found.branch_sizes:
        raise misfit(name, trained.summary(), found.summary())


def misfit(name: str, trained: str, found: str) -> GdqnError:
    return GdqnError(
        f"{name} does not fit this game. It was trained on ({trained}), and the game has "
        f"({found}). Give its own game with --project or --env-path, or train a new model."
    )
