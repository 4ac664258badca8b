"""Recording greedy episodes, and judging each decision by what came after it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.bridge.decisions import Ending, Games
from gdqn.dqn.actor import Actor
from gdqn.dqn.evaluation import Evaluation
from gdqn.inspector.subject import Subject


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
    # What the game allowed at each decision; None if it has no masks.
    masks: np.ndarray | None = None

    def values_of(self, subject: Subject, steps: Any = slice(None)) -> np.ndarray:
        """Another subject's Q-values at the same decisions."""
        masks = None if self.masks is None else self.masks[steps]
        return subject.q_values(self.observations[steps], masks)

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


def value_after(ending: Ending, subject: Subject, length: int, last_value: float) -> float:
    """Nothing follows a true ending. Running out of time is not one.

    `last_value` is that of the episode's last decision, which stands in for an unseen last state.
    """
    card = subject.model.card if subject.model else None
    limit = card.time_limit if card and not ending.info.get("is_success") else None
    if not ending.is_truncated:
        return last_value if limit and length >= limit else 0.0
    if ending.observation is None:
        return last_value
    mask = None if ending.mask is None else ending.mask[None]
    return float(subject.q_values(np.array([ending.observation], np.float32), mask).max())


def record(
    games: Games, actors: Mapping[str, Actor], name: str, subject: Subject, count: int, seed: int
) -> list[Episode]:
    """The episodes of the behaviour `name` that an evaluation would score, as they end."""
    assert subject.model
    # For each agent's decisions so far: the observation, the mask, and the reward before it.
    running: defaultdict[int, list[tuple[Any, Any, float]]] = defaultdict(list)
    finished: Counter[int] = Counter()
    episodes = []
    for reply in Evaluation(games, actors, count, seed).rounds():
        decisions = reply[name]
        for ending in decisions.endings:
            agent, steps = ending.agent, running.pop(ending.agent, [])
            if ending.counts:
                seen, masks, rewards = map(np.array, zip(*steps, strict=True))
                sent = None if decisions.masks is None else masks
                q = subject.q_values(seen, sent)
                last_value = value_after(ending, subject, len(q), float(q[-1].max()))
                rewards = np.append(rewards[1:], ending.reward)
                hindsight = look_back(q, rewards, last_value, subject.model.gamma)
                played = (ending.info, agent, finished[agent], sent)
                episodes.append(Episode(seen, q, hindsight, *played))
            finished[agent] += 1
        for row, agent in enumerate(decisions.agents.tolist()):
            mask = None if decisions.masks is None else decisions.masks[row]
            running[agent].append((decisions.observations[row], mask, decisions.rewards[row]))
    return episodes


def worst_first(episodes: list[Episode]) -> list[Episode]:
    """Failures, then the rest; within each, the lowest reward first."""
    return sorted(
        episodes,
        key=lambda x: (bool(x.is_success), x.ending["episode"]["r"] if x.ending else 0),
    )
