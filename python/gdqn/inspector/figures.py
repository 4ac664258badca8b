"""The figures under the page's player, from all of one model's own episodes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from gdqn.confidence import rate_interval
from gdqn.inspector.episodes import Episode
from gdqn.inspector.steps import MAX_CHOICES_SHOWN
from gdqn.inspector.subject import Subject
from gdqn.inspector.verdict import Calibration, calibrate, mean_part, part_names
from gdqn.scoring.score import Score


class Outcome(NamedTuple):
    name: str
    share: float
    interval: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Figures:
    episodes: Sequence[Episode]

    @cached_property
    def score(self) -> Score:
        return Score.of([episode.ending for episode in self.episodes if episode.ending])

    @cached_property
    def calibration(self) -> Calibration:
        return calibrate(self.episodes)

    @property
    def decisions(self) -> int:
        return sum(len(episode.q) for episode in self.episodes)

    @cached_property
    def ticks(self) -> np.ndarray:
        """For both axes of the calibration's plot."""
        points = self.calibration.points
        span = MaxNLocator(6).nonsingular(points.min(), points.max())
        return np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*span))

    @property
    def outcomes(self) -> list[Outcome]:
        total = self.score.episodes
        return [
            Outcome(name, count / total, rate_interval(count, total))
            for name, count in self.score.outcomes.items()
        ]

    @cached_property
    def groups(self) -> dict[str, Sequence[Episode]]:
        won = [episode for episode in self.episodes if episode.is_success]
        lost = [episode for episode in self.episodes if not episode.is_success]
        return {"successes": won, "failures": lost} if won and lost else {"all": self.episodes}

    @property
    def reward_parts(self) -> dict[str, list[float]]:
        """Each part's mean sum in an episode of each of the `groups`."""
        return {
            name: [mean_part(group, name) for group in self.groups.values()]
            for name in part_names(self.episodes)
        }


def choice_use(subject: Subject, q: Iterable[np.ndarray]) -> list[dict[int, list[float]]]:
    """By branch, the commonest choices, with the share of each model's `q` that makes them."""
    values = [subject.choices.values(own) for own in q]
    use = []
    for group in subject.choices.groups:
        shares = np.array([_shares(own[:, group]) for own in values])
        commonest = (-shares.max(axis=0)).argsort(kind="stable")[:MAX_CHOICES_SHOWN]
        use.append({group.start + n: shares[:, n].tolist() for n in sorted(commonest.tolist())})
    return use


def _shares(values: np.ndarray) -> np.ndarray:
    """Tied choices split their row."""
    is_best = values == values.max(axis=1, keepdims=True)
    return np.asarray((is_best / is_best.sum(axis=1, keepdims=True)).mean(axis=0))
