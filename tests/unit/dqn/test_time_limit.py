import numpy as np
import pytest
from gymnasium import spaces

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.dqn.replay import Replay
from gdqn.dqn.time_limit import find_time_limit

RNG = np.random.default_rng(0)


def played(episodes, has_clock=False):
    """Each episode is its length, its last reward, and its last info. Other steps pay 0 or -0.1."""
    replay, endings = Replay(10_000, spaces.Box(0, 1, (1,)), (2,), 0.9), []
    for length, last_reward, info in episodes:
        for step in range(length):
            seen = np.float32([[step if has_clock else RNG.random()]])
            rewards = np.float32([-0.1 * (step % 2)])
            made = Decisions(np.zeros(1, int), seen, rewards, endings=endings)
            made.choices, endings = np.zeros((1, 1), int), []
            replay.add(made)
        endings = [Ending(0, last_reward, info)]
    return replay


def review_time_limit(replay):
    replay.set_time_limit(limit := find_time_limit(replay))
    return limit and limit.length


def kept_values(replay):
    """The lengths and rewards of the endings that count as time limits."""
    rows = np.flatnonzero((replay.steps.endings > 0) & (replay.steps.discounts > 0))
    return {(replay.steps.ages[row], round(replay.steps.rewards.item(row), 3)) for row in rows}


def test_a_length_that_repeats_and_is_never_passed_is_a_limit_until_it_is_passed():
    episodes = [(11, 0, {}), (12, -0.1, {})] * 20
    replay = played(episodes)
    assert review_time_limit(replay) == 11
    assert kept_values(replay) == {(11, 0), (12, -0.1)}
    longer = played([*episodes, (15, 0, {}), (1, 0, {})])
    longer.steps.discounts[:] = 0.9
    assert review_time_limit(longer) is None
    assert not kept_values(longer)


@pytest.mark.parametrize("win", [(1, {}), (0, {"is_success": True})])
def test_a_win_at_the_limit_stays_a_real_ending(win):
    replay = played([(8, 0, {})] * 40 + [(length, *win) for length in range(1, 9)] * 4)
    assert review_time_limit(replay) == 8
    assert (replay.steps.discounts[replay.steps.endings > 0] > 0).sum() == 40


@pytest.mark.parametrize(
    "replay",
    [
        played([(5, 0, {})] * 40 + [(5, 1, {})] * 5),
        played([(5, 0, {})] * 40, has_clock=True),
        played([(int(length), 0, {}) for length in RNG.geometric(0.2, 500)]),
        played([(1, 0, {})] * 40),
        played([(3, 0, {"TimeLimit.truncated": True})] + [(5, 0, {})] * 40),
    ],
    ids=["a result", "a clock", "any length", "one step", "a game that marks its limits"],
)
def test_what_is_no_unmarked_time_limit(replay):
    assert review_time_limit(replay) is None
    assert not kept_values(replay)
