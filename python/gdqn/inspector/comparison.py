"""Which of two models is better, from episodes that they played on the same seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gdqn.confidence import Z_95, mean_margin
from gdqn.inspector.episodes import Episode

# With fewer, a normal interval is too narrow to trust.
FEWEST_PAIRS = 10


class Difference(NamedTuple):
    """A's mean less B's, with its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def leader(self) -> str | None:
        if self.low > 0:
            return "A"
        return "B" if self.high < 0 else None


@dataclass(frozen=True)
class Comparison:
    pairs: int
    # None for a game that does not report success.
    success_rate: Difference | None
    mean_reward: Difference
    # Whether each model met only copies of itself.
    is_contest: bool = False

    @classmethod
    def of(cls, a: Sequence[Episode], b: Sequence[Episode], is_contest: bool = False) -> Self:
        pairs = paired(a, b)
        gaps = [ours.total_reward - theirs.total_reward for ours, theirs in pairs]
        mean, margin = float(np.mean(gaps)), float(mean_margin(gaps))
        reports_success = any(episode.is_success is not None for episode in (*a, *b))
        wins = np.array([[bool(episode.is_success) for episode in pair] for pair in pairs])
        success = rate_difference(*wins.T) if reports_success else None
        return cls(len(pairs), success, Difference(mean, mean - margin, mean + margin), is_contest)

    @property
    def better(self) -> str | None:
        """By success rate where that decides, else by mean reward."""
        if self.is_contest or self.pairs < FEWEST_PAIRS:
            return None
        if self.success_rate and self.success_rate.leader:
            return self.success_rate.leader
        return self.mean_reward.leader

    @property
    def verdict(self) -> str:
        if self.is_contest:
            return "Each played against copies of itself, so these scores cannot rank A and B."
        if self.pairs < FEWEST_PAIRS:
            return f"It takes at least {FEWEST_PAIRS} episodes to tell which is better."
        if not self.better:
            return "Neither is clearly better. More episodes would narrow the interval."
        if self.success_rate and self.success_rate.leader:
            return f"{self.better} is better: it succeeds more often."
        return f"{self.better} is better: it earns more reward."

    @property
    def figures(self) -> list[str]:
        lines = []
        if self.success_rate:
            mean, low, high = (100 * rate for rate in self.success_rate)
            lines.append(f"success {mean:+.1f} points (95% interval {low:+.1f} to {high:+.1f})")
        mean, low, high = self.mean_reward
        lines.append(f"reward {mean:+.3f} (95% interval {low:+.3f} to {high:+.3f})")
        return lines


def paired(a: Sequence[Episode], b: Sequence[Episode]) -> list[tuple[Episode, Episode]]:
    """Each agent's nth episode under one model, with the same under the other."""
    in_order = (sorted(own, key=lambda x: (x.agent, x.number)) for own in (a, b))
    return list(zip(*in_order, strict=False))


def rate_difference(a: np.ndarray, b: np.ndarray) -> Difference:
    """Agresti and Min's interval for paired trials. It has a width even where all pairs agree."""
    # The method adds half a pair to each of the four outcomes.
    only_a = (a & ~b).sum() + 0.5
    only_b = (b & ~a).sum() + 0.5
    count = len(a) + 2
    centre = float(only_a - only_b) / count
    margin = Z_95 * math.sqrt(only_a + only_b - count * centre**2) / count
    mean = float(a.mean() - b.mean())
    return Difference(mean, max(centre - margin, -1.0), min(centre + margin, 1.0))
