"""The actor: the one place in Python that chooses an action. `GdqnActor` is its twin."""

from collections.abc import Callable

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.layout import Layout
from gdqn.dqn.heads import Heads
from gdqn.dqn.memory import Memory

# A value for each output, for each deciding agent. Q-values make the actor greedy, and noise
# makes it play at random.
Values = Callable[[Decisions], np.ndarray]


class Actor:
    """Plays one behaviour."""

    def __init__(self, heads: Heads, values: Values, layout: Layout | None = None) -> None:
        """`layout` is needed where it has a history."""
        self.heads, self.values, self.layout = heads, values, layout
        self.reset()

    def reset(self) -> None:
        self._memory = Memory(self.layout) if self.layout and self.layout.history else None

    def act(self, decisions: Decisions) -> None:
        """Fills in `decisions.choices` with the legal choices of the highest value."""
        if self._memory:
            self._memory.recall(decisions)
        if len(decisions.agents):
            decisions.choices = self.heads.best(self.values(decisions), decisions.masks)
        else:
            decisions.choices = np.zeros((0, len(self.heads.branch_sizes)), np.int64)
        if self._memory:
            self._memory.note_choices(decisions.agents, decisions.choices)
