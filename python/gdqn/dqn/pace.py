"""When to update, counted in transitions: neither the number of agents nor the clock matters."""

from collections.abc import Iterator

from gdqn.dqn.config import LearnerConfig


class Pace:
    def __init__(self, config: LearnerConfig) -> None:
        self._config = config
        self.skip_to(0)

    def skip_to(self, timesteps: int) -> None:
        # The transition counts at the last update, and at the last move of the target network.
        self.trained_at = self.target_at = max(timesteps, self._config.learning_starts)

    def due(self, timesteps: int) -> Iterator[int]:
        """Yields once per round of updates that is due: how many target updates come before it."""
        train_freq, interval = self._config.update_interval, self._config.target_update_interval
        while self.trained_at + train_freq <= timesteps:
            self.trained_at += train_freq
            target_updates = (self.trained_at - self.target_at) // interval
            self.target_at += target_updates * interval
            yield target_updates
