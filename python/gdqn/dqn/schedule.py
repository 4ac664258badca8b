"""What changes as a run goes on: epsilon, the learning rate, and the aids that fade."""

import math

from gdqn.dqn.config import LearnerConfig

# Demonstrations are imitated less and less over this share of a run, so that it can do better.
IMITATION_FRACTION = 0.3
# Once the game has paid, the curious agents dwindle from half to none over this share of a run.
# Their detours would otherwise go on spoiling the returns that the game's own network learns.
CURIOSITY_FRACTION = 0.3


class Schedule:
    def __init__(self, config: LearnerConfig) -> None:
        self._config = config
        # How far epsilon has come, from 0 to 1.
        self.explored = 0.0
        # Once the fine steps are in use, a longer budget does not take them away again.
        self.has_refined = False
        # How much of the run has passed since the game first paid.
        self.paid_for = 0.0
        self._progress: float | None = None
        self._timesteps = 0

    @property
    def epsilon(self) -> float:
        first, last = self._config.exploration_initial_eps, self._config.exploration_final_eps
        return first + (last - first) * self.explored

    @property
    def learning_rate(self) -> float:
        first, last = self._config.learning_rate, self._config.final_learning_rate
        return first if last is None else first + (last - first) * (self._progress or 0)

    @property
    def imitation_weight(self) -> float:
        return max(1 - (self._progress or 0) / IMITATION_FRACTION, 0)

    @property
    def curious_share(self) -> float:
        """Of the agents, once the game has paid."""
        return max(1 - self.paid_for / CURIOSITY_FRACTION, 0) / 2

    def follow(self, progress: float, timesteps: int, has_found_reward: bool) -> None:
        """`progress` runs from 0 to 1 over the run."""
        config = self._config
        # Epsilon follows only the gains in progress, so it does not rise again on a resume.
        gain = max(progress - self._progress, 0) if self._progress is not None else 0
        steps = timesteps - self._timesteps if self._progress is not None else 0
        self._progress, self._timesteps = progress, timesteps
        self.has_refined = self.has_refined or progress >= config.coarse_fraction
        self.paid_for += gain if has_found_reward else 0
        if not config.exploration_fraction:
            self.explored = 1.0
        elif has_found_reward or config.curiosity:
            by_progress = gain / config.exploration_fraction
            by_steps = steps / (config.max_exploration_steps or math.inf)
            self.explored = min(self.explored + max(by_progress, by_steps), 1.0)

    def explore_again(self) -> None:
        self.explored, self.paid_for, self._progress = 0.0, 0.0, None
