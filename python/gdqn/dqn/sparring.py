"""In self-play, some agents are played by an earlier snapshot, so that old tricks stay answered."""

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.spaces import take
from gdqn.dqn.heads import Heads
from gdqn.dqn.model import Model

# The snapshot and its agents are drawn again after this many episodes an agent, or decisions.
EPISODES_A_DRAW, DECISIONS_A_DRAW = 2, 1_000


class Sparring:
    def __init__(self, heads: Heads, share: float, rng: np.random.Generator) -> None:
        """`share` of the agents are a snapshot's."""
        # The snapshots to draw from, oldest first.
        self.pool: list[Model] = []
        self._heads, self._share, self._rng = heads, share, rng
        self._partner: Model | None = None
        self._is_partners = np.zeros(1, bool)
        self._episodes = self._decisions = 0

    def see(self, decisions: Decisions) -> None:
        self._episodes += len(decisions.endings)
        self._decisions += len(decisions.agents)

    def draw_if_due(self, n_agents: int) -> None:
        has_played_enough = self._episodes >= EPISODES_A_DRAW * n_agents
        has_played_long = self._decisions >= DECISIONS_A_DRAW * n_agents
        if self.pool and (self._partner is None or has_played_enough or has_played_long):
            self._partner = self.pool[self._rng.integers(len(self.pool))]
            self._is_partners = self._rng.random(n_agents) < self._share
            self._episodes = self._decisions = 0

    def take_over(self, decisions: Decisions, values: np.ndarray) -> None:
        """Writes the snapshot's choices into the `values` of its agents.

        Their steps are learned from too. Like random actions, they are not the learner's own.
        """
        rows = self._is_partners.take(decisions.agents, mode="wrap")
        if self._partner is None or not rows.any():
            return
        masks = None if decisions.masks is None else decisions.masks[rows]
        q_values = self._partner.q_values(take(decisions.observations, rows))
        values[rows] = self._heads.preferring(self._partner.heads.best(q_values, masks))
        assert decisions.explored is not None
        decisions.explored[rows] = True
