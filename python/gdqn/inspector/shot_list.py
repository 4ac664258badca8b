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


def failures_and_successes(episodes: Sequence[Episode]) -> list[Episode]:
    """The worst failures, then the best successes."""
    if not episodes:
        return []
    rewards = [episode.total_reward for episode in episodes]
    middle_reward = (min(rewards) + max(rewards)) / 2
    failures, successes = [], []
    for episode in worst_first(list(episodes)):
        if _is_failure(episode, middle_reward):
            failures.append(episode)
        else:
            successes.append(episode)
    shown_successes = successes[-MAX_SUCCESSES:]
    if not failures and len(successes) > MAX_SUCCESSES:
        # With no failure to show, the weakest success says the most.
        shown_successes.insert(0, successes[0])
    room = MAX_PICTURES - sum(len(episode.q) for episode in shown_successes)
    steps_so_far = np.cumsum([len(episode.q) for episode in failures])
    fitting = int(np.count_nonzero(steps_so_far <= room))
    return failures[: max(SURE_FAILURES, fitting)] + shown_successes


def _is_failure(episode: Episode, middle_reward: float) -> bool:
    """The reward decides only in a game that reports no success."""
    if episode.is_success is None:
        return episode.total_reward < middle_reward
    return not episode.is_success


def share_steps(episodes: Sequence[Episode], room: int) -> list[set[int]]:
    """For each episode, the steps that it keeps if there is `room` for only so many in all."""
    lengths = [len(episode.q) for episode in episodes]
    weights = [1 if episode.is_success else FAILURE_WEIGHT for episode in episodes]

    def kept(cap: int) -> np.ndarray:
        return np.minimum(np.maximum(np.multiply(cap, weights), FEWEST_STEPS), lengths)

    caps = range(1, max(lengths, default=0) + 1)
    largest_cap = bisect(caps, room, key=lambda cap: int(kept(cap).sum()))
    return [
        set(steps_by_worth(episode)[:count])
        for episode, count in zip(episodes, kept(largest_cap), strict=True)
    ]


def steps_by_worth(episode: Episode) -> list[int]:
    """Every step, in the order in which to keep them.

    By turns, the next is the nearest to the end, the nearest to the fall, and one that halves the
    widest gap.
    """
    steps = np.arange(len(episode.q))
    near_end = steps[::-1]
    # The quarter puts a step before the fall ahead of one as far after it.
    near_fall = np.abs(steps - episode.fall + 0.25).argsort(kind="stable")
    # For nine steps this gives 0, 8, 4, 2, 6, 1, 3, 5, 7.
    largest_power_of_two = steps & -steps
    largest_power_of_two[0] = len(steps)
    evenly = np.argsort(-largest_power_of_two, kind="stable")
    by_turns = np.stack([near_end, near_fall, evenly], axis=1).ravel()
    return list(dict.fromkeys(by_turns.tolist()))
