"""Looking at a game at each decision, while it still waits for the action."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.game import Game
from gdqn.bridge.numbering import Numbered
from gdqn.bridge.spaces import Observations, take


@dataclass(frozen=True, eq=False)
class Moment:
    """One agent's decision."""

    game: Game
    behavior: str
    # The agent's number over all games, and within its own.
    agent: int
    seat: int
    # How many episodes it had finished before, and how many decisions it has made in this one.
    episode: int
    step: int
    decisions: Decisions
    row: int

    @property
    def inputs(self) -> Observations:
        return take(self.decisions.observations, self.row)

    @property
    def inputs_as_batch(self) -> Observations:
        return take(self.decisions.observations, [self.row])

    @property
    def is_turn_based(self) -> bool:
        return self.game.profile.action_repeat == 0

    @property
    def choices(self) -> np.ndarray:
        return np.asarray(self.decisions.choices[self.row])


# Takes a behaviour's decisions in one game, and each (agent, episode) that ended before them.
Look = Callable[[list[Moment], list[tuple[int, int]]], None]


class Watched:
    """A fleet whose games are shown to `look` after the actors have chosen, and before they act."""

    def __init__(self, fleet: Fleet, behaviors: Sequence[str], look: Look) -> None:
        self._fleet = fleet
        self.agent_counts, self.can_rest = fleet.agent_counts, fleet.can_rest
        self.max_episode_steps = fleet.max_episode_steps
        self.sources = [
            _WatchedGame(game, source, behaviors, look, fleet.max_episode_steps)
            for game, source in zip(fleet.games, fleet.sources, strict=True)
        ]

    def ready(self, waiting: list[int], block: bool) -> list[int]:
        return self._fleet.ready(waiting, block)


class _WatchedGame:
    def __init__(
        self, game: Game, source: Numbered, behaviors: Sequence[str], look: Look, limit: int | None
    ) -> None:
        self._game, self._source, self._behaviors = game, source, behaviors
        self._look, self._limit = look, limit
        # By behaviour and agent.
        self._episodes: Counter[tuple[str, int]] = Counter()
        self._steps: Counter[tuple[str, int]] = Counter()

    def start_reset(self, seed: int | None) -> None:
        self._episodes.clear()
        self._steps.clear()
        self._source.start_reset(seed)

    def receive(self) -> dict[str, Decisions]:
        self._reply = self._source.receive()
        return self._reply

    def send(self, choices: dict[str, np.ndarray]) -> None:
        for name in self._behaviors:
            self._show(name, self._reply[name])
        self._source.send(choices)

    def _show(self, name: str, decisions: Decisions) -> None:
        ended = [self._end(name, ending.agent) for ending in decisions.endings]
        moments = []
        seats = self._source.own_numbers(name, decisions.agents).tolist()
        for row, (agent, seat) in enumerate(zip(decisions.agents.tolist(), seats, strict=True)):
            if self._steps[name, agent] == self._limit:
                ended.append(self._end(name, agent))
            when = self._episodes[name, agent], self._steps[name, agent]
            moments.append(Moment(self._game, name, agent, seat, *when, decisions, row))
            self._steps[name, agent] += 1
        self._look(moments, ended)

    def _end(self, name: str, agent: int) -> tuple[int, int]:
        finished = self._episodes[name, agent]
        self._episodes[name, agent] += 1
        self._steps[name, agent] = 0
        return agent, finished
