"""When to update, counted in transitions so that the number of agents changes nothing."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from gdqn.dqn.config import LearnerConfig

# The bounds of `train_freq: auto`, as times that each transition is replayed on average.
MIN_REPLAY_RATIO = 4
MAX_REPLAY_RATIO = 32
# `train_freq: auto` settles once it has timed this many updates.
TIMED_UPDATES = 20


@dataclass
class Clock:
    """The transition counts at the last update, and the settled `train_freq: auto`."""

    trained_at: int = 0
    target_at: int = 0
    measured_freq: int | None = None


class Pace:
    def __init__(self, config: LearnerConfig) -> None:
        self._config = config
        self.clock = Clock()
        self.skip_to(0)
        self._first_seen: tuple[int, float] | None = None
        self._transition_seconds = 0.0
        self._update_seconds: list[float] = []

    @property
    def train_freq(self) -> int:
        config = self._config
        if isinstance(config.train_freq, int):
            return config.train_freq
        return self.clock.measured_freq or self._freq_for(MIN_REPLAY_RATIO)

    def skip_to(self, timesteps: int) -> None:
        self.clock.trained_at = self.clock.target_at = max(timesteps, self._config.learning_starts)

    def due(self, timesteps: int) -> Iterator[int]:
        """Yields once per update that is due: how many target updates come before it."""
        clock, interval = self.clock, self._config.target_update_interval
        measuring = self._config.train_freq == "auto" and clock.measured_freq is None
        if measuring and not self._update_seconds:
            self._time_game(timesteps)
        while clock.trained_at + self.train_freq <= timesteps:
            clock.trained_at += self.train_freq
            target_updates = (clock.trained_at - clock.target_at) // interval
            clock.target_at += target_updates * interval
            started = time.perf_counter()
            yield target_updates
            if measuring and clock.measured_freq is None:
                self._time_update(time.perf_counter() - started)

    def _time_game(self, timesteps: int) -> None:
        """Before the first update, all the time goes to the game."""
        now = time.perf_counter()
        self._first_seen = self._first_seen or (timesteps, now)
        seen, since = self._first_seen
        self._transition_seconds = (now - since) / max(timesteps - seen, 1)

    def _time_update(self, seconds: float) -> None:
        """Learning gets about as much time as the game takes, so a slow game is replayed more."""
        self._update_seconds.append(seconds)
        if len(self._update_seconds) == TIMED_UPDATES:
            balanced = round(min(self._update_seconds) / max(self._transition_seconds, 1e-9))
            fewest, most = self._freq_for(MAX_REPLAY_RATIO), self._freq_for(MIN_REPLAY_RATIO)
            self.clock.measured_freq = min(max(balanced, fewest), most)

    def _freq_for(self, replay_ratio: int) -> int:
        return max(self._config.batch_size * self._config.gradient_steps // replay_ratio, 1)
