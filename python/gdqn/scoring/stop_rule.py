"""The score at which a run stops."""

from dataclasses import dataclass

from gdqn.scoring.score import Score


@dataclass(frozen=True)
class StopRule:
    """A run stops once it has reached every target that is given."""

    success_rate: float | None = None
    mean_reward: float | None = None

    @property
    def has_target(self) -> bool:
        return self.success_rate is not None or self.mean_reward is not None

    def shortfall(self, success_rate: float | None, mean_reward: float) -> float:
        """The furthest that these figures are below their targets; 0 if neither is."""
        gaps = [0.0]
        if self.success_rate is not None:
            gaps.append(self.success_rate - (success_rate or 0.0))
        if self.mean_reward is not None:
            gaps.append(self.mean_reward - mean_reward)
        return max(gaps)

    def is_met(self, success_rate: float | None, mean_reward: float) -> bool:
        return self.has_target and self.shortfall(success_rate, mean_reward) == 0

    def is_clearly_missed(self, score: Score) -> bool:
        """Whether even the top of its interval is too low. Success decides, if the game has it."""
        if score.success_interval:
            return self.success_rate is not None and score.success_interval[1] < self.success_rate
        return self.mean_reward is not None and score.reward_interval[1] < self.mean_reward
