"""Drawing stored steps, with the targets that their Q-values are moved towards."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np
import torch

from gdqn.bridge.spaces import Observations, take
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.replay import Batch, Replay
from gdqn.dqn.traces import Traces, lambda_returns, sample_traces

# Steps of one run are alike, so the runs of this many batches are shuffled together.
BATCHES_AT_ONCE = 8

# A further reward for each step of a batch, in standard units.
Bonus = Callable[[Batch], torch.Tensor]


class Sample(NamedTuple):
    observations: Observations
    choices: np.ndarray
    targets: torch.Tensor


class Sampler:
    def __init__(
        self,
        replay: Replay,
        learner: QLearner,
        config: LearnerConfig,
        rng: np.random.Generator,
        bonus: Bonus | None = None,
    ) -> None:
        self._replay, self._learner, self._config = replay, learner, config
        self._rng, self._bonus = rng, bonus
        # Lambda-returns are worked out for several batches at a time. These are still to be used.
        self._ready: list[Sample] = []

    def forget(self) -> None:
        """Call it when the targets' units may have changed."""
        self._ready.clear()

    def draw(self, size: int) -> Generator[None, None, Sample | None]:
        """It yields between pieces of work, so that no game waits for long.

        The result is None while no decision has a result.
        """
        td_lambda = self._config.td_lambda
        if td_lambda is None:
            batch = self._replay.sample(self._rng, size)
            return batch and Sample(batch.observations, batch.choices, self._targets(batch)[0])
        if not self._ready:
            length = self._config.n_steps
            if traces := sample_traces(self._replay, self._rng, BATCHES_AT_ONCE * size, length):
                yield from self._prepare(traces, td_lambda)
        return self._ready.pop() if self._ready else None

    def without_targets(self, rows: np.ndarray, size: int) -> Sample:
        """Draws among these rows."""
        drawn, replay = self._rng.choice(rows, size), self._replay
        choices = replay.steps.choices[drawn].astype(np.int64)
        return Sample(replay.inputs(drawn), choices, torch.zeros(0, device=self._learner.device))

    def _targets(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """With the values of the next states behind them."""
        td_targets, next_values = self._learner.td_targets(batch)
        return td_targets + self._bonus(batch) if self._bonus else td_targets, next_values

    def _prepare(self, traces: Traces, td_lambda: float) -> Generator[None]:
        steps = traces.steps
        count = len(steps.returns)
        piece, found = -(-count // BATCHES_AT_ONCE), []
        for start in range(0, count, piece):
            rows = slice(start, start + piece)
            part = Batch(*(None if column is None else take(column, rows) for column in steps))
            found.append(torch.stack(self._targets(part)))
            yield
        td_targets, next_values = torch.cat(found, dim=1).cpu().numpy()
        returns = lambda_returns(td_targets, next_values, td_lambda * steps.discounts, traces.go_on)
        for shuffled in np.array_split(self._rng.permutation(count), min(BATCHES_AT_ONCE, count)):
            targets = torch.as_tensor(returns[shuffled], device=self._learner.device)
            observations = take(steps.observations, shuffled)
            self._ready.append(Sample(observations, steps.choices[shuffled], targets))
