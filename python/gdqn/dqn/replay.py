"""The replay buffer. It stores each observation once, and sums n-step returns as it samples."""

import math
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
import psutil
from gymnasium import spaces

from gdqn.bridge.decisions import Decisions, Ending, grown
from gdqn.bridge.spaces import Observations, each, put
from gdqn.errors import GdqnError

NONE = -1
# How a step ended its episode. Only one that the game did not explain may be a time limit.
GOES_ON, UNEXPLAINED, SUCCESS = range(3)


class Batch(NamedTuple):
    observations: Observations
    # [row, branch]
    choices: Any
    # The discounted sum of up to n rewards.
    returns: Any
    # What the value of `next_observations` counts for: gamma ** steps, or 0 after an ending.
    discounts: Any
    next_observations: Observations
    # What is legal there; None for a game with no masks.
    next_masks: Any = None


class TimeLimit(NamedTuple):
    """An unexplained ending is a time limit from this length on, if its reward is a usual one."""

    length: int
    lowest_reward: float
    highest_reward: float

    def is_usual(self, rewards: Any) -> Any:
        return (self.lowest_reward <= rewards) & (rewards <= self.highest_reward)

    def covers(self, steps: Steps, rows: Any) -> Any:
        is_at_limit = (steps.endings[rows] == UNEXPLAINED) & (steps.ages[rows] >= self.length)
        return is_at_limit & self.is_usual(steps.rewards[rows])


@dataclass
class Steps:
    """A row for each decision, linked to the same agent's decisions before and after it."""

    frames: Observations
    masks: np.ndarray
    choices: np.ndarray
    # Whether the choice was a random one.
    explored: np.ndarray
    rewards: np.ndarray
    discounts: np.ndarray
    # NONE until the decision's result is known. An episode's last row is its own next, and its
    # first row its own previous.
    next: np.ndarray
    previous: np.ndarray
    # The decision's number in its episode, from 1; 0 for a last state, where nobody decides.
    ages: np.ndarray
    endings: np.ndarray


