"""Playing a game at random, and storing what happens."""

import time
from collections import Counter

import numpy as np
from gymnasium import spaces

from gdqn.bridge.fleet import Fleet
from gdqn.bridge.spaces import observation_space
from gdqn.check.examine import plays_of, unsettled
from gdqn.check.play import Play
from gdqn.dqn.baselines import at_random
from gdqn.dqn.replay import Replay
from gdqn.dqn.rollout import Rollout
from gdqn.scoring.score import outcome_of

# What is stored of each behaviour is at most this many steps, and this many observed values.
MOST_STEPS, MOST_VALUES = 400_000, 50_000_000
ROUNDS_AT_ONCE = 4
# While a check needs more play, it gets up to this many times as long.
PATIENCE = 4


class RandomPlay:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self.steps, self.seconds = 0, 0.0
        self.outcomes: dict[str, Counter[str]] = {name: Counter() for name in fleet.layouts}
        self._replays = {name: self._new_replay(name) for name in fleet.layouts}
        seed, layouts = fleet.options.seed, fleet.layouts.items()
        actors = {name: at_random(layout, [seed, n]) for n, (name, layout) in enumerate(layouts)}
        self._rollout = Rollout(fleet, actors, seed)

    @property
    def plays(self) -> dict[str, Play]:
        return plays_of(self._fleet, self._replays)

    def play_for(self, seconds: float) -> None:
        for period in range(1, PATIENCE + 1):
            while self.seconds < period * seconds and self.steps < period * MOST_STEPS / PATIENCE:
                self._play_rounds()
            if not unsettled(self.plays):
                return

    def play_steps(self, steps: int) -> None:
        while self.steps < steps:
            self._play_rounds()

    def _play_rounds(self) -> None:
        started = time.monotonic()
        for reply in self._rollout.play_rounds(ROUNDS_AT_ONCE):
            for name, decisions in reply.items():
                self._replays[name].add(decisions)
                self.outcomes[name].update(
                    outcome_of(x.info) for x in decisions.endings if x.counts
                )
                self.steps += self._rollout.transitions[name]
        self.seconds += time.monotonic() - started

    def _new_replay(self, name: str) -> Replay:
        layout = self._fleet.layouts[name]
        space = observation_space(layout)
        capacity = int(np.clip(MOST_VALUES // spaces.flatdim(space), 1, MOST_STEPS))
        capacity = max(capacity, 4 * self._fleet.agent_counts[name])
        return Replay(capacity, space, layout.branch_sizes, 1.0, has_masks=layout.has_mask)
