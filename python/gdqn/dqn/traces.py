"""Lambda-returns: targets that look far along an episode, and trust each further step less.

One-step targets lean wholly on the network's own guess. That learns slowly, and it misleads when
a reward depends on something that the agent cannot see, such as its best distance so far.
"""

from dataclasses import dataclass

import numpy as np

from gdqn.dqn.replay import NONE, Batch, Replay


@dataclass(frozen=True)
class Traces:
    """Runs of consecutive decisions: the first step of every run, then the second, and so on."""

    # Transitions of one step.
    steps: Batch
    # For each depth, which of the runs that have come that far go on.
    go_on: list[np.ndarray]


def sample_traces(
    replay: Replay, rng: np.random.Generator, size: int, length: int
) -> Traces | None:
    """About `size` steps. Episodes are cut every `length` steps from a random offset, so that
    each step is in one run, and is as likely to be drawn as any other."""
    steps, offset = replay.steps, rng.integers(length)

    def starts_a_run(rows: np.ndarray) -> np.ndarray:
        ages = steps.ages[rows]
        is_due = (ages == 1) | (ages % length == offset)
        # Where a time limit hid the last state, the step's own target is only a stand-in.
        is_stand_in = (steps.next[rows] == rows) & (steps.discounts[rows] > 0)
        # What follows a random action says little about good play before it (Watkins's cut).
        return np.asarray(is_due | is_stand_in | steps.explored[rows])

    rows = rng.integers(replay.count, size=size) if replay.count else np.zeros(0, np.int64)
    rows = rows[starts_a_run(rows) & (steps.next[rows] != NONE)]
    by_depth, go_on = [], []
    while len(rows):
        by_depth.append(rows)
        reached = steps.next[rows]
        goes_on = (reached != rows) & (steps.next[reached] != NONE) & ~starts_a_run(reached)
        go_on.append(goes_on)
        rows = reached[goes_on]
    if not by_depth:
        return None
    rows = np.concatenate(by_depth)
    return Traces(replay.get(rows, n_steps=1), go_on)


def lambda_returns(
    td_targets: np.ndarray, next_values: np.ndarray, weights: np.ndarray, go_on: list[np.ndarray]
) -> np.ndarray:
    """Each step's one-step target, with part of its next value replaced by the next step's return.

    `weights` is gamma times lambda.
    """
    returns = td_targets.copy()
    end, later = len(returns), returns[:0]
    for goes_on in reversed(go_on):
        start = end - len(goes_on)
        rows = start + np.flatnonzero(goes_on)
        returns[rows] += weights[rows] * (later - next_values[rows])
        end, later = start, returns[start:end]
    return returns
