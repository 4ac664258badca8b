import pytest

from gdqn.scoring.score import Score
from gdqn.scoring.stop_rule import StopRule


def test_every_target_must_be_reached():
    rule = StopRule(success_rate=0.9, mean_reward=2.0)
    assert rule.shortfall(0.8, 1.5) == pytest.approx(0.5)
    assert not rule.is_met(0.95, 1.9)
    assert not rule.is_met(None, 3.0)
    assert rule.is_met(0.9, 2.0)
    assert not StopRule().is_met(1.0, 9.0)


def test_a_miss_is_clear_only_above_the_interval():
    # Rewards 0, 2, 0, 2: the interval's top is 1 + 1.96 * 1.155 / 2 = 2.13.
    score = Score.of([{"episode": {"r": reward, "l": 1}} for reward in (0, 2, 0, 2)])
    assert not StopRule(mean_reward=2.1).is_clearly_missed(score)
    assert StopRule(mean_reward=2.2).is_clearly_missed(score)
    assert not StopRule(success_rate=0.9).is_clearly_missed(score)
