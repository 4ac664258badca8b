"""Following one agent through an episode, a decision at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from rich.console import RenderableType

from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.dqn.evaluation import outcome_of
from gdqn.dqn.model import Model
from gdqn.dqn.rollout import Step, rollout
from gdqn.inspector import survey, terminal
from gdqn.inspector.episodes import value_after
from gdqn.inspector.subject import Subject


class Quit(Exception):
    """`choose` raises it to stop before the episode ends."""


def walk(
    env: GodotVecEnv,
    subjects: Sequence[Subject],
    steps: int | None,
    show: Callable[[RenderableType], None],
    choose: Callable[[int], int] = lambda greedy: greedy,
) -> np.ndarray:
    """The game's first agent's observations, for `steps` decisions or to the episode's end.

    `choose` is given the greedy action, and returns the one to take.
    """
    player = subjects[0]
    seen: list[np.ndarray] = []
    assert player.model
    if env.fleet.is_our_game:
        survey.start_survey(env)

    def policy(observations: Any) -> np.ndarray:
        q = np.array([subject.q_values(observations[:1])[0] for subject in subjects])
        title, *parts = terminal.decision(f"Step {len(seen) + 1}", observations[0], q, player)
        if env.fleet.is_our_game:
            board, scenes, _ = survey.describe_episode(env, 0, 0, [len(seen)])
            parts = [terminal.board_text(board, scenes[0]), "", *parts]
        seen.append(observations[0])
        for part in (title, *parts, ""):
            show(part)
        actions = player.q_values(observations).argmax(axis=1)
        actions[0] = choose(int(q[0].argmax()))
        return actions

    with suppress(Quit):
        for step in rollout(env, policy):
            show(terminal.plain(_result(step, player.model, player.action_names)))
            if 0 in step.ended or len(seen) == steps:
                break
            show("")
    return np.array(seen)


def _result(step: Step, model: Model, action_names: list[str]) -> str:
    action, reward, info = step.actions[0], step.rewards[0], step.infos[0]
    if 0 in step.ended:
        next_value = value_after(info, model)
        ending = f" The episode ends: {outcome_of(info)}, total reward {info['episode']['r']:.3f}."
    else:
        next_value, ending = model.q_values(step.next_observations[:1]).max(), ""
    td_error = reward + model.gamma * next_value - model.q_values(step.observations[:1])[0, action]
    return f"Took {action_names[action]}: reward {reward:.3f}, TD error {td_error:+.3f}.{ending}"
