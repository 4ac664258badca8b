"""Any Gymnasium environment as a world with numbered states."""

import math
from bisect import bisect
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from gdqn.errors import GdqnError
from gdqn.tabular.config import Config

MAX_TABLE_VALUES = 5_000_000
BYTES_PER_VALUE = 150  # in Python lists, with its count of updates and a copy in NumPy


class GymWorld:
    """Cuts each number of an observation into bins. Each combination of bins is one state."""

    def __init__(self, env: gym.Env, config: Config, time_limit: int, lasting_wins: bool) -> None:
        """With `lasting_wins`, an episode is a success if it lasts until the time limit."""
        if not isinstance(env.action_space, spaces.Discrete):
            raise GdqnError(
                f"{config.env} has the actions {env.action_space}, and a Q-table needs Discrete "
                "ones. Choose another environment."
            )
        axes = _axes(env.observation_space, config)
        states, actions = math.prod(bins for _, _, bins in axes), int(env.action_space.n)
        _check_size(states, actions, config.env)
        if not all(-1e30 < low <= high < 1e30 for low, high, _ in axes):
            raise GdqnError(
                f"An observation of {config.env} has no finite range to cut into bins. Set "
                f"`bounds` to {len(axes)} [low, high] pairs, as in --set 'bounds=[[-1, 1], ...]'."
            )
        self.env = env
        self.action_counts: Sequence[int] = [actions] * states
        self.time_limit = time_limit
        self._edges = [np.linspace(low, high, bins + 1)[1:-1].tolist() for low, high, bins in axes]
        self._first_action = int(env.action_space.start)
        self._lasting_wins = lasting_wins
        self._seed: int | None = None
        self._success: Any = None

    def seed(self, seed: int) -> None:
        self._seed = seed

    def reset(self) -> int:
        observation, _ = self.env.reset(seed=self._seed)
        self._seed = None
        return self.state_of(observation)

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        observation, reward, terminal, truncated, info = self.env.step(self._first_action + action)
        if not math.isfinite(reward):
            raise GdqnError(f"The environment gave the reward {reward}. Make its rewards finite.")
        self._success = not terminal if self._lasting_wins else info.get("is_success")
        return self.state_of(observation), float(reward), bool(terminal), bool(truncated)

    def succeeded(self) -> bool | None:
        return None if self._success is None else bool(self._success)

    def state_of(self, observation: Any) -> int:
        """Reads the bins as the digits of one number. The end bins have no outer edge."""
        state = 0
        for value, edges in zip(_numbers(observation), self._edges, strict=True):
            if math.isnan(value):
                raise GdqnError("The environment gave a NaN observation. Make them all numbers.")
            state = state * (len(edges) + 1) + bisect(edges, value)
        return state


def _numbers(observation: Any) -> list[float]:
    if isinstance(observation, dict):
        observation = tuple(observation[key] for key in sorted(observation))
    if isinstance(observation, tuple):
        return [number for part in observation for number in _numbers(part)]
    return list(np.ravel(observation).tolist())


def _axes(space: gym.Space, config: Config) -> list[tuple[float, float, int]]:
    """(low, high, bins) for each of `_numbers(observation)`."""
    if isinstance(space, spaces.Dict):
        return [axis for key in sorted(space.spaces) for axis in _axes(space[key], config)]
    if isinstance(space, spaces.Tuple):
        return [axis for part in space for axis in _axes(part, config)]
    if isinstance(space, spaces.Discrete):
        return _whole_numbers(space.start, space.n)
    if isinstance(space, spaces.MultiDiscrete):
        return _whole_numbers(space.start, space.nvec)
    if isinstance(space, spaces.MultiBinary):
        return _whole_numbers(np.zeros(space.shape), np.full(space.shape, 2))
    if not isinstance(space, spaces.Box):
        raise GdqnError(f"A Q-table cannot number the states of {space}. Use Discrete or Box.")
    size = space.low.size
    bins = config.bins if isinstance(config.bins, list) else [config.bins] * size
    bounds = config.bounds or list(zip(_numbers(space.low), _numbers(space.high), strict=True))
    if len(bins) != size or len(bounds) != size:
        raise GdqnError(f"{config.env} observes {size} numbers. Give {size} `bins` and `bounds`.")
    return [(low, high, count) for (low, high), count in zip(bounds, bins, strict=True)]


def _whole_numbers(starts: Any, counts: Any) -> list[tuple[float, float, int]]:
    """A bin for each value."""
    pairs = zip(_numbers(starts), _numbers(counts), strict=True)
    return [(start - 0.5, start + count - 0.5, int(count)) for start, count in pairs]


def _check_size(states: int, actions: int, env: str) -> None:
    def amount(number: int) -> str:
        return f"{number:,}" if number < 10**15 else f"10^{math.log10(number):.0f}"

    if states * actions > MAX_TABLE_VALUES:
        raise GdqnError(
            f"A Q-table for {env} would have {amount(states)} states x {actions} actions, about "
            f"{amount(states * actions * BYTES_PER_VALUE // 10**6)} MB of memory. The limit is "
            f"{MAX_TABLE_VALUES:,} values. Use fewer `bins`, or a network in place of a table."
        )
