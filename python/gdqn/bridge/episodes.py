"""Episode bookkeeping: turns a game's endings into the infos that SB3 expects."""

import time
from operator import itemgetter
from typing import Any

import numpy as np

from gdqn.bridge.replies import Reply
from gdqn.bridge.spaces import Observations, each

TRUNCATED = "TimeLimit.truncated"
# In an episode of this many steps, a missed first step hardly changes the score.
LONG_EPISODE = 50


class Episodes:
    """The running episode of each agent, from one reset on."""

    def __init__(self, first: Observations, n_agents: int, limit: float, whole: bool) -> None:
        """`whole` is false when the first episodes began before `first` was seen."""
        self._previous = first
        self._limit = limit
        self._returns = np.zeros(n_agents)
        self._lengths = np.zeros(n_agents, np.int64)
        self._partial = set() if whole else set(range(n_agents))
        self._started = time.monotonic()
        self._transitions = self._ended = 0

    def are_long(self) -> bool:
        return self._transitions >= LONG_EPISODE * max(self._ended, 1)

    def advance(self, reply: Reply) -> tuple[np.ndarray, list[dict[str, Any]]]:
        """The dones and infos of one step."""
        self._returns += reply.rewards
        self._lengths += 1
        infos = reply.infos or [{} for _ in range(len(self._returns))]
        endings = reply.endings
        # Some games never report an ending. They have not reset, so this observation is true.
        for agent in np.flatnonzero(self._lengths >= self._limit).tolist():
            last = each(itemgetter(agent), reply.observations)
            cut = {"outcome": "max_episode_steps", TRUNCATED: True, "terminal_observation": last}
            endings.setdefault(agent, cut)
        self._transitions += len(infos)
        self._ended += len(endings)
        seconds = time.monotonic() - self._started
        for agent, info in endings.items():
            infos[agent] = info
            info[TRUNCATED] = bool(info.get(TRUNCATED))
            if "terminal_observation" not in info:
                # A stock game has already reset. The episode's last known observation stands in.
                info["terminal_observation"] = each(itemgetter(agent), self._previous)
            info.pop("episode", None)
            if agent in self._partial:
                self._partial.remove(agent)
            else:
                total, length = self._returns.item(agent), self._lengths.item(agent)
                info["episode"] = {"r": total, "l": length, "t": seconds}
        dones = np.zeros(len(infos), bool)
        dones[list(endings)] = True
        self._returns[dones] = 0
        self._lengths[dones] = 0
        self._previous = reply.observations
        return dones, infos
