"""A game's behaviours learning side by side: each has a trainee, and one rollout feeds them."""

import itertools
from collections.abc import Callable, Iterator

from gdqn import interrupts
from gdqn.bridge.decisions import Decisions, Games
from gdqn.bridge.fleet import Fleet
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.metadata import metadata_of
from gdqn.dqn.rollout import Rollout
from gdqn.dqn.trainees import Trainees

# The acting network is fixed for this many rounds, within which no game waits for another.
ROUNDS_AT_ONCE = 4


class Practice(Trainees):
    def __init__(self, config: TrainConfig, fleet: Fleet, games: Games | None = None) -> None:
        """`games` are played in place of the fleet's own."""
        self.games: Games = games or fleet
        # A model is scored on the last lesson, and so belongs to that game.
        conditions = fleet.conditions(config.curriculum[-1].parameters) if config.curriculum else {}
        metadata = {
            name: metadata_of(fleet, name, layout).model_copy(update=conditions)
            for name, layout in fleet.layouts.items()
        }
        super().__init__(config, metadata, self.games.agent_counts)

    def rounds(self, seed: int, progress: Callable[[], float]) -> Iterator[dict[str, Decisions]]:
        """Resets the games, then acts and learns. `progress` drives the schedules, from 0 to 1."""
        trainees = self.trainees
        for trainee in trainees.values():
            trainee.replay.cut()
        self.rollout = Rollout(self.games, {name: x.explorer for name, x in trainees.items()}, seed)
        while True:
            done = progress()
            for trainee in trainees.values():
                trainee.start_rounds(ROUNDS_AT_ONCE, done)
            updates = itertools.chain.from_iterable(x.updates() for x in trainees.values())
            for reply in self.rollout.play_rounds(ROUNDS_AT_ONCE, updates):
                with interrupts.held():
                    for name, trainee in trainees.items():
                        trainee.store(reply[name], self.rollout.transitions[name])
                yield reply
