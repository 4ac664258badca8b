"""The one loop that plays games, for training, evaluation and inspection."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from gdqn.bridge.decisions import REST, Decisions, Games
from gdqn.bridge.episodes import Episodes
from gdqn.dqn.actor import Actor


class Rollout:
    """Resets the games, then plays them in rounds.

    A round is one step of each game. A game is answered as soon as it is ready, and may be rounds
    ahead of another. The results list the games in a fixed order, so timing changes nothing.
    """

    def __init__(self, games: Games, actors: Mapping[str, Actor], seed: int | None = None) -> None:
        self._games, self._actors = games, actors
        self.episodes = {name: Episodes(games.max_episode_steps) for name in actors}
        # How many decisions the last round has completed, by behaviour.
        self.transitions = dict.fromkeys(actors, 0)
        # By behaviour, the agents from which nothing more is needed.
        self.resting: dict[str, np.ndarray] = {}
        for actor in actors.values():
            actor.reset()
        for source in games.sources:
            source.start_reset(seed)

    def play_round(self) -> dict[str, Decisions]:
        return next(self.play_rounds(1))

    def play_rounds(
        self, count: int, work: Iterable[object] = ()
    ) -> Iterator[dict[str, Decisions]]:
        """`work` is carried out meanwhile, with a look at the games after each piece of it."""
        replies: list[list[dict[str, Decisions]]] = [[] for _ in self._games.sources]
        self._answer_ready_games(replies, count, block=False)
        for _ in work:
            self._answer_ready_games(replies, count, block=False)
        while min(map(len, replies)) < count:
            self._answer_ready_games(replies, count, block=True)
        for parts in zip(*replies, strict=True):
            joined = {name: Decisions.join([part[name] for part in parts]) for name in self._actors}
            for name, episodes in self.episodes.items():
                self.transitions[name] = episodes.advance(joined[name])
            yield joined

    def _answer_ready_games(
        self, replies: list[list[dict[str, Decisions]]], count: int, block: bool
    ) -> None:
        waiting = [index for index, own in enumerate(replies) if len(own) < count]
        for index in self._games.ready(waiting, block) if waiting else ():
            source = self._games.sources[index]
            reply = source.receive()
            source.send({name: self._choose(name, decisions) for name, decisions in reply.items()})
            replies[index].append(reply)

    def _choose(self, name: str, decisions: Decisions) -> np.ndarray:
        self._actors[name].act(decisions)
        if name not in self.resting:
            return np.asarray(decisions.choices)
        rests = np.isin(decisions.agents, self.resting[name])
        return np.where(rests[:, None], REST, decisions.choices)
