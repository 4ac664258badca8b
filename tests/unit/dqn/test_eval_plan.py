import numpy as np
import pytest

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.eval_plan import EvaluationPlan
from gdqn.dqn.history import History
from gdqn.dqn.length import Length


def plan(n_agents, **seen):
    config, history = TrainConfig(total_timesteps=500_000), History(n_agents, **seen)
    return EvaluationPlan(config, [n_agents], history, Length(config, history))


@pytest.mark.parametrize("longest", [0, 200])
def test_agents_that_have_learned_to_survive_are_not_waited_for_at_length(longest):
    survivors = plan(32, longest_episode=longest, running_episode=3_000, episode_length=500)
    assert survivors.final_horizon() == 1_250
    assert survivors.closing_cost(has_rival=False) == 40_000


def test_episodes_that_are_known_to_be_long_are_waited_for():
    assert plan(32, longest_episode=3_000).final_horizon() == 6_000
    assert plan(1).final_horizon() == 10_000


@pytest.mark.parametrize(
    ("step", "last", "info", "horizon"),
    [
        (1, -10, {}, 1_094),  # 7% of 500,000 transitions, for each of 32 agents.
        (1, 50, {}, 6_000),
        (-0.01, 1, {}, 6_000),
        (1, 0, {"is_success": True}, 6_000),
    ],
)
def test_an_ending_is_waited_for_only_where_it_decides_the_score(step, last, info, horizon):
    long_lived, seen = plan(32, longest_episode=3_000), np.zeros((100, 1))
    decisions = Decisions(np.arange(100), seen, np.full(100, step))
    decisions.endings.append(Ending(0, last, info, seen[0]))
    long_lived.history.see_rewards(decisions)
    assert long_lived.final_horizon() == horizon
    assert long_lived.periodic_horizon() == 6_000


def test_the_last_model_meets_the_best_only_if_that_fits_into_the_tenth():
    short = {"longest_episode": 50, "long_episode": 50, "episode_length": 50}
    assert plan(32, **short).can_afford_comparison()
    assert not plan(32, **short, evaluation_steps=40_000).can_afford_comparison()
    assert not plan(32, longest_episode=50, running_episode=3_000).can_afford_comparison()


def test_a_greedy_agent_that_is_paid_to_live_is_expected_to_outlive_its_training():
    seen = {"longest_episode": 1_500, "long_episode": 400, "episode_length": 300}
    assert plan(32, **seen).can_afford_comparison()
    survivors = plan(32, **seen, paid_on_the_way=1.0)
    assert not survivors.can_afford_comparison()
    # The final evaluation is a whole episode and a cut one. The comparison is twice the longest.
    assert survivors.closing_cost(has_rival=True) == 32 * (300 + 1_094 + 3_000)
