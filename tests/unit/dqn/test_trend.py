import numpy as np
import pytest

from gdqn.dqn.trend import could_be_improving, has_fallen, has_improved, is_improving


def bins(per_step, per_episode=None):
    """Without `per_episode`, no episode ends."""
    episodes = np.zeros(len(per_step)) if per_episode is None else np.full(len(per_step), 10)
    returns = episodes * (0 if per_episode is None else per_episode)
    return np.c_[100 * per_step, np.full(len(per_step), 100), returns, episodes].tolist()


NOISE = np.random.default_rng(0).normal(0, 0.03, 30)
RISING, LEVELLED = np.linspace(0, 1, 30), np.minimum(np.linspace(0, 4, 30), 1)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_trend_is_told_from_noise_in_any_units(unit):
    curves = [unit * (curve + NOISE - 5) for curve in (RISING, LEVELLED, 0)]
    assert [is_improving(bins(curve)) for curve in curves] == [True, False, False]
    assert [has_improved(bins(curve)) for curve in curves] == [True, True, False]


def test_a_rise_that_noise_hides_is_not_taken_for_a_level():
    noisy = bins(RISING + 0.2 * (-1) ** np.arange(30))
    assert has_improved(noisy) and not is_improving(noisy)
    assert could_be_improving(noisy)
    assert not could_be_improving(bins(LEVELLED + NOISE / 3))
    assert not could_be_improving(bins(NOISE))


def test_longer_lives_are_a_gain_though_each_step_pays_the_same():
    assert is_improving(bins(np.ones(30), 100 * RISING))


def test_a_fall_is_seen_even_if_the_run_ends_above_its_start():
    collapsed = np.r_[LEVELLED[:20], np.full(10, 0.7)]
    curves = [RISING + NOISE, LEVELLED + NOISE, collapsed + NOISE, RISING[:5]]
    assert [has_fallen(bins(curve)) for curve in curves] == [False, False, True, True]


@pytest.mark.parametrize("length", [16, 60, 150, 400])
def test_a_game_that_was_learned_at_once_is_level_however_long_it_goes_on(length):
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(0, 0.02, length)
        assert not could_be_improving(bins(np.r_[0, 0.8, np.ones(length - 2)] + noise))
