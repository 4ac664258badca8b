"""The replay buffer, with n-step returns."""

import math
from collections import deque
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import psutil
from gymnasium import spaces

from gdqn.bridge.episodes import TRUNCATED
from gdqn.bridge.spaces import Observations, each
from gdqn.dqn.rollout import Step
from gdqn.errors import GdqnError

# Per transition: an int64 action, a float32 return and discount, and an int64 landing.
_BOOKKEEPING_BYTES = 24


class Batch(NamedTuple):
    observations: Observations
    actions: Any
    # The discounted sum of up to n rewards.
    returns: Any
    # What the value of `next_observations` counts for: gamma ** steps, or 0 after an ending.
    discounts: Any
    next_observations: Observations


class Replay:
    """A ring of transitions, added a row of agents at a time.

    Each transition starts with one step's reward. Later steps of the same episode are folded
    into it until it has `n_steps`, so sampling needs no search.
    """

    def __init__(
        self, size: int, space: spaces.Space, n_agents: int, gamma: float, n_steps: int
    ) -> None:
        self.capacity = max(size // n_agents, n_steps + 1) * n_agents
        _check_memory(self.capacity, space)
        self.count = 0
        self._position = 0
        self._gamma = gamma
        self._n_agents = n_agents

        def storage(part: spaces.Box) -> np.ndarray:
            return np.zeros((self.capacity, *part.shape), part.dtype)

        self._data = Batch(
            each(storage, space),
            np.zeros(self.capacity, np.int64),
            np.zeros(self.capacity, np.float32),
            np.zeros(self.capacity, np.float32),
            each(storage, space),
        )
        # The transition whose next observation ends each one's n steps.
        self._landings = np.zeros(self.capacity, np.int64)
        # The recent rows, each with the agents whose episodes have run on since.
        self._growing: deque[tuple[slice, np.ndarray]] = deque(maxlen=n_steps - 1)

    def add(self, step: Step) -> None:
        data, row = self._data, slice(self._position, self._position + self._n_agents)
        each(lambda into, new: into.__setitem__(row, new), data.observations, step.observations)
        following = each(itemgetter(row), data.next_observations)
        each(np.copyto, following, step.next_observations)
        runs_on = np.ones(self._n_agents, bool)
        runs_on[step.ended] = False
        discount = runs_on * np.float32(self._gamma)
        for agent in step.ended:
            info = step.infos[agent]
            if info.get(TRUNCATED):  # Time ran out, but the last state still has its value.
                discount[agent] = self._gamma
                for into, last in _pairs(following, info["terminal_observation"]):
                    into[agent] = last
        here = np.arange(row.start, row.stop)
        data.actions[row], data.returns[row] = step.actions, step.rewards
        data.discounts[row], self._landings[row] = discount, here
        for earlier, running in self._growing:
            data.returns[earlier] += running * data.discounts[earlier] * step.rewards
            np.multiply(data.discounts[earlier], discount, data.discounts[earlier], where=running)
            np.copyto(self._landings[earlier], here, where=running)
            running &= runs_on
        self._growing.append((row, runs_on))
        self._position = row.stop % self.capacity
        self.count = max(self.count, row.stop)

    def cut(self) -> None:
        """Call it before a reset, so that no return runs on into other episodes."""
        self._growing.clear()

    def get(self, indices: np.ndarray) -> Batch:
        data, landings = self._data, self._landings.take(indices)
        return Batch(
            each(lambda array: array.take(indices, axis=0), data.observations),
            data.actions.take(indices),
            data.returns.take(indices),
            data.discounts.take(indices),
            each(lambda array: array.take(landings, axis=0), data.next_observations),
        )

    def observations(self) -> Observations:
        return each(lambda array: array[: self.count], self._data.observations)

    def state(self) -> dict[str, Any]:
        """Views of the filled part, for a checkpoint."""
        arrays = {**self._data._asdict(), "landings": self._landings}
        filled = {name: each(lambda array: array[: self.count], x) for name, x in arrays.items()}
        return {"arrays": filled, "position": self._position}

    def restore(self, state: dict[str, Any]) -> None:
        """Takes the newest transitions that fit, oldest first, whatever the agent count was."""
        saved = state["arrays"]
        total = len(saved["actions"])
        self.count = min(total, self.capacity) // self._n_agents * self._n_agents
        first = state["position"] - self.count
        order = np.arange(first, first + self.count)
        for name, field in self._data._asdict().items():
            for into, array in _pairs(field, saved[name]):
                array.take(order, axis=0, out=into[: self.count], mode="wrap")
        self._landings[: self.count] = (saved["landings"].take(order, mode="wrap") - first) % total
        self._position = self.count % self.capacity


def _pairs(ours: Observations, theirs: Observations) -> list[tuple[np.ndarray, np.ndarray]]:
    return (
        [(ours[key], theirs[key]) for key in ours] if isinstance(ours, dict) else [(ours, theirs)]
    )


def _check_memory(capacity: int, space: spaces.Space) -> None:
    parts = space.values() if isinstance(space, spaces.Dict) else [space]
    observation = sum(math.prod(part.shape or ()) * np.dtype(part.dtype).itemsize for part in parts)
    each_one = 2 * observation + _BOOKKEEPING_BYTES
    available = int(0.8 * psutil.virtual_memory().available)
    if capacity * each_one > available:
        raise GdqnError(
            f"A replay buffer of {capacity:,} transitions needs {capacity * each_one / 1e9:,.1f} "
            f"GB, and {available / 1e9:.1f} GB can be spared. Lower it, for instance with "
            f"--set buffer_size={available // each_one // 2}."
        )
