"""The one loop that plays games, for training, evaluation and inspection."""

from collections.abc import Iterable, Mapping

import numpy as np

from gdqn.bridge.decisions import REST, Decisions, Games
from gdqn.bridge.episodes import Episodes
from gdqn.dqn.actor import Actor


class Rollout:
    """Resets the games, then plays them in rounds.

    In a round each game is answered once, as soon as it is ready, and plays on while the others
    are answered. The result lists the games in a fixed order, so timing changes nothing in it.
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

    def play_round(self, work: Iterable[object] = ()) -> dict[str, Decisions]:
        """`work` is carried out meanwhile, with a look at the games after each piece of it."""
        self._replies: list[dict[str, Decisions]] = [{} for _ in self._games.sources]
        self._waiting = list(range(len(self._replies)))
        self._answer_ready_games(block=False)
        for _ in work:
            self._answer_ready_games(block=False)
        while self._waiting:
            self._answer_ready_games(block=True)
        joined = {}
        for name, episodes in self.episodes.items():
            joined[name] = Decisions.join([reply[name] for reply in self._replies])
            self.transitions[name] = episodes.advance(joined[name])
        return joined

    def _answer_ready_games(self, block: bool) -> None:
        if not self._waiting:
            return
        for index in list(self._games.ready(self._waiting, block)):
            self._waiting.remove(index)
            source = self._games.sources[index]
            self._replies[index] = reply = source.receive()
            source.send({name: self._choose(name, decisions) for name, decisions in reply.items()})

    def _choose(self, name: str, decisions: Decisions) -> np.ndarray:
        self._actors[name].act(decisions)
        if name not in self.resting:
            return np.asarray(decisions.choices)
        rests = np.isin(decisions.agents, self.resting[name])
        return np.where(rests[:, None], REST, decisions.choices)
