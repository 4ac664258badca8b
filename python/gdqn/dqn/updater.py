"""Updating one learner from stored steps, and fitting its scales to them."""

from collections.abc import Iterator

import numpy as np
import torch

from gdqn.bridge.spaces import flat_part, joined
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.imitation import DEMO_SHARE, Imitation
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.replay import Replay
from gdqn.dqn.sampler import Bonus, Sampler
from gdqn.dqn.scaling import Scaling
from gdqn.dqn.value_scale import ValueScale

# The sample from which inputs are scaled has at most this many rows, and this many values.
SAMPLE_ROWS, SAMPLE_VALUES = 4_096, 500_000


class Updater:
    def __init__(
        self,
        learner: QLearner,
        replay: Replay,
        config: LearnerConfig,
        rng: np.random.Generator,
        bonus: Bonus | None = None,
    ) -> None:
        self.learner = learner
        self._replay, self._config, self._rng = replay, config, rng
        self._sampler = Sampler(replay, learner, config, rng, bonus)
        self._imitation: Imitation | None = None
        self._demo_sampler = self._sampler

    def imitate(self, imitation: Imitation | None) -> None:
        """From now on, part of each batch is demonstrated; with None, no longer."""
        self._imitation = imitation
        if imitation:
            self._demo_sampler = Sampler(imitation.replay, self.learner, self._config, self._rng)

    def update(self, batch_size: int) -> Iterator[None]:
        """One update. It yields between pieces of work."""
        own = yield from self._sampler.draw(batch_size)
        if self._imitation is None:
            if own:
                self.learner.fit(*own)
            return
        demo_size = max(round(DEMO_SHARE * batch_size), 1) if own else batch_size
        if self._imitation.rows is None:
            shown = yield from self._demo_sampler.draw(demo_size)
        else:
            shown = self._demo_sampler.without_targets(self._imitation.rows, demo_size)
        if shown is None:
            return
        samples = [own, shown] if own else [shown]
        has_target = samples if self._imitation.has_rewards else samples[:-1]
        self.learner.fit(
            joined([sample.observations for sample in samples]),
            np.concatenate([sample.choices for sample in samples]),
            torch.cat([shown.targets[:0], *(sample.targets for sample in has_target)]),
            self._imitation.loss_on_last(len(shown.choices)),
        )

    def fit_scales(self) -> None:
        """Fits all that depends on the game's own numbers to what is stored now."""
        self._sampler.forget()
        self._demo_sampler.forget()
        replays = [self._replay, self._imitation.replay] if self._imitation else [self._replay]
        if self._config.normalize_rewards:
            lacks_rewards = self._imitation and not self._imitation.has_rewards
            self._fit_values(replays[:1] if lacks_rewards else replays)
        if self.learner.scaling:
            self._fit_inputs(replays)
        self.learner.finish_fit()

    def _fit_values(self, replays: list[Replay]) -> None:
        stored = [(replay.steps, replay.complete_rows()) for replay in replays]
        rewards = np.concatenate([steps.rewards[rows] for steps, rows in stored])
        discounts = np.concatenate([steps.discounts[rows] for steps, rows in stored])
        if len(rewards):
            self.learner.fit_values(ValueScale.fitted(rewards, discounts))

    def _fit_inputs(self, replays: list[Replay]) -> None:
        """Every frame of a history gets the same scaling."""
        stored = [_stored_frames(replay) for replay in replays if replay.count]
        sample = np.concatenate([self._sample_of(frames) for frames in stored])
        lowest = np.min([frames.min(axis=0) for frames in stored], axis=0)
        highest = np.max([frames.max(axis=0) for frames in stored], axis=0)
        scaling = Scaling.fitted(sample, lowest, highest)
        assert self.learner.scaling
        n_frames = len(self.learner.scaling.low) // len(lowest)
        self.learner.fit_inputs(Scaling(*(x.repeat(n_frames) for x in vars(scaling).values())))

    def _sample_of(self, frames: np.ndarray) -> np.ndarray:
        size = min(SAMPLE_ROWS, max(SAMPLE_VALUES // frames.shape[1], 256))
        return frames if len(frames) <= size else frames[self._rng.integers(len(frames), size=size)]


def _stored_frames(replay: Replay) -> np.ndarray:
    frames = flat_part(replay.steps.frames)
    assert frames is not None
    return frames[: replay.count]
