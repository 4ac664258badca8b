"""Each update rule against numbers worked by hand."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdqn.tabular.agents import AGENTS, best_action
from gdqn.tabular.exact import value_iteration
from gdqn.tabular.mdp import Mdp
from gdqn.tabular.recipe import Recipe
from gdqn.tabular.training import train
from gdqn.tabular.world import MdpWorld


def agent_for(algo, seed=0, **changes):
    recipe = Recipe(**{"gamma": 0.9, "alpha": 0.5, "planning_steps": 0} | changes)
    agent = AGENTS[algo]([2, 2], recipe, Random(seed))
    agent.q = [[2.0, 0.0], [3.0, 5.0]]
    return agent


@pytest.mark.parametrize(("terminal", "expected"), [(False, 3.75), (True, 1.5)])
def test_one_q_learning_update(terminal, expected):
    agent = agent_for("q_learning")
    agent.learn(0, 0, 1.0, 1, terminal)
    assert agent.q == [[expected, 0.0], [3.0, 5.0]]


def test_sarsa_takes_the_action_that_it_learned_from():
    seen = set()
    for seed in range(20):
        agent = agent_for("sarsa", seed)
        agent.learn(0, 0, 1.0, 1, False)
        seen.add((agent.act(1), round(agent.q[0][0], 6)))
    assert seen == {(0, 2.85), (1, 3.75)}


def test_monte_carlo_uses_the_return_after_the_first_visit():
    agent = agent_for("monte_carlo")
    agent.learn(0, 0, 1.0, 0, False)
    agent.learn(0, 0, 10.0, 1, True)
    agent.finish_episode()
    assert agent.q[0][0] == 6.0  # halfway from 2 to 1 + 0.9 * 10


def test_double_q_picks_with_one_table_and_values_with_the_other():
    seen = set()
    for seed in range(20):
        agent = agent_for("double_q", seed)
        agent.q_a[1], agent.q_b[1] = [3.0, 5.0], [8.0, 2.0]
        agent.learn(0, 0, 1.0, 1, False)
        seen.add(tuple(round(q[0][0], 6) for q in (agent.q_a, agent.q_b, agent.q)))
    assert seen == {(1.4, 0.0, 0.7), (0.0, 1.85, 0.925)}


def test_dyna_q_replays_what_it_saw():
    agent = agent_for("dyna_q", planning_steps=2)
    agent.learn(0, 0, 1.0, 1, False)
    assert agent.q[0][0] == 5.0625  # halfway to 5.5, three times


def test_a_decaying_alpha_can_give_the_plain_mean():
    agent = agent_for("q_learning", alpha=1, alpha_decay=1)
    for reward in [1.0, 2.0, 6.0]:
        agent.learn(0, 0, reward, 1, True)
    assert agent.q[0][0] == pytest.approx(3)


def test_ties_break_at_random():
    rng = Random(0)
    assert {best_action([-1.0, -2.0, -1.0], rng) for _ in range(50)} == {0, 2}


def test_epsilon_schedules():
    assert [Recipe().epsilon(n) for n in (0, 100, 190, 999)] == pytest.approx([1, 0.5, 0.05, 0.05])
    halving = Recipe(epsilon_schedule="Exponential", epsilon_decay=0.5)
    assert [halving.epsilon(n) for n in (0, 2, 99)] == [1, 0.25, 0.05]


@pytest.mark.parametrize("algo", AGENTS)
def test_a_time_limit_is_not_a_terminal_state(algo):
    endless = Mdp([[[(1.0, 0, 1.0, False)]]], [1.0], time_limit=1)
    q = train(MdpWorld(endless), Recipe(algo=algo, gamma=0.5, episodes=300)).q
    assert q[0, 0] == pytest.approx(2)  # 1 + 1/2 + 1/4 + ...; a terminal state would give 1


step = st.tuples(st.just(1.0), st.integers(0, 3), st.integers(-5, 5), st.booleans())
actions = st.lists(step.map(lambda outcome: [outcome]), min_size=1, max_size=3)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(actions, min_size=4, max_size=4))
def test_q_learning_finds_q_star_in_any_small_certain_world(transitions):
    mdp = Mdp(transitions, [0.25] * 4, time_limit=5)
    recipe = Recipe(alpha=1, gamma=0.5, epsilon_end=1, episodes=600)
    learned = train(MdpWorld(mdp), recipe).q
    np.testing.assert_allclose(learned, value_iteration(mdp, 0.5), atol=1e-4)
