"""Whether a run is still improving, judged by its training episodes, which cost nothing more."""

import math

import numpy as np

from gdqn.bridge.decisions import Decisions

# The training so far is summed up in bins of this many transitions.
BIN_STEPS = 5_000
# A gain counts if it passes this many standard errors, and this share of all gain so far.
ERRORS, SHARE_OF_GAIN = 1.5, 0.02
# While noise could hide a gain of this share of all gain so far, it is too soon to stop.
HIDDEN_SHARE = 0.1
RECENT_SNAPSHOTS, CLEAR_ELO_GAIN = 3, 25

# For each bin: its reward and transitions, then the returns and number of its episodes.
Bins = list[list[float]]


def add_round(bins: Bins, decisions: Decisions, transitions: int) -> None:
    if not bins or bins[-1][1] >= BIN_STEPS:
        bins.append([0.0, 0.0, 0.0, 0.0])
    latest = bins[-1]
    latest[0] += float(decisions.rewards.sum())
    latest[1] += transitions
    for ending in decisions.endings:
        latest[0] += ending.reward
        if ending.counts:
            latest[2] += ending.info["episode"]["r"]
            latest[3] += 1


def is_improving(bins: Bins) -> bool:
    """Whether the last quarter beats the quarter before it, per step or per episode."""
    quarter = len(bins) // 4
    for totals in _measures(bins) if quarter > 1 else []:
        latest = totals[-quarter:]
        recent_gain = _gain(totals[-2 * quarter : -quarter], latest)
        if recent_gain > SHARE_OF_GAIN * _gain(totals[:2], latest):
            return True
    return False


def could_be_improving(bins: Bins) -> bool:
    """Whether the last quarter could be well above the one before it, unseen in the noise."""
    quarter = len(bins) // 4
    for totals in _measures(bins) if quarter > 1 else []:
        latest = totals[-quarter:]
        sure_gain = _gain(totals[:quarter], latest)
        # The first quarter of a long run may be nearly as good as its end.
        all_gain = max(sure_gain, _change(totals[:2], latest)[0])
        change, margin = _change(totals[-2 * quarter : -quarter], latest)
        if sure_gain and change + margin > HIDDEN_SHARE * all_gain:
            return True
    return False


def has_improved(bins: Bins) -> bool:
    """Whether the last quarter beats the first."""
    quarter = len(bins) // 4
    return quarter > 1 and any(_gain(x[:quarter], x[-quarter:]) > 0 for x in _measures(bins))


def has_fallen(bins: Bins) -> bool:
    """Whether some earlier quarter beats the last. With too few bins to tell, one may."""
    quarter = len(bins) // 4
    if quarter < 2:
        return True
    for totals in _measures(bins):
        latest = totals[-quarter:]
        notable = SHARE_OF_GAIN * _gain(totals[:2], latest)
        starts = range(len(totals) - 2 * quarter + 1)
        if any(_gain(latest, totals[start : start + quarter]) > notable for start in starts):
            return True
    return False


def is_rising(ratings: list[float]) -> bool:
    """In self-play: whether one of the latest snapshots is clearly the best so far."""
    earlier, recent = ratings[:-RECENT_SNAPSHOTS], ratings[-RECENT_SNAPSHOTS:]
    return not earlier or max(recent) > max(earlier) + CLEAR_ELO_GAIN


def _measures(bins: Bins) -> list[np.ndarray]:
    """Each as [bin, 2]: a sum of rewards, and what it is divided by."""
    return list(np.array(bins).reshape(-1, 2, 2).swapaxes(0, 1))


def _gain(earlier: np.ndarray, later: np.ndarray) -> float:
    """0 where it could be luck."""
    change, margin = _change(earlier, later)
    return change if change > margin else 0.0


def _change(earlier: np.ndarray, later: np.ndarray) -> tuple[float, float]:
    """With how much of it luck could explain."""
    if not earlier[:, 1].any() or not later[:, 1].any():
        return 0.0, 0.0
    (before, error_before), (after, error_after) = _mean(earlier), _mean(later)
    return after - before, ERRORS * math.hypot(error_before, error_after) + 1e-6 * abs(after)


def _mean(totals: np.ndarray) -> tuple[float, float]:
    """With its standard error, from the steps between bins, which a steady rise hardly widens."""
    sums, counts = totals.T
    mean = sums.sum() / counts.sum()
    steps = np.diff(sums - mean * counts)
    return mean, math.sqrt(len(sums) * np.square(steps).mean() / 2) / counts.sum()
