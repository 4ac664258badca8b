"""Updates towards lambda-returns, which are worked out for several batches at a time."""

from collections.abc import Iterator

import numpy as np
import torch

from gdqn.bridge.spaces import Observations, take
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.replay import Batch, Replay
from gdqn.dqn.traces import Traces, lambda_returns, sample_traces

# Steps of one run are alike, so the runs of this many batches are shuffled together.
BATCHES_AT_ONCE = 8


class Tracer:
    def __init__(
        self,
        replay: Replay,
        learner: QLearner,
        rng: np.random.Generator,
        td_lambda: float,
        length: int,
    ) -> None:
        """`length` is the most steps that a return looks ahead."""
        self._replay, self._learner, self._rng = replay, learner, rng
        self._td_lambda, self._length = td_lambda, length
        # The observations, choices and targets of each batch that is still to be used.
        self._batches: list[tuple[Observations, np.ndarray, torch.Tensor]] = []

    def forget(self) -> None:
        """Call it when the targets' units may have changed."""
        self._batches.clear()

    def update(self, batch_size: int) -> Iterator[None]:
        """One update. It yields between pieces of work, so that no game waits for long."""
        if not self._batches:
            size = BATCHES_AT_ONCE * batch_size
            if traces := sample_traces(self._replay, self._rng, size, self._length):
                yield from self._prepare(traces)
        if self._batches:
            self._learner.fit(*self._batches.pop())

    def _prepare(self, traces: Traces) -> Iterator[None]:
        learner, steps = self._learner, traces.steps
        count = len(steps.returns)
        piece, found = -(-count // BATCHES_AT_ONCE), []
        for start in range(0, count, piece):
            rows = slice(start, start + piece)
            part = Batch(*(None if column is None else take(column, rows) for column in steps))
            found.append(torch.stack(learner.td_targets(part)))
            yield
        td_targets, next_values = torch.cat(found, dim=1).cpu().numpy()
        weights = self._td_lambda * steps.discounts
        returns = lambda_returns(td_targets, next_values, weights, traces.go_on)
        for shuffled in np.array_split(self._rng.permutation(count), min(BATCHES_AT_ONCE, count)):
            targets = torch.as_tensor(returns[shuffled], device=learner.device)
            self._batches.append(
                (take(steps.observations, shuffled), steps.choices[shuffled], targets)
            )