class Replay:
    """A ring of steps. With a history, `space` is a stack of frames and a row holds the newest."""

    def __init__(
        self,
        capacity: int,
        space: spaces.Space,
        branch_sizes: tuple[int, ...],
        gamma: float,
        n_steps: int = 1,
        history: int = 0,
        has_masks: bool = False,
    ) -> None:
        self.capacity, self.gamma = capacity, gamma
        self._n_steps, self._stack, self._has_masks = n_steps, max(history, 1), has_masks
        mask_width = sum(branch_sizes) if has_masks else 0
        _check_memory(capacity, space, self._stack, mask_width + 4 * len(branch_sizes))

        def frames(part: spaces.Box) -> np.ndarray:
            return np.zeros((capacity, part.shape[0] // self._stack, *part.shape[1:]), part.dtype)

        self.steps = Steps(
            frames=each(frames, space),
            masks=np.zeros((capacity, mask_width), bool),
            choices=np.zeros((capacity, len(branch_sizes)), np.int32),
            explored=np.zeros(capacity, bool),
            rewards=np.zeros(capacity, np.float32),
            discounts=np.zeros(capacity, np.float32),
            next=np.zeros(capacity, np.int32),
            previous=np.zeros(capacity, np.int32),
            ages=np.zeros(capacity, np.int32),
            endings=np.zeros(capacity, np.int8),
        )
        self.clear()

    @property
    def count(self) -> int:
        return min(self._written, self.capacity)

    def clear(self) -> None:
        self._written = 0
        # Whether the game has ever said that an ending was a time limit, and one that it has not.
        self.has_marked_limits = False
        self.time_limit: TimeLimit | None = None
        self.cut()

    def cut(self) -> None:
        """Call it before a reset, so that no return runs on into other episodes."""
        # For each agent, how many rows had been written before that of its last decision.
        self._open = np.zeros(0, np.int64)

    def add(self, decisions: Decisions, discounts: np.ndarray | None = None) -> None:
        """Completes the agents' last decisions, and stores their new ones.

        `discounts` take the place of gamma for the steps that lead to these decisions.
        """
        steps, agents = self.steps, decisions.agents
        self._open = grown(self._open, agents.max(initial=0) + 1, NONE)
        for ending in decisions.endings:
            self._end(ending)
        earlier = self._open[agents]
        self._open[agents] = self._written + np.arange(len(agents))
        rows = self._write(decisions.observations, decisions.masks, len(agents))
        steps.choices[rows], steps.ages[rows] = decisions.choices, 1
        steps.explored[rows] = False if decisions.explored is None else decisions.explored
        goes_on = earlier >= self._written - self.count
        earlier, rows = earlier[goes_on] % self.capacity, rows[goes_on]
        steps.rewards[earlier] = decisions.rewards[goes_on]
        steps.discounts[earlier] = self.gamma if discounts is None else discounts[goes_on]
        steps.next[earlier], steps.previous[rows] = rows, earlier
        steps.ages[rows] = steps.ages[earlier] + 1

    def set_time_limit(self, limit: TimeLimit | None) -> None:
        """It holds for the stored endings too. The state before such an ending stands in for it."""
        self.time_limit = limit
        rows = np.flatnonzero(self.steps.endings[: self.count] != GOES_ON)
        self.steps.discounts[rows] = self.gamma * limit.covers(self.steps, rows) if limit else 0

    def complete_rows(self) -> np.ndarray:
        """The rows whose results are known."""
        return np.flatnonzero(self.steps.next[: self.count] != NONE)

    def sample(self, rng: np.random.Generator, size: int) -> Batch | None:
        """None while no decision has a result."""
        drawn = rng.integers(max(self.count, 1), size=size + size // 4 + 8)
        rows = drawn[self.steps.next[drawn] != NONE]
        if len(rows) < size or not self.count:
            complete = self.complete_rows()
            if not len(complete):
                return None
            rows = rng.choice(complete, size)
        return self.get(rows[:size])

    def get(self, rows: np.ndarray, n_steps: int | None = None) -> Batch:
        """Follows each row's agent for `n_steps`, to its episode's end, or to the present."""
        steps = self.steps
        returns, discounts = steps.rewards.take(rows), steps.discounts.take(rows)
        last, reached = rows, steps.next.take(rows)
        for _ in range((n_steps or self._n_steps) - 1):
            beyond = steps.next.take(reached)
            goes_on = (reached != last) & (beyond != NONE)
            returns += goes_on * discounts * steps.rewards.take(reached)
            np.multiply(discounts, steps.discounts.take(reached), discounts, where=goes_on)
            last, reached = reached, np.where(goes_on, beyond, reached)
        masks = steps.masks.take(reached, axis=0) if self._has_masks else None
        choices = steps.choices.take(rows, axis=0).astype(np.int64)
        return Batch(self.inputs(rows), choices, returns, discounts, self.inputs(reached), masks)

    def inputs(self, rows: np.ndarray) -> Observations:
        """What the network was given at these rows."""
        chain = [rows]
        for _ in range(self._stack - 1):
            earlier = self.steps.previous.take(chain[-1])
            is_overwritten = self.steps.next.take(earlier) != chain[-1]
            chain.append(np.where(is_overwritten, chain[-1], earlier))
        picked = rows if len(chain) == 1 else np.stack(chain, axis=1)

        def stacked(frames: np.ndarray) -> np.ndarray:
            shape = (len(rows), self._stack * frames.shape[1], *frames.shape[2:])
            return frames.take(picked, axis=0).reshape(shape)

        return each(stacked, self.steps.frames)

    def state(self) -> dict[str, Any]:
        """Views of the filled part, for a checkpoint."""
        filled = {
            part.name: each(lambda array: array[: self.count], getattr(self.steps, part.name))
            for part in fields(Steps)
        }
        position = self._written % self.capacity
        return {"steps": filled, "position": position, "has_marked_limits": self.has_marked_limits}

    def restore(self, state: dict[str, Any]) -> None:
        """Takes the newest rows that fit, oldest first."""
        saved, total = state["steps"], len(state["steps"]["rewards"])
        self.clear()
        self._written = count = min(total, self.capacity)
        self.has_marked_limits = state["has_marked_limits"]
        if not count:
            return
        first = state["position"] - count
        order = np.arange(first, first + count)

        def copy(into: np.ndarray, array: np.ndarray) -> None:
            if into.shape[1:] == array.shape[1:] or into.dtype != bool:
                array.take(order, axis=0, out=into[:count], mode="wrap")
            else:  # The game has gained or lost its masks.
                into[:count] = True

        for part in fields(Steps):
            each(copy, getattr(self.steps, part.name), saved[part.name])
        next_rows, previous_rows = self.steps.next[:count], self.steps.previous[:count]
        next_rows[:] = np.where(next_rows == NONE, NONE, (next_rows - first) % total)
        moved = (previous_rows - first) % total
        previous_rows[:] = np.where(moved < count, moved, np.arange(count))

    def _write(self, inputs: Observations, masks: np.ndarray | None, count: int) -> np.ndarray:
        steps = self.steps
        rows = np.arange(self._written, self._written + count) % self.capacity
        self._written += count
        newest = each(lambda stack: stack[:, : stack.shape[1] // self._stack], inputs)
        put(steps.frames, rows, newest)
        if self._has_masks:
            steps.masks[rows] = masks
        steps.next[rows], steps.previous[rows] = NONE, rows
        steps.ages[rows], steps.endings[rows] = 0, GOES_ON
        return rows

    def _end(self, ending: Ending) -> None:
        if ending.agent >= len(self._open):
            return
        written_before, self._open[ending.agent] = self._open.item(ending.agent), NONE
        # A last state may take one more row, which must not be this decision's own.
        if written_before < max(self._written + 1 - self.capacity, 0):
            return
        steps, row = self.steps, written_before % self.capacity
        steps.rewards[row] = ending.reward
        if not ending.is_truncated:
            steps.discounts[row], steps.next[row] = 0, row
            steps.endings[row] = SUCCESS if ending.info.get("is_success") else UNEXPLAINED
            if self.time_limit and self.time_limit.covers(steps, row):
                steps.discounts[row] = self.gamma
            return
        # Time ran out, but the last state still has its value.
        steps.discounts[row] = self.gamma
        self.has_marked_limits |= ending.counts
        if ending.observation is not None and (ending.mask is not None or not self._has_masks):
            state = each(lambda array: np.asarray(array)[None], ending.observation)
            (last,) = self._write(state, ending.mask, 1)
            steps.next[row], steps.previous[last] = last, row
        elif ending.counts:
            steps.next[row] = row  # The state before it stands in.


def _check_memory(capacity: int, space: spaces.Space, stack: int, more_bytes: int) -> None:
    parts = space.values() if isinstance(space, spaces.Dict) else [space]
    inputs = sum(math.prod(part.shape or ()) * np.dtype(part.dtype).itemsize for part in parts)
    each_one = inputs // stack + more_bytes + 22
    available = int(0.8 * psutil.virtual_memory().available)
    if capacity * each_one > available:
        raise GdqnError(
            f"A replay buffer of {capacity:,} transitions needs {capacity * each_one / 1e9:,.1f} "
            f"GB, and {available / 1e9:.1f} GB can be spared. Lower it, for instance with "
            f"--set buffer_size={available // each_one // 2}."
        )
