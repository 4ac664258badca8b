"""`gdqn eval`."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer

from gdqn.cli import options
from gdqn.cli.agent_choice import EVALUATION_ARENAS, choose_model, open_game
from gdqn.cli.output import notes, report
from gdqn.cli.scores import describe
from gdqn.errors import GdqnError, suggest

if TYPE_CHECKING:
    from gdqn.bridge.vec_env import GodotVecEnv
    from gdqn.dqn.rollout import Policy

OUR_EPISODES, OUTSIDE_EPISODES = 2000, 100


def command(
    model: options.Model = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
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

    Example: gdqn eval --level rush_hour --episodes 5000
    """
    name = (model or "").strip().lower()
    is_baseline = name == "random" or name.startswith("always:")
    agent = None if is_baseline else choose_model(model, level, bool(env_path or editor))
    flags = {"level": level, "env_path": env_path, "editor": editor, "game_args": game_args}
    arenas = min(episodes or OUR_EPISODES, EVALUATION_ARENAS)
    with open_game(agent, overrides, godot, seed=seed, n_envs=arenas, **flags) as env:
        from gdqn.dqn.evaluation import evaluate

        policy = agent.greedy if agent else _baseline(name, env)
        episodes = episodes or (OUR_EPISODES if env.fleet.is_our_game else OUTSIDE_EPISODES)
        with notes.status(f"Playing {episodes:,} episodes"):
            score = evaluate(env, policy, episodes)
    report(dataclasses.asdict(score), as_json, describe(score))


def _baseline(name: str, env: GodotVecEnv) -> Policy:
    import numpy as np

    names = [action.lower() for action in env.layout.action_names]
    if name == "random":
        rng = np.random.default_rng(env.fleet.options.seed)
        return lambda _observations: rng.integers(len(names), size=env.num_envs)
    wanted = name.removeprefix("always:").strip()
    by_label = {
        label: index for index, action in enumerate(names) for label in (str(index), action)
    }
    if wanted not in by_label:
        raise GdqnError(f"The game has no action '{wanted}'. {suggest(wanted, names)}")
    return lambda _observations: np.full(env.num_envs, by_label[wanted])
