"""One behaviour in training: it explores, remembers, and hands its learner batches."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from gdqn.bridge.decisions import Decisions, grown
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import flat_part
from gdqn.dqn.actor import Actor
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.heads import Heads
from gdqn.dqn.pace import Pace
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.replay import Replay
from gdqn.dqn.scaling import Scaling
from gdqn.dqn.time_limit import find_time_limit
from gdqn.dqn.tracer import Tracer
from gdqn.dqn.value_scale import ValueScale

# The stored steps are reviewed each time that they have grown by this share, within these bounds.
REVIEW_GROWTH, REVIEW_STEPS = 0.125, (100, 20_000)
# The sample from which inputs are scaled has at most this many rows, and this many values.
SAMPLE_ROWS, SAMPLE_VALUES = 4_096, 500_000


class Trainee:
    def __init__(
        self,
        space: spaces.Space,
        heads: Heads,
        n_agents: int,
        config: LearnerConfig,
        seed: int,
        layout: Layout | None = None,
    ) -> None:
        """`layout` says whether there are masks, and a history."""
        self.config = config
        has_axis_heads = len(heads.sizes) == len(heads.branch_sizes)
        axes = layout.axis_choices if layout and has_axis_heads else []
        self.learner = QLearner(space, heads, config, axes)
        history, has_masks = (layout.history, layout.has_mask) if layout else (0, False)
        capacity = max(config.buffer_size, (config.n_steps + history + 2) * max(n_agents, 1))
        self.replay = Replay(
            capacity, space, heads.branch_sizes, config.gamma, config.n_steps, history, has_masks
        )
        self.explorer = Actor(heads, self._exploring_values, layout)
        self.pace = Pace(config)
        self.timesteps = 0
        self.epsilon = config.exploration_initial_eps
        self._rng = np.random.default_rng(seed)
        self._tracer: Tracer | None = None
        if config.td_lambda is not None:
            self._tracer = Tracer(
                self.replay, self.learner, self._rng, config.td_lambda, config.n_steps
            )
        self._n_agents = max(n_agents, 1)
        # How far epsilon has come along its schedule, from 0 to 1.
        self._explored = 0.0
        self._progress: float | None = None
        # False while no step has been worth more than any other, so there is nothing to exploit.
        self._has_found_reward = not config.normalize_rewards
        self._has_refined = False
        self._review_at = 0

    @property
    def time_limit(self) -> int | None:
        """The length from which an ending counts as one, if one has been recognised."""
        return self.replay.time_limit.length if self.replay.time_limit else None

    def start_rounds(self, count: int, progress: float) -> None:
        """Fixes how the agents act in these rounds. `progress` runs from 0 to 1 over the run."""
        self._follow_schedules(progress)
        is_learning = self.timesteps >= self.pace.trained_at
        if is_learning and self.timesteps >= self._review_at and self.replay.count:
            self._review()
        self.learner.start_acting()
        self._has_policy = self.learner.has_learned
        # Drawn for all agents now, so that it does not matter which game answers first.
        n_outputs = sum(self.learner.heads.sizes)
        self._noise = self._rng.random((count, self._n_agents, 1 + n_outputs), np.float32)
        if self.learner.is_coarse:
            self._noise[:, :, 1:][:, :, self.learner.fine_steps.outputs] = -1
        self._noise_used = np.zeros(self._n_agents, np.int64)

    def updates(self) -> Iterator[None]:
        """Makes the updates that the transitions so far have earned, in short pieces."""
        config = self.config
        for target_updates in self.pace.due(self.timesteps):
            if target_updates:
                self.learner.move_target(1 - (1 - config.tau) ** target_updates)
            for _ in range(config.gradient_steps):
                yield from self._update(config.batch_size)

    def update(self, batch_size: int) -> None:
        for _ in self._update(batch_size):
            pass

    def store(self, decisions: Decisions, transitions: int) -> None:
        self.replay.add(decisions)
        self.timesteps += transitions
        self._n_agents = max(self._n_agents, int(decisions.agents.max(initial=0)) + 1)

    def start_again(self) -> None:
        """Explores afresh, with the weights kept."""
        self._explored, self._progress = 0.0, None
        self.pace.skip_to(self.timesteps)
        self.review_soon()

    def review_soon(self) -> None:
        """Fits the scales again before the next update."""
        self._review_at = 0

    def forget_game(self) -> None:
        """For a game that has changed, so that the old one's transitions teach nothing more."""
        self.replay.clear()
        self.start_again()
        self.pace.skip_to(self.timesteps + self.config.learning_starts)

    def state(self) -> dict[str, Any]:
        return {
            "learner": self.learner.state(),
            "replay": self.replay.state(),
            "gamma": self.config.gamma,
            "rng": self._rng.bit_generator.state,
            "pace": [self.pace.trained_at, self.pace.target_at],
            "explored": self._explored,
            "has_refined": self._has_refined,
            "timesteps": self.timesteps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.learner.restore(state["learner"])
        self.replay.restore(state["replay"])
        self._rng.bit_generator.state = state["rng"]
        self.pace.trained_at, self.pace.target_at = state["pace"]
        self._explored, self.timesteps = state["explored"], state["timesteps"]
        self._has_refined = state["has_refined"]

    def _update(self, batch_size: int) -> Iterator[None]:
        if not self._review_at and self.replay.count:
            self._review()
        if self._tracer:
            yield from self._tracer.update(batch_size)
        elif batch := self.replay.sample(self._rng, batch_size):
            self.learner.update(batch)
        yield

    def _exploring_values(self, decisions: Decisions) -> np.ndarray:
        """Epsilon-greedy, with a coin for each agent. SB3 tosses one coin for all of them."""
        agents, (rounds, known_agents, _) = decisions.agents, self._noise.shape
        self._noise_used = grown(self._noise_used, agents.max() + 1)
        noise = self._noise[self._noise_used[agents] % rounds, agents % known_agents]
        self._noise_used[agents] += 1
        coins, random_values = noise[:, 0], noise[:, 1:]
        decisions.explored = (coins < self.epsilon) | (not self._has_policy)
        if not self._has_policy:
            return random_values
        q_values = self.learner.values(decisions.observations)
        return np.where(decisions.explored[:, None], random_values, q_values)

    def _follow_schedules(self, progress: float) -> None:
        config = self.config
        # Epsilon follows only the gains in progress, so it does not rise again on a resume.
        gain = max(progress - self._progress, 0) if self._progress is not None else 0
        self._progress = progress
        # Once the fine steps are in use, a longer budget does not take them away again.
        self._has_refined = self._has_refined or progress >= config.coarse_fraction
        self.learner.is_coarse = not self._has_refined
        if not config.exploration_fraction:
            self._explored = 1.0
        elif self._has_found_reward:
            self._explored = min(self._explored + gain / config.exploration_fraction, 1.0)
        first, last = config.exploration_initial_eps, config.exploration_final_eps
        self.epsilon = first + (last - first) * self._explored
        first = config.learning_rate
        last = first if config.final_learning_rate is None else config.final_learning_rate
        self.learner.optimizer.learning_rate = first + (last - first) * progress

    def _review(self) -> None:
        """Fits all that depends on the game's own numbers to what is stored now."""
        config, replay = self.config, self.replay
        rows = replay.complete_rows()
        if not len(rows):
            return
        if self._tracer:
            self._tracer.forget()
        if config.detect_time_limit:
            replay.set_time_limit(find_time_limit(replay))
        if config.normalize_rewards:
            rewards, discounts = replay.steps.rewards[rows], replay.steps.discounts[rows]
            value_scale = ValueScale.fitted(rewards, discounts)
            self.learner.fit_values(value_scale)
            self._has_found_reward = value_scale.is_known
        if self.learner.scaling:
            self.learner.fit_inputs(self._fitted_scaling(len(self.learner.scaling.low)))
        self.learner.finish_fit()
        self._review_at = self.timesteps + int(np.clip(REVIEW_GROWTH * replay.count, *REVIEW_STEPS))

    def _fitted_scaling(self, width: int) -> Scaling:
        """Every frame of a history gets the same scaling."""
        frames = flat_part(self.replay.steps.frames)
        assert frames is not None
        stored = frames[: self.replay.count]
        size = min(SAMPLE_ROWS, max(SAMPLE_VALUES // stored.shape[1], 256))
        sample = (
            stored if len(stored) <= size else stored[self._rng.integers(len(stored), size=size)]
        )
        scaling = Scaling.fitted(sample, stored.min(axis=0), stored.max(axis=0))
        return Scaling(*(part.repeat(width // len(part)) for part in vars(scaling).values()))
