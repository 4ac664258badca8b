"""Actors for matches: several that share a behaviour's agents, and one with a random opening."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np

from gdqn.bridge.decisions import Decisions, grown
from gdqn.bridge.spaces import take
from gdqn.dqn.actor import Actor
from gdqn.dqn.baselines import noise_by_agent


class Lineup(Actor):
    """Each actor sees only its own agents, so they may differ in their networks and histories."""

    def __init__(self, actors: Sequence[Actor], side_of: Callable[[np.ndarray], np.ndarray]):
        """`side_of` gives the index of each agent's actor."""
        self._actors, self._side_of = actors, side_of
        super().__init__(actors[0].heads, actors[0].values)

    def reset(self) -> None:
        for actor in self._actors:
            actor.reset()

    def act(self, decisions: Decisions) -> None:
        sides = self._side_of(decisions.agents)
        choices = np.zeros((len(sides), len(self.heads.branch_sizes)), np.int64)
        for side, actor in enumerate(self._actors):
            rows = sides == side
            own = Decisions(
                decisions.agents[rows],
                take(decisions.observations, rows),
                decisions.rewards[rows],
                None if decisions.masks is None else decisions.masks[rows],
                [dataclasses.replace(ending) for ending in decisions.endings],
            )
            actor.act(own)
            choices[rows] = own.choices
        decisions.choices = choices


class RandomOpening(Actor):
    """Two greedy players of a game without chance would play the same episode every time."""

    def __init__(self, actor: Actor, length: int, seed: list[int]) -> None:
        """Each agent's first `length` decisions of an episode are random."""
        self._actor, self._length, self._seed = actor, length, seed
        super().__init__(actor.heads, self._values, actor.layout)

    def reset(self) -> None:
        super().reset()
        self._noise = noise_by_agent(sum(self.heads.sizes), self._seed)
        self._decisions_made = np.zeros(0, np.int64)

    def act(self, decisions: Decisions) -> None:
        ended = [ending.agent for ending in decisions.endings]
        highest = max([decisions.agents.max(initial=0), *ended])
        self._decisions_made = grown(self._decisions_made, highest + 1)
        self._decisions_made[ended] = 0
        super().act(decisions)
        self._decisions_made[decisions.agents] += 1

    def _values(self, decisions: Decisions) -> np.ndarray:
        values = self._actor.values(decisions).copy()
        is_opening = self._decisions_made[decisions.agents] < self._length
        if is_opening.any():
            values[is_opening] = self._noise(decisions.agents[is_opening])
        return values
