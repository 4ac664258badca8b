"""A policy's actions as people read them: a group of choices for each branch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gdqn.bridge.layout import Layout
from gdqn.dqn.heads import Heads


@dataclass(frozen=True, eq=False)
class Choices:
    """The choices of all branches are numbered in one row."""

    heads: Heads
    branch_names: list[str]
    # For each choice: its label within its branch, and a name that stands alone.
    labels: list[str]
    names: list[str]
    # False for a step of a continuous axis.
    is_discrete: np.ndarray

    @classmethod
    def of(cls, heads: Heads, layout: Layout | None, action_names: list[str]) -> Self:
        if layout is None:
            return cls(heads, [""], action_names, action_names, np.ones(len(action_names), bool))
        if len(layout.branches) == 1:
            return cls(heads, [""], action_names, action_names, layout.discrete_choices)
        branch_names = [branch.name for branch in layout.branches]
        labels = [label for branch in layout.branches for label in branch.labels]
        return cls(heads, branch_names, labels, layout.choice_names, layout.discrete_choices)

    @cached_property
    def groups(self) -> list[slice]:
        ends = np.cumsum(self.heads.branch_sizes).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def values(self, q: np.ndarray) -> np.ndarray:
        """[row, choice], from `Subject.q_values`: the value of the best action that makes it."""
        if not self.heads.is_joint:
            return q
        by_branch = q.reshape(len(q), *self.heads.branch_sizes)
        axes = set(range(1, by_branch.ndim))
        return np.hstack([by_branch.max(axis=tuple(axes - {axis})) for axis in sorted(axes)])

    def greedy(self, q: np.ndarray) -> np.ndarray:
        """[row, branch]: the numbers of the greedy choices."""
        return np.asarray(self.heads.best(q) + [group.start for group in self.groups])
