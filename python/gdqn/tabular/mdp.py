"""A finite Markov decision process, written out in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# One thing that may follow an action: (probability, next_state, reward, terminal).
Outcome = tuple[float, int, float, bool]


@dataclass(frozen=True, eq=False)
class Mdp:
    """States and actions are numbered from 0. Every state has at least one action."""

    transitions: Sequence[Sequence[Sequence[Outcome]]]  # [state][action] lists the outcomes
    start: Sequence[float]  # the probability of starting in each state
    time_limit: int  # steps in an episode
    goals: frozenset[int] = frozenset()  # to end in one of these states is a success

    def __post_init__(self) -> None:
        if len(self.start) != len(self.transitions) or not np.isclose(sum(self.start), 1):
            raise ValueError("`start` needs one probability per state, and they must sum to 1")
        if not all(0 <= state < len(self.start) for state in self.outcomes["next_state"]):
            raise ValueError("an outcome leads to a state that does not exist")
        for state, actions in enumerate(self.transitions):
            totals = [sum(outcome[0] for outcome in outcomes) for outcomes in actions]
            if not totals or any(abs(total - 1) > 1e-6 for total in totals):
                raise ValueError(f"state {state} needs actions whose probabilities sum to 1")

    @cached_property
    def action_counts(self) -> list[int]:
        return [len(actions) for actions in self.transitions]

    @cached_property
    def outcomes(self) -> np.ndarray:
        """Every outcome as a row with named columns, so that NumPy can sum over them."""
        rows = [
            (state, action, *outcome)
            for state, actions in enumerate(self.transitions)
            for action, outcomes in enumerate(actions)
            for outcome in outcomes
        ]
        names = ["state", "action", "probability", "next_state", "reward", "terminal"]
        types = [int, int, float, int, float, bool]
        return np.array(rows, dtype=list(zip(names, types, strict=True)))

    @cached_property
    def reachable(self) -> np.ndarray:
        """For each state, whether an agent could ever have to act in it."""
        found = np.array(self.start) > 0
        frontier = np.flatnonzero(found).tolist()
        while frontier:
            for outcomes in self.transitions[frontier.pop()]:
                for probability, next_state, _, terminal in outcomes:
                    if probability > 0 and not terminal and not found[next_state]:
                        found[next_state] = True
                        frontier.append(next_state)
        return found
