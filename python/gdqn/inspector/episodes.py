"""Recording greedy episodes, and judging each decision by what came after it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from gdqn.bridge.episodes import TRUNCATED
from gdqn.dqn.evaluation import quotas
from gdqn.dqn.model import Model
from gdqn.dqn.rollout import rollout


@dataclass(frozen=True, eq=False)
class Hindsight:
    """What followed each decision of an episode."""

    rewards: np.ndarray
    td_errors: np.ndarray
    # Discounted, from that decision on.
    returns: np.ndarray


@dataclass(frozen=True, eq=False)
class Episode:
    observations: np.ndarray
    # The Q-values of the agent that played; it took the best of each row.
    q: np.ndarray
    # Both are None for rows of a file, which nobody played.
    hindsight: Hindsight | None = None
    ending: dict[str, Any] | None = None
    # Who played it, and how many episodes that agent had finished before.
    agent: int = 0
    number: int = 0

    @property
    def fall(self) -> int:
        """The decision that turned out furthest below its Q-value."""
        return int(self.hindsight.td_errors.argmin()) if self.hindsight else 0

    @property
    def is_success(self) -> bool | None:
        ending = self.ending or {}
        return bool(ending["is_success"]) if "is_success" in ending else None


def look_back(q: np.ndarray, rewards: np.ndarray, last_value: float, gamma: float) -> Hindsight:
    """`last_value` stands for whatever would have followed the last step."""
    values = q.max(axis=1).astype(np.float64)
    td_target = rewards + gamma * np.append(values[1:], last_value)
    returns, future = np.zeros(len(rewards)), last_value
    for step in reversed(range(len(rewards))):
        returns[step] = future = float(rewards[step]) + gamma * future
    return Hindsight(rewards, td_target - values, returns)


def value_after(ending: dict[str, Any], model: Model) -> float:
    """Nothing follows a true ending. Running out of time is not one."""
    if not ending.get(TRUNCATED):
        return 0.0
    return float(model.q_values(np.array([ending["terminal_observation"]], np.float32)).max())


def record(env: VecEnv, model: Model, count: int) -> list[Episode]:
    """The episodes that `evaluate` would score, in the order of their ending."""
    shares = quotas(count, env.num_envs)
    finished = [0] * env.num_envs
    running: list[list[tuple[np.ndarray, np.ndarray, float]]] = [[] for _ in shares]
    episodes = []
    q = np.empty(0)

    def policy(observations: Any) -> np.ndarray:
        nonlocal q
        q = model.q_values(observations)
        return q.argmax(axis=1)

    for step in rollout(env, policy):
        for agent in np.flatnonzero(np.less(finished, shares)).tolist():
            running[agent].append((step.observations[agent], q[agent], step.rewards[agent]))
            if agent not in step.ended:
                continue
            seen, values, rewards = map(np.array, zip(*running[agent], strict=True))
            ending = step.infos[agent]
            hindsight = look_back(values, rewards, value_after(ending, model), model.gamma)
            episodes.append(Episode(seen, values, hindsight, ending, agent, finished[agent]))
            running[agent].clear()
            finished[agent] += 1
        if len(episodes) == count:
            break
    return episodes


def worst_first(episodes: list[Episode]) -> list[Episode]:
    """Failures, then the rest; within each, the lowest reward first."""
    return sorted(
        episodes,
        key=lambda x: (bool(x.is_success), x.ending["episode"]["r"] if x.ending else 0),
    )
