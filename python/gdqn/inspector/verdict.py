"""Is it right: Q-values against the returns that followed, over whole episodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdqn.bridge.decisions import MAX_NAMES
from gdqn.confidence import mean_margin
from gdqn.inspector.episodes import Episode

BINS = 12
MAX_POINTS = 1500


@dataclass(frozen=True, eq=False)
class Calibration:
    mean_q: float
    mean_return: float
    # The mean of Q minus the return, and half the width of its 95% interval.
    overestimation: float
    margin: float
    # Rows of (Q, return): an even sample of the decisions, and the means of equally full bins.
    points: np.ndarray
    bins: np.ndarray


def calibrate(episodes: Sequence[Episode]) -> Calibration:
    parts = [
        np.column_stack([episode.q.max(axis=1), episode.hindsight.returns])
        for episode in episodes
        if episode.hindsight
    ]
    pairs = np.concatenate(parts)
    mean_q, mean_return = pairs.mean(axis=0).tolist()
    excess = mean_q - mean_return
    # One ending decides all of an episode's returns, so episodes are the independent samples.
    residuals = [(part[:, 0] - part[:, 1] - excess).sum() for part in parts]
    margin = float(mean_margin(residuals)) * len(parts) / len(pairs)
    ordered = pairs[pairs[:, 0].argsort()]
    bins = [part.mean(axis=0) for part in np.array_split(ordered, min(BINS, len(pairs)))]
    even_sample = np.linspace(0, len(pairs) - 1, min(MAX_POINTS, len(pairs))).astype(int)
    points = ordered[even_sample]
    return Calibration(mean_q, mean_return, excess, margin, points, np.array(bins))


def action_use(greedy: np.ndarray, names: list[str], limit: int) -> list[tuple[str, list[float]]]:
    """The most chosen actions, and each subject's share. `greedy` is [subject, decision, head]."""
    favourites = [action for action, _ in Counter(greedy.ravel().tolist()).most_common(limit)]
    shown = range(len(names)) if len(names) <= limit else favourites
    return [
        (names[action], (greedy == action).any(axis=2).mean(axis=1).tolist()) for action in shown
    ]


def part_names(episodes: Sequence[Episode]) -> list[str]:
    return sorted({name for episode in episodes for name in episode.reward_parts})[:MAX_NAMES]


def mean_part(episodes: Sequence[Episode], name: str) -> float:
    """What a reward part comes to in an episode."""
    return float(np.mean([np.sum(episode.reward_parts.get(name, 0.0)) for episode in episodes]))
