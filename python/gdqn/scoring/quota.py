"""Which episodes count in a score. Taking the first ones to end would favour short ones."""

import numpy as np

from gdqn.bridge.decisions import TRUNCATED, Decisions, Ending, grown
from gdqn.bridge.episodes import Episodes
from gdqn.bridge.spaces import take
from gdqn.scoring.score import UNFINISHED


def quotas(episodes: int, n_agents: int) -> list[int]:
    """Each agent's share."""
    return [(episodes + agent) // n_agents for agent in range(n_agents)]


class Quota:
    """Each agent plays a fixed share. If it leaves the game, others play the rest of its share."""

    def __init__(self, episodes: int, n_agents: int, horizon: int) -> None:
        """An episode is scored as unfinished after `horizon` decisions."""
        self.counted: list[Ending] = []
        # The episodes that each agent has yet to play, and those that no agent has taken on.
        self._left = np.array(quotas(episodes, n_agents), np.int64)
        self._spare = episodes - int(self._left.sum())
        self._horizon = horizon

    @property
    def is_met(self) -> bool:
        return not self._spare and not self._left.any()

    def finished_agents(self) -> np.ndarray:
        return np.flatnonzero((self._left == 0) & (not self._spare))

    def see(self, decisions: Decisions, episodes: Episodes) -> bool:
        """Turns `counts` off for the endings that are beyond their agent's share.

        Returns whether any of the deciding agents still has an episode to finish.
        """
        agents = decisions.agents
        self._left = grown(self._left, len(episodes.lengths))
        for ending in decisions.endings:
            self._count(ending)
        lengths = episodes.lengths[agents]
        if self._spare:
            is_free_and_starting = (self._left[agents] == 0) & (lengths == 1)
            takers = agents[is_free_and_starting][: self._spare]
            self._left[takers] = 1
            self._spare -= len(takers)
        is_needed = self._left[agents] > 0
        for row in np.flatnonzero(is_needed & (lengths > self._horizon)).tolist():
            self._give_up(decisions, row, episodes)
        return bool(is_needed.any())

    def _count(self, ending: Ending) -> None:
        ending.counts = ending.counts and bool(self._left[ending.agent])
        if ending.counts:
            self._left[ending.agent] -= 1
            self.counted.append(ending)
        if ending.is_last:
            self._spare += self._left.item(ending.agent)
            self._left[ending.agent] = 0

    def _give_up(self, decisions: Decisions, row: int, episodes: Episodes) -> None:
        agent = decisions.agents.item(row)
        so_far = {"r": episodes.returns.item(agent), "l": episodes.lengths.item(agent) - 1}
        info = {"outcome": UNFINISHED, TRUNCATED: True, "episode": so_far}
        ending = Ending(agent, decisions.rewards.item(row), info, take(decisions.observations, row))
        ending.mask = None if decisions.masks is None else decisions.masks[row]
        decisions.endings.append(ending)
        self.counted.append(ending)
        self._left[agent] = 0
