"""The one loop that plays an environment, for training, evaluation and inspection."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from gdqn.bridge.spaces import Observations

Policy = Callable[[Observations], np.ndarray]


class Step(NamedTuple):
    """One transition of every agent."""

    observations: Observations
    actions: np.ndarray
    rewards: np.ndarray
    # For an agent in `ended`, this starts its next episode; see info["terminal_observation"].
    next_observations: Observations
    ended: list[int]
    infos: list[dict[str, Any]]


def rollout(
    env: VecEnv, policy: Policy, meanwhile: Callable[[], None] = lambda: None
) -> Iterator[Step]:
    """Resets `env` and plays for ever. `meanwhile` runs while the game works on each step."""
    observations = env.reset()
    while True:
        actions = policy(observations)
        env.step_async(actions)
        meanwhile()
        following, rewards, dones, infos = env.step_wait()
        yield Step(observations, actions, rewards, following, dones.nonzero()[0].tolist(), infos)
        observations = following
