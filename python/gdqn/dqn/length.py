"""How long a run trains: for a number of steps, for a time, or until it no longer improves."""

import time

from gdqn.dqn import trend
from gdqn.dqn.config import AUTO_STEP_CAP, TrainConfig
from gdqn.dqn.history import History
from gdqn.dqn.schedule import IMITATION_FRACTION

# With no budget, the schedules are halfway after this many steps, and never quite end.
HALFWAY_STEPS = 300_000
# Such a run takes at least this many steps, or the second number if it has learned nothing.
FEWEST_STEPS, FEWEST_FRUITLESS_STEPS = 60_000, 300_000
# The second number for a curious run, which may be getting somewhere before it is paid.
CURIOUS_PATIENCE = 1_000_000
# It looks at its trend each time that it has grown by this factor, and stops after this many
# looks in a row have found no gain.
LOOK_GROWTH, FLAT_LOOKS = 1.25, 2


class Length:
    def __init__(self, config: TrainConfig, history: History) -> None:
        self._config, self._history = config, history
        # When the clock of `minutes` started.
        self.started = time.monotonic()
        # What the evaluations that are still to come will take.
        self.reserved_seconds = 0.0
        self._first_step = history.timesteps
        self._looked_at = history.timesteps
        self._flat_looks = 0

    @property
    def is_open(self) -> bool:
        """Whether the run decides its own length."""
        return self._config.total_timesteps == "auto" and self._config.minutes is None

    @property
    def seconds_used(self) -> float:
        return self._history.budget_seconds + time.monotonic() - self.started

    def progress(self) -> float:
        """From 0 to 1. The schedules follow it."""
        config, first = self._config, self._history.first_timestep
        done = self._history.timesteps - first
        if self.is_open:
            return done / (done + HALFWAY_STEPS)
        shares = []
        if isinstance(config.total_timesteps, int):
            shares.append(done / max(config.total_timesteps - first, 1))
        if config.minutes is not None:
            shares.append(
                self.seconds_used / max(60 * config.minutes - self.reserved_seconds, 1e-3)
            )
        return min(max(shares), 1.0)

    def is_spent(self) -> bool:
        total, timesteps = self._config.total_timesteps, self._history.timesteps
        if not self.is_open:
            return (isinstance(total, int) and timesteps >= total) or self.progress() >= 1
        if timesteps >= self._look_after(self._looked_at):
            self._looked_at = timesteps
            self._flat_looks = 0 if self._may_gain() else self._flat_looks + 1
        return self._flat_looks >= FLAT_LOOKS or timesteps - self._first_step >= AUTO_STEP_CAP

    def expected_steps(self) -> float:
        """The run's whole length, as far as that can be told now."""
        history = self._history
        if self.is_open:
            return max(history.timesteps, history.first_timestep + FEWEST_STEPS)
        if self._config.minutes is None:
            return int(self._config.total_timesteps)
        steps_per_second = (history.timesteps - self._first_step) / (
            time.monotonic() - self.started
        )
        seconds_left = max(60 * self._config.minutes - self.seconds_used, 0)
        return history.timesteps + steps_per_second * seconds_left

    def is_still_improving(self) -> bool:
        if ratings := self._history.ratings.values():
            return any(trend.is_rising(list(own.values())) for own in ratings)
        return any(map(trend.is_improving, self._history.trends.values()))

    def _may_gain(self) -> bool:
        history = self._history
        has_learned = any(map(trend.has_improved, history.trends.values()))
        patience = CURIOUS_PATIENCE if self._config.curiosity else FEWEST_FRUITLESS_STEPS
        is_early = history.timesteps - history.first_timestep < patience
        # In a contest both sides improve, and the scores stay as they are.
        shows_nothing = not has_learned or history.is_contest or len(history.trends) > 1
        has_lessons_left = len(history.lesson_starts) + 1 < len(self._config.curriculum)
        is_imitating = bool(self._config.demos) and self.progress() < IMITATION_FRACTION
        is_unsettled = has_lessons_left or is_imitating or (is_early and shows_nothing)
        is_too_noisy = any(map(trend.could_be_improving, history.trends.values()))
        return is_unsettled or is_too_noisy or self.is_still_improving()

    def _look_after(self, timesteps: int) -> int:
        first = self._history.first_timestep
        return first + max(round(LOOK_GROWTH * (timesteps - first)), FEWEST_STEPS)
