"""The thing under inspection: a Q-network from a zip or a checkpoint, or a Q-table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from gdqn.bridge.layout import Layout
from gdqn.dqn.model import Model, check_same_layout
from gdqn.errors import GdqnError
from gdqn.tabular.table import QTable

# Rows in one forward pass, which bounds the memory that hidden layers take.
BATCH = 8192


@dataclass(frozen=True, eq=False)
class Subject:
    path: Path
    source: Model | QTable
    action_names: list[str]
    # A table has one input: the number of the state.
    observation_names: list[str]

    @classmethod
    def of_model(cls, model: Model) -> Self:
        if model.card and model.card.layout.cameras:
            raise GdqnError(
                f"{model.path} sees through a camera, and the inspector shows only flat "
                "observations. Score it with `gdqn eval`, or train on rays instead."
            )
        return cls(model.path, model, model.action_names, model.observation_names)

    @classmethod
    def of_table(cls, path: Path, table: QTable) -> Self:
        return cls(path, table, table.actions, ["state"])

    @property
    def model(self) -> Model | None:
        return self.source if isinstance(self.source, Model) else None

    @property
    def table(self) -> QTable | None:
        return self.source if isinstance(self.source, QTable) else None

    def named_by(self, layout: Layout) -> Self:
        """A zip that gdqn did not train knows no names, but its game does."""
        names = layout.observation_names
        return replace(self, action_names=layout.action_names, observation_names=names)

    def q_values(self, observations: np.ndarray) -> np.ndarray:
        if isinstance(self.source, QTable):
            return self.source.q[observations[:, 0].astype(int)]
        batches = np.split(observations, range(BATCH, len(observations), BATCH))
        return np.concatenate([self.source.q_values(batch) for batch in batches])

    def check_comparable(self, other: "Subject") -> None:
        if self._shape() != other._shape():
            raise GdqnError(
                f"{self.path} is {self._shape()}, and {other.path} is {other._shape()}. "
                "Compare two that were trained on the same game."
            )
        if self.model and self.model.card and other.model and other.model.card:
            check_same_layout(other.model.card.layout, self.model.card.layout, str(other.path))

    def _shape(self) -> str:
        actions = f"{len(self.action_names)} actions"
        if self.table:
            return f"a table of {len(self.table.q)} states and {actions}"
        return f"a network with {len(self.observation_names)} inputs and {actions}"
