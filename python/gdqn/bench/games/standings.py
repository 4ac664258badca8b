"""What the runs on each game come to: who is sooner, and how near the authors' score gdqn gets."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

import numpy as np

from gdqn.bench.peers import PEERS
from gdqn.bench.results import Suite, values
from gdqn.bench.task import Record
from gdqn.settings import canonical, read_values

PEER_NAMES = ("sb3_ppo", "sb3_sac")


@dataclass(frozen=True)
class Standing:
    """Of one game. Every figure is taken from the mean over the seeds."""

    game: str
    # Each contender's records.
    runs: dict[str, list[Record]]
    # The score of the policy that ships with the game, if it is known.
    authors: float | None
    # The time of a peer's run, and the steps within which gdqn's share is taken.
    seconds: float
    steps: int

    @property
    def random(self) -> float:
        return float(mean(record["score"] for record in self.runs["random"]))

    def final_score(self, name: str) -> float | None:
        records = self.runs.get(name)
        return mean(record["curve"][-1]["score"] for record in records) if records else None

    @property
    def best_peer_score(self) -> float | None:
        scores = [self.final_score(name) for name in PEER_NAMES]
        return max((score for score in scores if score is not None), default=None)

    @property
    def seconds_to_peer(self) -> float | None:
        """When gdqn first has the best peer's final score. Infinite if it never has."""
        mark = self.best_peer_score
        if mark is None or "gdqn" not in self.runs:
            return None
        times = sorted(x["seconds"] for record in self.runs["gdqn"] for x in record["curve"])
        scores = [self.score_at("seconds", time) for time in times]
        for index, score in enumerate(scores):
            if score >= mark and not index:
                return float(times[0])
            if score >= mark:
                pair = slice(index - 1, index + 1)
                return float(np.interp(mark, scores[pair], times[pair]))
        return math.inf

    @property
    def times_sooner(self) -> float | None:
        seconds = self.seconds_to_peer
        return None if seconds is None else self.seconds / seconds

    @property
    def share(self) -> float | None:
        """How far gdqn gets from random play to the authors' score."""
        if self.authors is None or "gdqn" not in self.runs:
            return None
        return (self.score_at("timesteps", self.steps) - self.random) / (self.authors - self.random)

    @property
    def cores_in_use(self) -> float | None:
        records = self.runs.get("gdqn")
        return mean(x["cpu_seconds"] / x["seconds"] for x in records) if records else None

    @property
    def evaluation_share(self) -> float | None:
        """How much of its time gdqn spends on its own evaluations."""
        shares = values(self.runs.get("gdqn", []), "evaluation_share")
        return mean(shares) if shares else None

    def score_at(self, key: str, value: float) -> float:
        """gdqn's. A run counts as random play before its first policy, and stays at its last."""
        scores = []
        for record in self.runs["gdqn"]:
            places, own = ([point[name] for point in record["curve"]] for name in (key, "score"))
            scores.append(np.interp(value, places, own, left=self.random))
        return float(np.mean(scores))


def standings(suite: Suite) -> list[Standing]:
    authors = read_values(PEERS / "games" / "authors.yaml")
    authors = {canonical(name): score for name, score in authors.items()}
    by_game: dict[str, dict[str, list[Record]]] = defaultdict(dict)
    for key, records in suite["runs"].items():
        game, _, name = key.rpartition("/")
        by_game[game][name] = records
    seconds, steps = (suite["conditions"][key] for key in ("seconds", "steps"))
    return [
        Standing(game, runs, authors.get(canonical(game)), seconds, steps)
        for game, runs in sorted(by_game.items())
    ]
