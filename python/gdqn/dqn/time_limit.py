"""Recognising a time limit that the game does not mark.

An ending teaches that nothing follows. That is wrong for a limit which the agent cannot see
coming: the same state is worth something on one visit and nothing on the next. The sign of a
limit is a length at which many episodes end and which none passes.
"""

import numpy as np

from gdqn.bridge.spaces import flat_part
from gdqn.dqn.replay import GOES_ON, NONE, SUCCESS, Replay, TimeLimit

FEWEST_ENDINGS = 8
# A game is taken to have a result at its fixed length if it pays this often there, and this many
# times as often as at other lengths.
FEWEST_RESULTS, RESULT_RATIO = 3, 5


def find_time_limit(replay: Replay) -> TimeLimit | None:
    steps, stored = replay.steps, slice(replay.count)
    ages, endings, rewards = steps.ages[stored], steps.endings[stored], steps.rewards[stored]
    is_ending = endings != GOES_ON
    usual = rewards[~is_ending & (steps.next[stored] != NONE)]
    length = _repeated_length(ages[is_ending], int(ages.max(initial=0)))
    if length is None or replay.has_marked_limits or not len(usual):
        return None

    # A success is a real ending, and so is one with a reward that no ordinary step pays.
    slack = 0.01 * (usual.max() - usual.min()) + 1e-5 * np.abs(usual).max()
    limit = TimeLimit(length, usual.min() - slack, usual.max() + slack)
    is_result = is_ending & ((endings == SUCCESS) | ~limit.is_usual(rewards))
    at_limit = is_ending & (ages >= length)
    if is_result[at_limit].all() or _has_result(is_result, at_limit):
        return None
    return None if _has_clock(replay, at_limit) else limit


def _repeated_length(lengths: np.ndarray, longest_seen: int) -> int | None:
    """A limit counted in frames falls on one of two lengths, of which this gives the shorter."""
    if longest_seen < 2:
        return None
    counts = [int(np.count_nonzero(lengths == longest_seen - n)) for n in range(4)]
    last, second, third, fourth = counts
    if not last or last + second < max(FEWEST_ENDINGS, 2 * (third + fourth)):
        return None
    return longest_seen - 1 if second > 4 * third + 2 and longest_seen > 2 else longest_seen


def _has_result(is_result: np.ndarray, at_limit: np.ndarray) -> bool:
    there, elsewhere = is_result[at_limit], is_result[~at_limit]
    return bool(there.sum() >= FEWEST_RESULTS and there.mean() > RESULT_RATIO * elsewhere.mean())


def _has_clock(replay: Replay, at_limit: np.ndarray) -> bool:
    """Whether some input tells every last decision from the one before it."""
    frames = flat_part(replay.steps.frames)
    rows = np.flatnonzero(at_limit)
    earlier = replay.steps.previous[rows]
    earlier = earlier[(earlier != rows) & (replay.steps.next[earlier] == replay.steps.next[rows])]
    if frames is None or not len(earlier):
        return False
    last, before = frames[rows], frames[earlier]
    rises, falls = last.min(axis=0) > before.max(axis=0), last.max(axis=0) < before.min(axis=0)
    return bool((rises | falls).any())
