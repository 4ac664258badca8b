"""What an agent acts in, and the quick way to play an MDP."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Protocol

from gdqn.tabular.mdp import Mdp


class World(Protocol):
    """An environment whose states and actions are numbered from 0."""

    action_counts: Sequence[int]  # for each state
    time_limit: int

    def seed(self, seed: int) -> None: ...

    def reset(self) -> int:
        """Starts an episode and gives its first state."""

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        """(next_state, reward, terminal, truncated). The caller keeps to `time_limit`."""

    def succeeded(self) -> bool | None:
        """Whether the episode just played was a success; None if there is no such notion."""


class MdpWorld:
    """Samples straight from the transition lists, which is many times quicker than `env.step`."""

    def __init__(self, mdp: Mdp) -> None:
        self.mdp = mdp
        self.action_counts: Sequence[int] = mdp.action_counts
        self.time_limit = mdp.time_limit
        self._start_cuts = _cuts(mdp.start)
        self._cuts = [
            [_cuts([outcome[0] for outcome in outcomes]) for outcomes in actions]
            for actions in mdp.transitions
        ]
        self._rng = Random()
        self._state, self._terminal = 0, False

    def seed(self, seed: int) -> None:
        self._rng.seed(seed)

    def reset(self) -> int:
        self._state = bisect(self._start_cuts, self._rng.random())
        return self._state

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        drawn = bisect(self._cuts[self._state][action], self._rng.random())
        _, self._state, reward, self._terminal = self.mdp.transitions[self._state][action][drawn]
        return self._state, reward, self._terminal, False

    def succeeded(self) -> bool | None:
        return self._terminal and self._state in self.mdp.goals if self.mdp.goals else None


def _cuts(probabilities: Sequence[float]) -> list[float]:
    """Cuts the range 0 to 1 into one piece per probability, for `bisect` to choose among."""
    sums = list(accumulate(probabilities))
    return [float(running / sums[-1]) for running in sums[:-1]]
