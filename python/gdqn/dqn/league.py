"""`self_play`: a run's snapshots, their matches, and their ratings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gdqn.dqn import baselines, elo
from gdqn.dqn.best import actors_of
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.folding import Weights
from gdqn.dqn.match import Leg, Player, Referee
from gdqn.dqn.model import Model
from gdqn.dqn.practice import Practice
from gdqn.dqn.sparring import Sparring
from gdqn.dqn.turns import Turns
from gdqn.errors import GdqnError

# A snapshot goes by the run's steps when it was taken. Random play is that of step 0.
RANDOM_PLAY = 0
# Each new snapshot plays this many earlier ones, on both sides.
OPPONENTS = 2
LEGS_A_SNAPSHOT = 2 * OPPONENTS
# The latest snapshots that training draws its opponents from.
POOL_SIZE = 10


class League:
    def __init__(self, practice: Practice, config: TrainConfig) -> None:
        self._practice = practice
        self._referee = Referee(practice.games)
        is_board_game = config.self_play == "board_game"
        if is_board_game and (len(practice.trainees) > 1 or config.history or config.curiosity):
            raise GdqnError(
                "self_play: board_game takes one behaviour for both players, and neither history "
                "nor curiosity. Use self_play: true."
            )
        for trainee in practice.trainees.values():
            trainee.sparring = Sparring(trainee.learner.heads, config.snapshot_share, trainee.rng)
            trainee.turns = Turns(config.gamma) if is_board_game else None
        self.snapshots: dict[int, dict[str, Model]] = {}
        # A player is a behaviour's name and a snapshot's steps.
        self._results: list[elo.Result] = []
        self._ratings: dict[Any, float] = {}

    def rate(self, timesteps: int, episodes: int, seed: int, horizon: int) -> list[Leg]:
        """Takes a snapshot, and plays it against the best one so far and one other."""
        latest, legs, results = self._practice.models(), [], []
        for steps in self._opponents(np.random.default_rng([seed, timesteps])):
            opponent = self._player(steps, seed)
            for leg in self._referee.play(actors_of(latest), opponent, episodes, seed, horizon):
                players = (leg.behavior, timesteps), (leg.other_behavior, steps)
                results.append(elo.Result(*players, leg.points, len(leg.endings)))
                legs.append(leg)
        self._record({timesteps: latest}, results)
        return legs

    def play_earlier(self, player: Player, episodes: int, seed: int, horizon: int) -> list[Leg]:
        """Against the snapshot from the middle of the run."""
        earlier = [RANDOM_PLAY, *self.snapshots][len(self.snapshots) // 2]
        return self._referee.play(player, self._player(earlier, seed), episodes, seed, horizon)

    def ratings(self, name: str) -> dict[int, float]:
        """By steps, in points above the same behaviour's random play."""
        if not self.snapshots:
            return {}
        floor = self._ratings[name, RANDOM_PLAY]
        return {steps: float(self._ratings[name, steps] - floor) for steps in self.snapshots}

    def best_steps(self, name: str) -> int:
        ratings = self.ratings(name)
        return max(ratings, key=ratings.__getitem__, default=RANDOM_PLAY)

    def state(self) -> dict[str, Any]:
        def saved(model: Model) -> dict[str, Any]:
            return {"weights": model.q_net.state_dict(), "timesteps": model.timesteps}

        snapshots = {
            steps: {name: saved(model) for name, model in models.items()}
            for steps, models in self.snapshots.items()
        }
        return {"snapshots": snapshots, "results": [tuple(x) for x in self._results]}

    def restore(self, state: dict[str, Any]) -> None:
        metadata = self._practice.metadata_by_name()

        def model(name: str, saved: Mapping[str, Any]) -> Model:
            gamma = self._practice.trainees[name].config.gamma
            weights = Weights.of(saved["weights"])
            return Model.of(Path(name), weights, gamma, saved["timesteps"], metadata[name])

        snapshots = {
            steps: {name: model(name, saved) for name, saved in models.items()}
            for steps, models in state["snapshots"].items()
        }
        self._record(snapshots, [elo.Result(*result) for result in state["results"]])

    def _record(self, snapshots: dict[int, dict[str, Model]], results: list[elo.Result]) -> None:
        if not snapshots:
            return
        self._results = self._results + results
        self._ratings, self.snapshots = elo.ratings(self._results), self.snapshots | snapshots
        for name, trainee in self._practice.trainees.items():
            assert trainee.sparring
            trainee.sparring.pool = [x[name] for x in self.snapshots.values()][-POOL_SIZE:]

    def _opponents(self, rng: np.random.Generator) -> list[int]:
        best = self.best_steps(next(iter(self._practice.trainees)))
        others = [x for x in [RANDOM_PLAY, *self.snapshots][-POOL_SIZE:] if x != best]
        return [best, *rng.permutation(others).tolist()][:OPPONENTS]

    def _player(self, steps: int, seed: int) -> Player:
        if steps != RANDOM_PLAY:
            return actors_of(self.snapshots[steps])
        metadata = self._practice.metadata_by_name()
        return {name: baselines.at_random(x.layout, [seed]) for name, x in metadata.items()}
