"""What the outside game's config adds to SB3's DQN."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from corridor import corridors
from gdqn import Learner
from gdqn.bridge.declaration import Profile
from gdqn.dqn import decay, dueling
from gdqn.dqn.axes import FineSteps
from gdqn.dqn.config import LearnerConfig, resolve, resolve_connected
from gdqn.dqn.folding import Layer, Weights
from gdqn.dqn.heads import Heads
from gdqn.dqn.schedule import Schedule
from gdqn.dqn.snapshots import next_mark


def test_dueling_q_by_hand():
    outputs = torch.tensor([[1.0, 3.0, 0.0, 3.0, 6.0, 10.0]])
    heads = Heads((2, 3), is_joint=False)
    assert heads.joined(dueling.dueling_q(outputs, heads)).tolist() == [[9, 11, 7, 10, 13]]


@given(st.lists(st.integers(2, 4), min_size=1, max_size=3), st.integers(0, 99))
def test_folding_and_unfolding_change_no_q_value(sizes, seed):
    torch.manual_seed(seed)
    heads, hidden = Heads(tuple(sizes), is_joint=False), torch.randn(5, 3)
    raw = Weights({}, [Layer(torch.randn(sum(sizes) + 1, 3), torch.randn(sum(sizes) + 1))])
    plain = Weights({}, [Layer(torch.randn(sum(sizes), 3), torch.randn(sum(sizes)))])

    def outputs(weights):
        return torch.nn.functional.linear(hidden, *weights.layers[0])

    def joint_q(weights):
        return outputs(weights.with_joint_outputs(heads))

    by_head = dueling.dueling_q(outputs(raw), heads)
    torch.testing.assert_close(heads.split(outputs(dueling.folded(raw, heads))), by_head)
    again = dueling.folded(dueling.unfolded(plain, heads), heads)
    torch.testing.assert_close(joint_q(again), joint_q(plain))


def test_each_decay_by_hand():
    layer = torch.tensor([[4.0, 0.1], [-4.0, 0.1]])
    decay.shrink_all(layer, 0.5)
    np.testing.assert_allclose(layer[0], [2, 0.05])
    decay.shrink_inputs(layer, 0.1)
    np.testing.assert_allclose(layer, [[1.9, 0], [-1.9, 0]])


@pytest.mark.parametrize(
    ("updates", "full_updates", "strength"),
    [(0, 100, 1), (100, 100, 1), (400, 100, 0.25), (400, None, 1)],
)
def test_decay_fades_as_the_updates_grow(updates, full_updates, strength):
    assert decay.strength(updates, full_updates) == strength


def test_the_average_spans_more_updates_as_they_grow():
    learner = Learner(corridors(1), average_updates=2, average_growth=0.1).learn(1_000)
    inner = learner.trainee.learner
    before = inner.state()["networks"]["average"].clone()
    inner.updates, inner.optimizer.learning_rate = 79, 0.1
    learner.train(1, 32)
    networks = inner.state()["networks"]
    torch.testing.assert_close(networks["average"], 0.9 * before + 0.1 * networks["online"])


def test_the_agents_act_with_the_weights_that_their_rounds_began_with():
    learner = Learner(corridors(1)).trainee.learner
    online, seen = learner.state()["networks"]["online"], np.ones((1, 1), np.float32)
    online.zero_()[-2:] = torch.tensor([1.0, 2.0])  # The outputs' biases.
    learner.start_acting()
    online[-2:] = torch.tensor([4.0, 3.0])
    assert learner.values(seen).tolist() == [[1, 2]]


@pytest.mark.parametrize(("run_steps", "epsilon"), [(10_000, 0.5), (10**6, 0.75)])
def test_epsilon_falls_by_the_runs_share_or_by_its_steps_whichever_is_sooner(run_steps, epsilon):
    schedule = Schedule(LearnerConfig(exploration_final_eps=0, max_exploration_steps=2_000))
    for steps, has_found_reward in ((0, False), (3_000, False), (3_500, True)):
        schedule.follow(steps / run_steps, steps, has_found_reward)
    assert schedule.epsilon == pytest.approx(epsilon)


def test_fine_steps_are_pulled_to_the_line_between_their_coarse_neighbours():
    values = torch.tensor([7.0, 0, 9, 4, 9, 2, 7])
    fine = FineSteps([slice(1, 6)], [values])
    assert fine.outputs == [2, 4]
    fine.pull_to_lines(1)
    assert values.tolist() == [7, 0, 2, 4, 3, 2, 7]


def test_with_every_extension_the_values_are_those_of_best_play_however_it_explores():
    settings = resolve({}, is_bundled=False).model_dump(include=set(LearnerConfig.model_fields))
    settings |= {"gamma": 0.5, "exploration_final_eps": 1, "net_arch": [32, 32]}
    learner = Learner(corridors(16), **settings).learn(8_000)
    cells = torch.tensor([[500.0], [540.0], [580.0]])
    exact = torch.tensor([[0.125, 0.25], [0.125, 0.5], [0.25, 1.0]])
    torch.testing.assert_close(learner.q_net(cells), exact, atol=0.02, rtol=0)


@pytest.mark.parametrize(
    ("steps", "mark"), [(0, 10_000), (10_000, 15_000), (70_001, 100_000), (400_000, 500_000)]
)
def test_snapshots_fall_on_round_numbers(steps, mark):
    assert next_mark(steps) == mark


@pytest.mark.parametrize(("agents", "train_freq"), [(1, 16), (32, 16), (64, 32), (4_000, 64)])
def test_many_agents_replay_each_transition_less_often(agents, train_freq):
    assert resolve({}, is_bundled=False).for_learner(agents).train_freq == train_freq


def test_a_camera_lowers_the_default_rate_but_not_a_chosen_one():
    def rate(cameras, **chosen):
        layouts = {"agent": SimpleNamespace(cameras=cameras)}
        fleet = SimpleNamespace(profile=Profile(), layouts=layouts)
        return resolve_connected(chosen, fleet).learning_rate

    assert (rate([]), rate(["view"]), rate(["view"], learning_rate=0.5)) == (2e-3, 1e-3, 0.5)


def test_curiosity_changes_the_defaults_of_other_games_only():
    curious = {"curiosity": True}
    assert resolve(curious, is_bundled=False).gamma == 0.97 != resolve({}, is_bundled=False).gamma
    assert resolve(curious).model_dump(exclude={"curiosity"}) == resolve({}).model_dump(
        exclude={"curiosity"}
    )
