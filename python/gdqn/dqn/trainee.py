"""One behaviour in training: it explores, remembers, and has its learner updated."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from gdqn.bridge.decisions import Decisions, grown
from gdqn.bridge.layout import Layout
from gdqn.dqn import curiosity
from gdqn.dqn.actor import Actor
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.heads import Heads
from gdqn.dqn.highlights import highlights
from gdqn.dqn.imitation import Imitation
from gdqn.dqn.pace import Pace
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.replay import Replay
from gdqn.dqn.schedule import Schedule
from gdqn.dqn.sparring import Sparring
from gdqn.dqn.time_limit import find_time_limit
from gdqn.dqn.turns import Turns
from gdqn.dqn.updater import Updater

# The stored steps are reviewed each time that they have grown by this share, within these bounds.
REVIEW_GROWTH, REVIEW_STEPS = 0.125, (100, 20_000)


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
        self.config, self._space, self._layout = config, space, layout
        has_axis_heads = len(heads.sizes) == len(heads.branch_sizes)
        axes = layout.axis_choices if layout and has_axis_heads else []
        self.learner = QLearner(space, heads, config, axes)
        self._n_agents = max(n_agents, 1)
        rows_an_agent = config.n_steps + (layout.history if layout else 0) + 2
        self.replay = self.new_replay(max(config.buffer_size, rows_an_agent * self._n_agents))
        self.explorer = Actor(heads, self._exploring_values, layout)
        self.pace, self.schedule = Pace(config), Schedule(config)
        self.timesteps = 0
        self.rng = np.random.default_rng(seed)
        self._updaters = [Updater(self.learner, self.replay, config, self.rng)]
        self.curiosity: curiosity.Curiosity | None = None
        if config.curiosity:
            curious = QLearner(space, heads, config, axes)
            self.curiosity = curiosity.Curiosity(space, curious, self.replay, config, self.rng)
            self._updaters.append(self.curiosity.updater)
        self.imitation: Imitation | None = None
        self.sparring: Sparring | None = None
        self.turns: Turns | None = None
        self._review_at = 0

    @property
    def epsilon(self) -> float:
        return self.schedule.epsilon

    @property
    def learners(self) -> list[QLearner]:
        """Its own, and then the curious one if it has one."""
        return [updater.learner for updater in self._updaters]

    @property
    def time_limit(self) -> int | None:
        """The length from which an ending counts as one, if one has been recognised."""
        return self.replay.time_limit.length if self.replay.time_limit else None

    def new_replay(self, capacity: int) -> Replay:
        """An empty buffer for this behaviour's steps."""
        config, layout = self.config, self._layout
        history, has_masks = (layout.history, layout.has_mask) if layout else (0, False)
        sizes = self.learner.heads.branch_sizes
        return Replay(
            capacity, self._space, sizes, config.gamma, config.n_steps, history, has_masks
        )

    def imitate(self, imitation: Imitation) -> None:
        self.imitation = imitation
        for updater in self._updaters:
            updater.imitate(imitation)
        self.review_soon()

    def follow_schedule(self, progress: float) -> None:
        """`progress` runs from 0 to 1 over the run."""
        self.schedule.follow(progress, self.timesteps, self._has_found_reward)
        for learner in self.learners:
            learner.is_coarse = not self.schedule.has_refined
            learner.optimizer.learning_rate = self.schedule.learning_rate

    def start_rounds(self, count: int, progress: float) -> None:
        """Fixes how the agents act in these rounds."""
        self.follow_schedule(progress)
        if self.imitation:
            self.imitation.weight = self.schedule.imitation_weight
        if self.sparring:
            self.sparring.draw_if_due(self._n_agents)
        is_learning = self.timesteps >= self.pace.trained_at
        if is_learning and self.timesteps >= self._review_at:
            self._review()
        for learner in self.learners:
            learner.start_acting()
        self._has_policy = any(learner.has_learned for learner in self.learners)
        can_earn = self._has_found_reward and self.learner.has_learned
        self._curious_share = self.schedule.curious_share if can_earn else 1.0
        self._acting_since = self.timesteps
        # Drawn for all agents now, so that it does not matter which game answers first.
        n_outputs = sum(self.learner.heads.sizes)
        self._noise = self.rng.random((count, self._n_agents, 1 + n_outputs), np.float32)
        if self.learner.is_coarse:
            self._noise[:, :, 1:][:, :, self.learner.fine_steps.outputs] = -1
        self._noise_used = np.zeros(self._n_agents, np.int64)

    def updates(self) -> Iterator[None]:
        """Makes the updates that the transitions so far have earned, in short pieces."""
        config = self.config
        for target_updates in self.pace.due(self.timesteps):
            if target_updates:
                self._move_targets(target_updates)
            for _ in range(config.gradient_steps):
                yield from self._update(config.batch_size)

    def update(self, batch_size: int) -> None:
        for _ in self._update(batch_size):
            pass

    def update_ahead(self, count: int) -> None:
        """Updates that no transition has earned. The target network follows at its usual pace."""
        config = self.config
        target_updates = config.update_interval / config.target_update_interval
        for _ in range(count):
            self._move_targets(target_updates / config.gradient_steps)
            self.update(config.batch_size)

    def store(self, decisions: Decisions, transitions: int) -> None:
        if self.turns:
            self.replay.add(*self.turns.by_board(decisions))
        else:
            self.replay.add(decisions)
        self.timesteps += transitions
        if self.sparring:
            self.sparring.see(decisions)
        self._n_agents = max(self._n_agents, int(decisions.agents.max(initial=0)) + 1)

    def start_again(self) -> None:
        """Explores afresh, with the weights kept."""
        self.schedule.explore_again()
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
            "curiosity": self.curiosity and self.curiosity.state(),
            "replay": self.replay.state(),
            "demos": self.imitation and self.imitation.state(),
            "gamma": self.config.gamma,
            "rng": self.rng.bit_generator.state,
            "pace": [self.pace.trained_at, self.pace.target_at],
            "explored": self.schedule.explored,
            "paid_for": self.schedule.paid_for,
            "has_refined": self.schedule.has_refined,
            "timesteps": self.timesteps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.learner.restore(state["learner"])
        if self.curiosity and state.get("curiosity"):
            self.curiosity.restore(state["curiosity"])
        elif self.curiosity:
            self.curiosity.learner.restore(state["learner"])
        self.replay.restore(state["replay"])
        if demos := state.get("demos"):
            replay = self.new_replay(len(demos["replay"]["steps"]["rewards"]))
            replay.restore(demos["replay"])
            self.imitate(Imitation(replay, demos["has_rewards"]))
        self.rng.bit_generator.state = state["rng"]
        self.pace.trained_at, self.pace.target_at = state["pace"]
        self.schedule.explored, self.schedule.has_refined = state["explored"], state["has_refined"]
        # A run that was not curious until now has all of its curiosity ahead.
        self.schedule.paid_for = state.get("paid_for", 0.0) if state.get("curiosity") else 0.0
        self.timesteps = state["timesteps"]

    @property
    def _has_found_reward(self) -> bool:
        """False while no step has been worth more than any other."""
        return self.learner.value_scale.is_known or not self.config.normalize_rewards

    def _move_targets(self, times: float) -> None:
        for learner in self.learners:
            learner.move_target(1 - (1 - self.config.tau) ** times)

    def _update(self, batch_size: int) -> Iterator[None]:
        if not self._review_at:
            self._review()
        # Until the game has paid, its own network has nothing to learn but what it is shown.
        has_signal = self._has_found_reward or self.imitation is not None
        own, *curious = self._updaters
        updaters = [own] if has_signal else []
        updaters += curious if self.schedule.curious_share else []
        for updater in updaters:
            yield from updater.update(batch_size)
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
        values = np.where(decisions.explored[:, None], random_values, self._q_values(decisions))
        if self.sparring:
            self.sparring.take_over(decisions, values)
        return values

    def _q_values(self, decisions: Decisions) -> np.ndarray:
        q_values = self.learner.values(decisions.observations)
        if self.curiosity is None or not self._curious_share:
            return q_values
        is_curious = curiosity.whose_turn(decisions.agents, self._acting_since, self._curious_share)
        curious_values = self.curiosity.learner.values(decisions.observations)
        return np.where(is_curious[:, None], curious_values, q_values)

    def _imitate_highlights(self) -> None:
        """Its own network does so, for as long as some agents are curious."""
        rows, weight = highlights(self.replay, self.rng), 2 * self.schedule.curious_share
        imitation = Imitation(self.replay, has_rewards=False, weight=weight, rows=rows)
        self._updaters[0].imitate(imitation if weight and len(rows) else None)

    def _review(self) -> None:
        replay = self.replay
        if not (self.imitation or len(replay.complete_rows())):
            return
        if self.config.detect_time_limit:
            demos = [self.imitation.replay] if self.imitation else []
            limit = find_time_limit(replay if replay.count else demos[0])
            for buffer in (replay, *demos):
                buffer.set_time_limit(limit)
        if self.curiosity and not self.imitation:
            self._imitate_highlights()
        for updater in self._updaters:
            updater.fit_scales()
        self._review_at = self.timesteps + int(np.clip(REVIEW_GROWTH * replay.count, *REVIEW_STEPS))
