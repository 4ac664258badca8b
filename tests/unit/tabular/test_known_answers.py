"""Exact values, real learning, and the textbook's figures."""

import runpy
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from gdqn.errors import GdqnError
from gdqn.tabular.agents import AGENTS
from gdqn.tabular.assessment import distance
from gdqn.tabular.comparison import run_trial
from gdqn.tabular.config import load_config
from gdqn.tabular.exact import exact_score, optimal_score, value_iteration
from gdqn.tabular.gym_world import GymWorld
from gdqn.tabular.mdp import Mdp
from gdqn.tabular.problems import make_problem
from gdqn.tabular.training import sampled_score, train


def problem(**changes):
    return make_problem(load_config(changes=changes))


def trial(seeds, **changes):
    return run_trial(problem(**changes), load_config(changes=changes), seeds)


def test_q_star_at_the_start_of_the_lake():
    q = value_iteration(problem().mdp, 0.95)
    assert q[0] == pytest.approx([0.7351, 0.7738, 0.7738, 0.7351], abs=5e-5)


@pytest.mark.parametrize(
    ("env", "value", "success", "digits"),
    [("frozen_lake", 0.5420, 0.7402, 4), ("frozen_lake_8x8", 0.4146, 0.863, 3)],
)
def test_the_slippery_optimum(env, value, success, digits):
    mdp = problem(env=env, slippery=True).mdp
    assert round(value_iteration(mdp, 0.99)[0].max(), 4) == value
    assert round(optimal_score(mdp, 0.99).success_rate, digits) == success


def test_the_other_optima():
    assert optimal_score(problem(env="Taxi-v3").mdp, 0.99).mean_reward == pytest.approx(7.93)
    assert optimal_score(problem(env="dyna_maze").mdp, 0.95).mean_length == 14
    assert optimal_score(problem().mdp, 1.0).success_rate == 1


def test_distance_from_q_star():
    mdp = problem().mdp
    q = value_iteration(mdp, 0.95)
    q[0, 0] += 0.44  # one of 44 values in 11 reachable states, and now wrongly the greedy one
    found = distance(mdp, q, 0.95)
    assert (found.max_error, found.mean_error) == pytest.approx((0.44, 0.01))
    assert found.optimal_actions == 10 / 11


def test_endless_reward_with_no_discount_is_refused(monkeypatch):
    monkeypatch.setattr("gdqn.tabular.exact.MAX_SWEEPS", 100)
    with pytest.raises(GdqnError, match="lower gamma"):
        value_iteration(Mdp([[[(1.0, 0, 1.0, False)]]], [1.0], 5), 1.0)


def test_our_sampling_and_gymnasium_both_agree_with_the_exact_score():
    lake = problem(slippery=True)
    policy = value_iteration(lake.mdp, 0.99).argmax(axis=1)
    exact = exact_score(lake.mdp, policy)
    stepped = GymWorld(gym.make("FrozenLake-v1"), load_config(), 100, lasting_wins=False)
    for world in (lake.world, stepped):
        score = sampled_score(world, policy, 1_000, seed=0)
        assert score.mean_reward == pytest.approx(exact.mean_reward, abs=0.04)
        assert score.mean_length == pytest.approx(exact.mean_length, abs=3)


def test_the_default_succeeds_on_each_of_200_seeds():
    assert [score.success_rate for score in trial(200).greedy] == [1.0] * 200


@pytest.mark.parametrize(
    ("changes", "least"),
    [
        ({"slippery": True}, 0.72),
        ({"env": "frozen_lake_8x8", "slippery": True}, 0.823),
        ({"env": "frozen_lake_8x8"}, 1),
        ({"env": "taxi"}, 7.83),
        ({"map": ["SFFFFFFFFFFF", "HHHHHHHHHHHF", "GFFFFFFFFFFF"], "episodes": 1_000}, 1),
    ],
)
def test_tuned_defaults_come_near_the_optimum_on_five_seeds(changes, least):
    assert min(score.mean_reward for score in trial(5, **changes).greedy) >= least


@pytest.mark.parametrize("algo", AGENTS)
def test_every_algorithm_solves_the_lake_and_repeats_itself(algo):
    config, lake = load_config(changes={"algo": algo, "episodes": 1_500}), problem()
    first, second = train(lake.world, config), train(lake.world, config)
    assert np.array_equal(first.q, second.q)
    assert exact_score(lake.mdp, first.q.argmax(axis=1)).success_rate == 1


@pytest.mark.parametrize("algo", ["sarsa", "monte_carlo"])
def test_on_policy_methods_settle_by_default(algo):
    assert [score.success_rate for score in trial(10, algo=algo).greedy] == [1.0] * 10


def test_cart_pole_learns_from_bins():
    assert trial(1, env="CartPole-v1", episodes=500).late[0] > 100  # random play lasts about 22


def test_cliff_walking():
    q_learning, sarsa = (trial(10, env="cliff_walking", algo=a) for a in ("q_learning", "sarsa"))
    assert [score.mean_reward for score in q_learning.greedy] == [-13] * 10
    assert sarsa.late.mean() > q_learning.late.mean() + 10


@pytest.mark.parametrize(("planning_steps", "low", "high"), [(0, 20, 32), (5, 4, 7), (50, 2, 4)])
def test_dyna_maze(planning_steps, low, high):
    steps = trial(20, env="dyna_maze", planning_steps=planning_steps, episodes=high).curves
    first_short_episode = 1 + np.argmax(steps.mean(axis=0) < 30)
    assert low <= first_short_episode <= high


@pytest.mark.parametrize(("algo", "left"), [("q_learning", 12.7), ("double_q", 6.9)])
def test_maximization_bias(algo, left):
    assert trial(500, env="maximization_bias", algo=algo).late.mean() == pytest.approx(
        left, abs=1.5
    )


def test_the_example_learns_the_true_value_of_the_start(capsys):
    script = runpy.run_path(str(Path(__file__).parents[3] / "python/examples/frozen_lake.py"))
    assert script["q"][0].max() == pytest.approx(0.95**5)
    assert "Greedy success: 100%" in capsys.readouterr().out
