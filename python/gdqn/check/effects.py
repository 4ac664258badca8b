"""Telling whether two choices have different effects, from play in which they were taken at random.

An effect is a difference in the mean of some outcome: a change of an input, a reward or an ending.
It may show only in some states, as when the right door is now left and now right. So each outcome
is also multiplied by each input.
"""

from functools import cached_property

import numpy as np

from gdqn.check.play import Play
from gdqn.dqn.replay import GOES_ON, NONE

# In standard errors. Chance exceeds it in about one of 25 million comparisons.
THRESHOLD = 5.5
# These bound the work: decisions, inputs, and inputs that enter products.
MOST_ROWS, MOST_INPUTS, MOST_FACTORS = 20_000, 200, 32
# The decisions over which a slow effect on an input, and a late reward, are looked for.
SLOW_EFFECT, LATE_REWARD = 3, 16
# In standard deviations, so that one jump does not drown all other changes.
CLIP = 4.0


class Effects:
    def __init__(self, play: Play) -> None:
        self._play, self._steps = play, play.replay.steps
        self._rows = play.rows[:MOST_ROWS]
        self._varying = np.flatnonzero(~play.is_constant)
        # [row, branch]
        self.choices: np.ndarray = self._steps.choices[self._rows]

    def differ(self, first: np.ndarray, second: np.ndarray) -> bool:
        """Each argument picks the rows in which one choice was taken."""
        always = np.ones((len(self._rows), 1), np.float32)
        if _means_differ(always, self._outcomes, first, second):
            return True
        return _means_differ(self._states, self._few_outcomes, first, second)

    @cached_property
    def _outcomes(self) -> np.ndarray:
        columns = _spread(self._varying, MOST_INPUTS)
        now, after = self._inputs(self._rows, columns), self._inputs(self._later(1), columns)
        change = after - now
        earlier_change = now - self._inputs(self._steps.previous[self._rows], columns)
        slow_change = self._inputs(self._later(SLOW_EFFECT), columns) - now
        changes = [change, np.sign(change), change != 0, change - earlier_change, slow_change]
        return _standardised([*changes, *self._results])

    @cached_property
    def _few_outcomes(self) -> np.ndarray:
        columns = _spread(self._varying, MOST_FACTORS)
        change = self._inputs(self._later(1), columns) - self._inputs(self._rows, columns)
        return _standardised([change, np.sign(change), *self._results])

    @cached_property
    def _states(self) -> np.ndarray:
        """What the agent sees, and what it saw at the episode's start and may have to remember."""
        columns, starts = _spread(self._varying, MOST_FACTORS), self._rows
        for _ in range(LATE_REWARD):
            starts = self._steps.previous[starts]
        return _standardised([self._inputs(self._rows, columns), self._inputs(starts, columns)])

    @cached_property
    def _results(self) -> list[np.ndarray]:
        rewards = self._steps.rewards[self._rows]
        returns, rows = rewards.copy(), self._rows
        for _ in range(LATE_REWARD - 1):
            earlier, rows = rows, self._next(rows)
            has_result = (rows != earlier) & (self._steps.next[rows] != NONE)
            returns += has_result * self._steps.rewards[rows]
        return [rewards, np.sign(rewards), returns, self._steps.endings[self._rows] != GOES_ON]

    def _inputs(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self._play.inputs[np.ix_(rows, columns)]

    def _later(self, decisions: int) -> np.ndarray:
        rows = self._rows
        for _ in range(decisions):
            rows = self._next(rows)
        return rows

    def _next(self, rows: np.ndarray) -> np.ndarray:
        """Each row's successor, or itself if it is the last that its episode has so far."""
        following = self._steps.next[rows]
        return np.where(following == NONE, rows, following)


def _means_differ(
    factors: np.ndarray, outcomes: np.ndarray, first: np.ndarray, second: np.ndarray
) -> bool:
    """A two-sample z-test on the product of each factor and each outcome."""
    sums, squares, counts = [], [], [np.count_nonzero(first), np.count_nonzero(second)]
    for rows in (first, second):
        own_factors, own_outcomes = factors[rows], outcomes[rows]
        sums.append(own_factors.T @ own_outcomes)
        squares.append(np.square(own_factors).T @ np.square(own_outcomes))
    variance = sum(squares) / sum(counts) - np.square(sum(sums) / sum(counts))
    error = np.sqrt(np.maximum(variance, 1e-4) * (1 / counts[0] + 1 / counts[1]))
    return bool((np.abs(sums[0] / counts[0] - sums[1] / counts[1]) > THRESHOLD * error).any())


def _standardised(parts: list[np.ndarray]) -> np.ndarray:
    values = np.column_stack(parts).astype(np.float32)
    values -= values.mean(axis=0)
    spread = values.std(axis=0)
    values /= np.where(spread > 0, spread, 1)
    return np.clip(values, -CLIP, CLIP, out=values)


def _spread(items: np.ndarray, most: int) -> np.ndarray:
    """Up to `most` of them, evenly spaced."""
    if len(items) <= most:
        return items
    return np.asarray(items[np.linspace(0, len(items) - 1, most).astype(int)])
