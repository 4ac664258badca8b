"""The thing under inspection: a Q-network from a zip or a checkpoint, or a Q-table."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from gdqn.bridge.layout import Layout
from gdqn.bridge.masks import masks_among
from gdqn.bridge.spaces import Observations, take
from gdqn.dqn.heads import Heads
from gdqn.dqn.metadata import check_same_layout
from gdqn.dqn.model import Model, heads_of
from gdqn.errors import GdqnError
from gdqn.inspector.choices import Choices
from gdqn.inspector.inputs import count_rows
from gdqn.tabular.table import QTable

# Rows in one forward pass, which bounds the memory that hidden layers take.
BATCH, CAMERA_BATCH = 8192, 256


@dataclass(frozen=True, eq=False)
class Subject:
    path: Path
    source: Model | QTable
    action_names: list[str]
    # A table has one input: the number of the state.
    observation_names: list[str]
    # None for a table, and for a plain SB3 zip away from its game.
    layout: Layout | None = None

    @classmethod
    def of_model(cls, model: Model) -> Self:
        layout = model.metadata.layout if model.metadata else None
        return cls(model.path, model, model.action_names, model.observation_names, layout)

    @classmethod
    def of_table(cls, path: Path, table: QTable) -> Self:
        return cls(path, table, table.actions, ["state"])

    @property
    def model(self) -> Model | None:
        return self.source if isinstance(self.source, Model) else None

    @property
    def table(self) -> QTable | None:
        return self.source if isinstance(self.source, QTable) else None

    @cached_property
    def heads(self) -> Heads:
        return heads_of(self.layout) if self.layout else Heads((len(self.action_names),), True)

    @cached_property
    def choices(self) -> Choices:
        return Choices.of(self.heads, self.layout, self.action_names)

    @property
    def camera_keys(self) -> list[str]:
        return [camera.key for camera in self.layout.cameras] if self.layout else []

    @property
    def batch_size(self) -> int:
        return CAMERA_BATCH if self.camera_keys else BATCH

    def named_by(self, game: Layout) -> Self:
        """A zip that gdqn did not train knows no names, but its game does."""
        own = self.layout or replace(game, joint_limit=game.n_actions)
        layout = replace(game, history=own.history, joint_limit=own.joint_limit)
        names = {"action_names": layout.action_names, "observation_names": layout.input_names}
        return replace(self, layout=layout, **names)  # type: ignore[arg-type]

    def outputs(self, observations: Observations) -> np.ndarray:
        """[row, output], as the network or the table gives them."""
        if isinstance(self.source, QTable):
            return np.asarray(self.source.q[observations[:, 0].astype(int)])
        starts = range(0, max(count_rows(observations), 1), self.batch_size)
        batches = (take(observations, slice(x, x + self.batch_size)) for x in starts)
        return np.concatenate([self.source.q_values(batch) for batch in batches])

    def masks(self, observations: Observations, sent: np.ndarray | None) -> np.ndarray | None:
        """Those that the game `sent`, else any that the observations hold."""
        if sent is None and self.layout:
            return masks_among(observations, self.layout)
        return sent

    def q_values(self, observations: Observations, masks: np.ndarray | None = None) -> np.ndarray:
        """For each output, the value of the best legal action that takes it; -inf if masked."""
        heads = self.heads
        q = heads.masked(self.outputs(observations), self.masks(observations, masks))
        if heads.is_joint:
            return q
        # An action's value is the mean over the heads, so a worse choice in one costs its share.
        best = np.maximum.reduceat(q, heads.starts, axis=1)
        losses = (q - best.repeat(heads.sizes, axis=1)) / len(heads.sizes)
        return np.asarray(best.mean(axis=1, keepdims=True) + losses)

    def chosen(self, q: np.ndarray) -> np.ndarray:
        """The greedy outputs: `q` with an entry for each head in place of its last axis."""
        outputs = self.heads.outputs(self.heads.best(q.reshape(-1, q.shape[-1])))
        return outputs.reshape(*q.shape[:-1], len(self.heads.sizes))

    def name_of(self, outputs: np.ndarray) -> str:
        """Of the action that takes these outputs, one from each head."""
        if self.heads.is_joint or not self.layout:
            return self.action_names[outputs[0]]
        return self.layout.describe((outputs - self.heads.starts).tolist())

    def check_comparable(self, other: Subject) -> None:
        if self._shape() != other._shape():
            raise GdqnError(
                f"{self.path} is {self._shape()}, and {other.path} is {other._shape()}. "
                "Compare two that were trained on the same game."
            )
        if self.layout and other.layout:
            check_same_layout(other.layout, self.layout, str(other.path))

    def _shape(self) -> str:
        actions = f"{len(self.action_names)} actions"
        if self.table:
            return f"a table of {len(self.table.q)} states and {actions}"
        return f"a network with {len(self.observation_names)} inputs and {actions}"
