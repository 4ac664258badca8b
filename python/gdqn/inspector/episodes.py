"""Recording greedy episodes, and judging each decision by what came after it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gdqn.bridge.decisions import MAX_NAMES, TRUNCATED, Decisions, Ending
from gdqn.bridge.spaces import Observations, each, take
from gdqn.dqn.evaluation import Evaluation
from gdqn.inspector.inputs import flat_inputs, stacked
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
    observations: Observations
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
    # By name, each decision's share of its reward.
    reward_parts: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def flat(self) -> np.ndarray:
        """[step, input]: the observations without their images."""
        return flat_inputs(self.observations)

    def values_of(self, subject: Subject, steps: Any = slice(None)) -> np.ndarray:
        """Another subject's Q-values at the same decisions."""
        masks = None if self.masks is None else self.masks[steps]
        return subject.q_values(take(self.observations, steps), masks)

    @property
    def fall(self) -> int:
        """The decision that turned out furthest below its Q-value."""
        return int(self.hindsight.td_errors.argmin()) if self.hindsight else 0

    @property
    def is_success(self) -> bool | None:
        ending = self.ending or {}
        return bool(ending["is_success"]) if "is_success" in ending else None

    @property
    def is_truncated(self) -> bool:
        return bool(self.ending and self.ending.get(TRUNCATED))

    @property
    def total_reward(self) -> float:
        return float(self.ending["episode"]["r"]) if self.ending else 0.0

    @property
    def rewards(self) -> np.ndarray:
        assert self.hindsight
        return self.hindsight.rewards


class _Decision(NamedTuple):
    observation: Observations
    mask: np.ndarray | None
    # What was earned before it.
    reward: float
    reward_parts: dict[str, float]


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
    if not ending.is_truncated:
        metadata = subject.model.metadata if subject.model else None
        limit = metadata.time_limit if metadata else None
        is_at_unmarked_limit = limit and length >= limit and not ending.info.get("is_success")
        return last_value if is_at_unmarked_limit else 0.0
    if ending.observation is None:
        return last_value
    mask = None if ending.mask is None else ending.mask[None]
    return float(subject.q_values(stacked([ending.observation]), mask).max())


def record(evaluation: Evaluation, name: str, subject: Subject) -> list[Episode]:
    """Plays the evaluation. Returns the episodes that it scores for the behaviour `name`."""
    running: defaultdict[int, list[_Decision]] = defaultdict(list)
    finished: Counter[int] = Counter()
    episodes = []
    for reply in evaluation.rounds():
        decisions = reply[name]
        for ending in decisions.endings:
            steps = running.pop(ending.agent, [])
            if ending.counts:
                episodes.append(_episode(steps, ending, finished[ending.agent], subject))
            finished[ending.agent] += 1
        for row, agent in enumerate(decisions.agents.tolist()):
            running[agent].append(_decision(decisions, row))
    return episodes


def _decision(decisions: Decisions, row: int) -> _Decision:
    return _Decision(
        # A view would keep the whole batch in memory.
        each(np.copy, take(decisions.observations, row)),
        None if decisions.masks is None else decisions.masks[row],
        decisions.rewards.item(row),
        {name: values.item(row) for name, values in decisions.reward_parts.items() if values[row]},
    )


def _episode(steps: list[_Decision], ending: Ending, number: int, subject: Subject) -> Episode:
    assert subject.model
    seen = stacked([step.observation for step in steps])
    masks = None if steps[0].mask is None else np.array([step.mask for step in steps])
    q = subject.q_values(seen, masks)
    last_value = value_after(ending, subject, len(q), float(q[-1].max()))
    rewards = np.array([*(step.reward for step in steps[1:]), ending.reward])
    hindsight = look_back(q, rewards, last_value, subject.model.gamma)
    paid = [*(step.reward_parts for step in steps[1:]), ending.reward_parts]
    names = sorted({name for parts in paid for name in parts})[:MAX_NAMES]
    reward_parts = {name: np.array([parts.get(name, 0.0) for parts in paid]) for name in names}
    return Episode(seen, q, hindsight, ending.info, ending.agent, number, masks, reward_parts)


def worst_first(episodes: list[Episode]) -> list[Episode]:
    """Failures, then the rest; within each, the lowest reward first."""
    return sorted(episodes, key=lambda episode: (bool(episode.is_success), episode.total_reward))
