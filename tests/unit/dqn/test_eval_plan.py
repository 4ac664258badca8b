import pytest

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
