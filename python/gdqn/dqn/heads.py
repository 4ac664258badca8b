"""How a Q-network's outputs stand for actions."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdqn.bridge.spaces import to_choices, to_joint


@dataclass(frozen=True)
class Heads:
    """A head per branch, or one head with an output for each joint action.

    An action takes one output from each head, and its Q-value is their mean.
    """

    branch_sizes: tuple[int, ...]
    is_joint: bool

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return (math.prod(self.branch_sizes),) if self.is_joint else self.branch_sizes

    @cached_property
    def starts(self) -> np.ndarray:
        """Each head's first output."""
        return np.cumsum([0, *self.sizes[:-1]])

    def split(self, outputs: Any) -> Any:
        """[row, output] as [row, head, choice], for an array or a tensor."""
        if min(self.sizes) == max(self.sizes):
            return outputs.reshape(len(outputs), len(self.sizes), self.sizes[0])
        return outputs[:, self._padded]

    def joined(self, by_head: Any) -> Any:
        """The reverse of `split`."""
        return by_head[:, self.shares > 0]

    @cached_property
    def shares(self) -> np.ndarray:
        """[head, choice]: each choice's weight in its head's mean. 0 for what `split` repeats."""
        sizes = np.array(self.sizes)[:, None]
        return np.asarray((np.arange(max(self.sizes)) < sizes) / sizes, np.float32)

    def legal(self, masks: np.ndarray) -> np.ndarray:
        """[row, output], from masks over the branches' choices."""
        if len(self.sizes) == len(self.branch_sizes):
            return masks
        return np.asarray(masks[:, self.choices_of_joint_actions].all(axis=2))

    def masked(self, values: np.ndarray, masks: np.ndarray | None) -> np.ndarray:
        return values if masks is None else np.where(self.legal(masks), values, -np.inf)

    def best(self, values: np.ndarray, masks: np.ndarray | None = None) -> np.ndarray:
        """The best legal choices, as [row, branch]. Of equals the first wins, as in GDScript."""
        picks = self.split(self.masked(values, masks)).argmax(axis=2)
        return to_choices(picks[:, 0], self.branch_sizes) if self.is_joint else np.asarray(picks)

    def picks(self, choices: np.ndarray) -> np.ndarray:
        """[row, branch] as [row, head]: the choice within each head."""
        return to_joint(choices, self.branch_sizes)[:, None] if self.is_joint else choices

    def outputs(self, choices: np.ndarray) -> np.ndarray:
        """[row, head]: the outputs that stand for these choices."""
        return np.asarray(self.picks(choices) + self.starts)

    def preferring(self, choices: np.ndarray) -> np.ndarray:
        """Values for which `best` gives these choices, wherever they are legal."""
        values = np.zeros((len(choices), sum(self.sizes)), np.float32)
        np.put_along_axis(values, self.outputs(choices), 1, axis=1)
        return values

    @cached_property
    def choices_of_joint_actions(self) -> np.ndarray:
        """[joint action, branch]: an index into the choices of all branches together."""
        choices = to_choices(np.arange(math.prod(self.branch_sizes)), self.branch_sizes)
        return np.asarray(choices + np.cumsum([0, *self.branch_sizes[:-1]]))

    @cached_property
    def _padded(self) -> np.ndarray:
        """A short head repeats its last output, which changes no maximum and wins no tie."""
        within = np.minimum(np.arange(max(self.sizes)), np.array(self.sizes)[:, None] - 1)
        return np.asarray(self.starts[:, None] + within)
