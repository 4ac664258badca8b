"""Which episodes get pictures, and at which steps."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from gdqn.inspector.episodes import Episode, worst_first

MAX_PICTURES = 500
# More failures than this get pictures only if none of their steps need be left out.
SURE_FAILURES = 12
MAX_SUCCESSES = 3
# Where episodes must be thinned out, a failure keeps this many times as many steps.
FAILURE_WEIGHT = 3
# The start, the fall and the end.
FEWEST_STEPS = 3


def is_failure(episode: Episode, among: Sequence[Episode]) -> bool:
    """In a game that reports no success, that is an episode in the lower half of the rewards."""
    if episode.is_success is not None:
        return not episode.is_success
    rewards = [_reward(other) for other in among]
    return _reward(episode) < (min(rewards) + max(rewards)) / 2


def failures_and_successes(episodes: Sequence[Episode]) -> list[Episode]:
    """The worst failures, then the best successes."""
    ordered = worst_first(list(episodes))
    extremes = [min(ordered, key=_reward), max(ordered, key=_reward)] if ordered else []
    failures = [episode for episode in ordered if is_failure(episode, extremes)]
    successes = [episode for episode in ordered if not is_failure(episode, extremes)]
    # With no failure to show, the weakest success says the most.
    weakest = [] if failures else successes[:-MAX_SUCCESSES][:1]
    successes = weakest + successes[-MAX_SUCCESSES:]
    room = MAX_PICTURES - sum(len(episode.q) for episode in successes)
    fitting = bisect(np.cumsum([len(episode.q) for episode in failures]).tolist(), room)
    return failures[: max(SURE_FAILURES, fitting)] + successes


def share_steps(episodes: Sequence[Episode], room: int) -> list[set[int]]:
    """For each episode, the steps that it keeps if there is `room` for only so many in all."""
    lengths = [len(episode.q) for episode in episodes]
    weights = [1 if episode.is_success else FAILURE_WEIGHT for episode in episodes]

    def kept(cap: int) -> np.ndarray:
        return np.minimum(np.maximum(np.multiply(cap, weights), FEWEST_STEPS), lengths)

    caps = range(1, max(lengths, default=0) + 1)
    counts = kept(bisect(caps, room, key=lambda cap: int(kept(cap).sum())))
    return [set(steps_by_worth(x)[:count]) for x, count in zip(episodes, counts, strict=True)]


def steps_by_worth(episode: Episode) -> list[int]:
    """Every step. By turns they close in on the end, on the fall, and on the widest gap."""
    steps = np.arange(len(episode.q))
    # Steps that are multiples of the highest power of two come first, so any first few are even.
    spread = np.argsort(-np.where(steps, steps & -steps, len(steps)), kind="stable")
    near_fall = np.abs(steps - episode.fall + 0.25).argsort(kind="stable")
    by_turns = np.stack([steps[::-1], near_fall, spread], axis=1).ravel()
    return list(dict.fromkeys(by_turns.tolist()))


def _reward(episode: Episode) -> float:
    return float(episode.ending["episode"]["r"]) if episode.ending else 0.0
