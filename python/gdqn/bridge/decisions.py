"""Decisions: what every game, and every VecEnv, is turned into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from gdqn.bridge.spaces import Observations, joined, take

TRUNCATED = "TimeLimit.truncated"
# In an ending's info: the whole episode's sum of each reward part.
REWARD_PARTS = "reward_parts"
# Of reward parts, and of stats, this many names are followed.
MAX_NAMES = 100
# In place of a choice: nothing more is needed from this agent until the next reset.
REST = -1


@dataclass(slots=True)
class Ending:
    """The end of one agent's episode."""

    agent: int
    # Earned since its last decision.
    reward: float
    # SB3's keys, `is_success`, `TimeLimit.truncated` and `episode`, and gdqn's `outcome`.
    info: dict[str, Any]
    # The last state, where the game sends it.
    observation: Observations = None
    mask: np.ndarray | None = None
    # False for a stretch of play that was no whole episode, and so belongs in no score.
    counts: bool = True
    # Whether the agent has left the game.
    is_last: bool = False
    # The named parts of `reward`.
    reward_parts: dict[str, float] = field(default_factory=dict)

    @property
    def is_truncated(self) -> bool:
        return bool(self.info.get(TRUNCATED))


@dataclass(slots=True)
class Decisions:
    """One behaviour's agents that need an action now, and the episodes that ended before that."""

    agents: np.ndarray
    observations: Observations
    # Since each one's last decision. The reward that ended an episode is in its ending instead.
    rewards: np.ndarray
    # [agent, choice], over all branches: whether it is legal. None for a game with no masks.
    masks: np.ndarray | None = None
    endings: list[Ending] = field(default_factory=list)
    # Each agent's info, where the game sends them all.
    infos: list[dict[str, Any]] | None = None
    # [agent, branch], once an actor has chosen. `observations` are then the network's inputs.
    choices: Any = None
    # The named parts of `rewards`, each with a value per agent. One that nobody earned is absent.
    reward_parts: dict[str, np.ndarray] = field(default_factory=dict)
    # By name, what the agents have recorded since their last decisions.
    stats: dict[str, list[float]] = field(default_factory=dict)
    # In training, whether each agent chose at random.
    explored: np.ndarray | None = None

    @classmethod
    def join(cls, parts: Sequence[Decisions]) -> Decisions:
        first = parts[0]
        if len(parts) == 1:
            return first
        whole = cls(
            np.concatenate([part.agents for part in parts]),
            joined([part.observations for part in parts]),
            np.concatenate([part.rewards for part in parts]),
            None if first.masks is None else joined([part.masks for part in parts]),
            [ending for part in parts for ending in part.endings],
            None if first.infos is None else [info for part in parts for info in part.infos or ()],
            None if first.choices is None else joined([part.choices for part in parts]),
        )
        if explored := [part.explored for part in parts if part.explored is not None]:
            whole.explored = np.concatenate(explored)
        start = 0
        for part in parts:
            for name, values in part.reward_parts.items():
                if name not in whole.reward_parts:
                    whole.reward_parts[name] = np.zeros(len(whole.agents), values.dtype)
                whole.reward_parts[name][start : start + len(values)] = values
            for name, recorded in part.stats.items():
                whole.stats.setdefault(name, []).extend(recorded)
            start += len(part.agents)
        return whole

    def in_order(self) -> Decisions:
        """By agent. A packed frame has them in the order of their arrival in the game."""
        order = self.agents.argsort()
        self.agents, self.rewards = self.agents[order], self.rewards[order]
        self.observations = take(self.observations, order)
        self.masks = None if self.masks is None else self.masks[order]
        self.reward_parts = {name: values[order] for name, values in self.reward_parts.items()}
        return self


class Source(Protocol):
    """One game. After a reset, `receive` and `send` alternate. Both go by behaviour name."""

    def start_reset(self, seed: int | None) -> None: ...

    def receive(self) -> dict[str, Decisions]: ...

    def send(self, choices: dict[str, np.ndarray]) -> None: ...


class Games(Protocol):
    """Sources that play side by side. An agent's number is unique within its behaviour."""

    @property
    def sources(self) -> Sequence[Source]: ...

    @property
    def agent_counts(self) -> dict[str, int]:
        """How many agents each behaviour has at the start."""

    @property
    def can_rest(self) -> bool:
        """Whether an agent may be sent `REST`."""

    @property
    def max_episode_steps(self) -> int | None: ...

    def ready(self, waiting: list[int], block: bool) -> list[int]:
        """Those of the `waiting` sources that can be received now; with `block`, at least one."""


def grown(array: np.ndarray, size: int, fill: Any = 0) -> np.ndarray:
    """An array with a row per agent, with room for `size` agents."""
    if size <= len(array):
        return array
    more = np.full((max(size - len(array), len(array)), *array.shape[1:]), fill, array.dtype)
    return np.concatenate([array, more])
