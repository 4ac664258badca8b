"""Episode bookkeeping: gives each ending the return and length that SB3 expects."""

import time

import numpy as np

from gdqn.bridge.decisions import MAX_NAMES, REWARD_PARTS, TRUNCATED, Decisions, Ending, grown
from gdqn.bridge.spaces import take


class Episodes:
    """The running episode of each agent of one behaviour, from one reset on."""

    def __init__(self, limit: int | None) -> None:
        """An episode is cut after `limit` decisions, though the game plays on."""
        self.returns = np.zeros(0)
        # The decisions made in it; 0 between episodes.
        self.lengths = np.zeros(0, np.int64)
        self._part_returns: dict[str, np.ndarray] = {}
        self._limit = limit
        self._started = time.monotonic()

    def advance(self, decisions: Decisions) -> int:
        """Returns how many earlier decisions now have their result."""
        agents = decisions.agents
        highest = max([0, *agents.tolist(), *(ending.agent for ending in decisions.endings)])
        if highest >= len(self.returns):
            self._make_room(highest + 1)
        transitions = sum(map(self._close, decisions.endings))
        if self._limit:
            transitions += sum(map(self._close, self._cut(decisions, self._limit)))
        lengths = self.lengths[agents]
        self.returns[agents] += decisions.rewards
        self.lengths[agents] = lengths + 1
        for name, values in decisions.reward_parts.items():
            if name not in self._part_returns and len(self._part_returns) < MAX_NAMES:
                self._part_returns[name] = np.zeros_like(self.returns)
            if name in self._part_returns:
                self._part_returns[name][agents] += values
        return transitions + int(np.count_nonzero(lengths))

    def _make_room(self, n_agents: int) -> None:
        self.returns = grown(self.returns, n_agents)
        self.lengths = grown(self.lengths, n_agents)
        self._part_returns = {name: grown(x, n_agents) for name, x in self._part_returns.items()}

    def _close(self, ending: Ending) -> bool:
        """False for an agent that had made no decision."""
        agent = ending.agent
        length = self.lengths.item(agent)
        ending.counts = ending.counts and length > 0
        if ending.counts and "episode" not in ending.info:
            total = self.returns.item(agent) + ending.reward
            ending.info["episode"] = {"r": total, "l": length, "t": self._seconds()}
        if self._part_returns or ending.reward_parts:
            ending.info[REWARD_PARTS] = self._close_parts(ending)
        self.returns[agent] = self.lengths[agent] = 0
        return length > 0

    def _close_parts(self, ending: Ending) -> dict[str, float]:
        totals = dict(ending.reward_parts)
        for name, returns in self._part_returns.items():
            totals[name] = totals.get(name, 0.0) + returns.item(ending.agent)
            returns[ending.agent] = 0
        return totals

    def _cut(self, decisions: Decisions, limit: int) -> list[Ending]:
        cuts = []
        for row in np.flatnonzero(self.lengths[decisions.agents] >= limit).tolist():
            info = {"outcome": "max_episode_steps", TRUNCATED: True}
            cut = Ending(decisions.agents.item(row), decisions.rewards.item(row), info)
            cut.observation = take(decisions.observations, row)
            cut.mask = None if decisions.masks is None else decisions.masks[row]
            decisions.rewards[row] = 0
            for name, values in decisions.reward_parts.items():
                cut.reward_parts[name] = values.item(row)
                values[row] = 0
            cuts.append(cut)
        decisions.endings += cuts
        return cuts

    def _seconds(self) -> float:
        return time.monotonic() - self._started
