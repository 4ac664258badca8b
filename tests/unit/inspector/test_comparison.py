import numpy as np
import pytest

from gdqn.inspector.comparison import Comparison, rate_difference
from gdqn.inspector.episodes import Episode


def episodes(rewards, wins=None):
    endings = [{"episode": {"r": reward}} for reward in rewards]
    for ending, won in zip(endings, wins or (), strict=False):
        ending["is_success"] = won
    return [Episode(None, None, None, ending, agent) for agent, ending in enumerate(endings)]


def test_pairing_finds_a_small_lead_among_very_different_seeds():
    luck = 100.0 * np.arange(20)
    found = Comparison.of(episodes(luck), episodes(luck + np.tile([1, 3], 10))[::-1])
    # The gaps are -1 and -3, so their standard error is the root of 1/19.
    assert found.mean_reward == pytest.approx((-2, -2.4497, -1.5503), abs=1e-3)
    assert (found.success_rate, found.verdict) == (None, "B is better: it earns more reward.")


def test_success_decides_before_reward():
    found = Comparison.of(episodes([0] * 20, [True] * 20), episodes([5] * 20, [False] * 20))
    assert found.verdict == "A is better: it succeeds more often."


def test_equals_contests_and_few_episodes_have_no_winner():
    same = episodes(range(20), [True] * 20)
    assert Comparison.of(same, same).better is None
    assert Comparison.of(same, same).success_rate.high > 0
    assert Comparison.of(episodes([1] * 20), episodes([0] * 20), is_contest=True).better is None
    assert Comparison.of(episodes([1] * 3), episodes([0] * 3)).better is None


def test_the_rates_interval_holds_the_truth_95_times_in_100():
    luck = np.random.default_rng(0).random((2000, 2, 50))
    found = [rate_difference(a < 0.9, b < 0.8) for a, b in luck]
    assert 0.93 < np.mean([x.low <= 0.1 <= x.high for x in found]) < 0.98
