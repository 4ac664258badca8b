"""`gdqn eval`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import bundled
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted, choose_models, with_partners
from gdqn.cli.game_choice import EVALUATION_ARENAS, open_game
from gdqn.cli.loading import load_torch
from gdqn.cli.output import notes, report
from gdqn.cli.scores import describe, describe_each

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.actor import Actor

BUNDLED_EPISODES, OUTSIDE_EPISODES = 2000, 100


def command(
    model: options.Model = None,
    behavior: options.Behavior = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    editor: options.Editor = False,
    episodes: Annotated[
        int | None,
        typer.Option(min=1, max=1_000_000, help="Default: 2,000, or 100 on another game."),
    ] = None,
    seed: options.Seed = 0,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Score an agent on greedy episodes, with confidence intervals.

    MODEL may also be a baseline: random, or always:ACTION with an action's name or number.

    Example: gdqn eval --episodes 5000
    """
    name = (model or "").strip().lower()
    is_baseline = name == "random" or name.startswith("always:")
    flags: dict[str, Any] = {
        "level": level,
        "env_path": env_path,
        "editor": editor,
        "game_args": game_args,
    }
    flags |= {"project": project, "scene": scene, "copies": copies}
    models = {} if is_baseline else choose_models(model, Wanted.of(flags, overrides))
    arenas = min(episodes or BUNDLED_EPISODES, EVALUATION_ARENAS)
    first = next(iter(models.values()), None)
    with open_game(first, overrides, godot, seed=seed, n_envs=arenas, **flags) as fleet:
        load_torch()
        from gdqn.dqn.evaluation import Evaluation
        from gdqn.dqn.loading import chosen_behavior

        actors = _actors(models, name, fleet)
        if len(models) == 1 and first and first.metadata and first.metadata.behavior in actors:
            behavior = behavior or first.metadata.behavior
        behavior = behavior and chosen_behavior(actors, behavior)
        is_bundled = fleet.profile.name == bundled.NAME
        episodes = episodes or (BUNDLED_EPISODES if is_bundled else OUTSIDE_EPISODES)
        with notes.status(f"Playing {episodes:,} episodes"):
            evaluation = Evaluation(fleet, actors, episodes, fleet.options.seed).play()
    text = describe(evaluation.score(behavior)) if behavior else describe_each(evaluation.scores())
    report(evaluation.summary(behavior) | {"game_errors": fleet.log.error_count}, as_json, text)


def _actors(models: dict, baseline: str, fleet: Fleet) -> dict[str, Actor]:
    from gdqn.dqn import baselines

    layouts = fleet.layouts
    if models:
        cast = with_partners(models, fleet)
        return {
            name: cast[name].greedy_actor(layout.branch_sizes) for name, layout in layouts.items()
        }
    if baseline == "random":
        seed = fleet.options.seed
        return {
            name: baselines.at_random(x, [seed, n]) for n, (name, x) in enumerate(layouts.items())
        }
    action = baseline.removeprefix("always:").strip()
    return {name: baselines.always(layout, action) for name, layout in layouts.items()}
