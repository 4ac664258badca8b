"""What a set of episodes says of a policy."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.bridge.decisions import TRUNCATED
from gdqn.confidence import mean_margin, rate_interval

# The outcome of an episode that was still going on when its evaluation gave up waiting.
UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Score:
    episodes: int
    # None for a game that sends no `is_success`.
    success_rate: float | None
    success_interval: tuple[float, float] | None
    mean_reward: float
    reward_interval: tuple[float, float]
    reward_per_step: float
    mean_length: float
    outcomes: dict[str, int]

    @classmethod
    def of(cls, endings: Sequence[dict[str, Any]]) -> Score:
        """From the last info of each episode."""
        count = len(endings)
        returns = [info["episode"]["r"] for info in endings]
        mean, margin = float(np.mean(returns)), float(mean_margin(returns))
        length = float(np.mean([info["episode"]["l"] for info in endings]))
        reported = any("is_success" in info for info in endings)
        successes = sum(bool(info.get("is_success")) for info in endings)
        return cls(
            episodes=count,
            success_rate=successes / count if reported else None,
            success_interval=rate_interval(successes, count) if reported else None,
            mean_reward=mean,
            reward_interval=(mean - margin, mean + margin),
            reward_per_step=mean / length,
            mean_length=length,
            outcomes=dict(Counter(map(outcome_of, endings)).most_common()),
        )

    @property
    def is_endless(self) -> bool:
        """Whether no episode ended. Only the reward per step then means anything."""
        return self.outcomes.get(UNFINISHED) == self.episodes

    @property
    def is_partial(self) -> bool:
        """Whether some episode was cut short, so that its reward is only that so far."""
        return UNFINISHED in self.outcomes

    def is_clearly_above(self, other: Score) -> bool:
        """By success rate where that decides, else by mean reward."""
        pairs = [(self.success_interval, other.success_interval)]
        pairs.append((self.reward_interval, other.reward_interval))
        for ours, theirs in pairs:
            if ours and theirs:
                lead = (sum(ours) - sum(theirs)) / 2
                if abs(lead) > math.hypot(ours[1] - ours[0], theirs[1] - theirs[0]) / 2:
                    return lead > 0
        return False


def outcome_of(info: dict[str, Any]) -> str:
    if "outcome" in info:
        return str(info["outcome"])
    if info.get(TRUNCATED):
        return "timeout"
    if "is_success" not in info:
        return "done"
    return "success" if info["is_success"] else "failure"
