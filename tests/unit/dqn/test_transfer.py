import dataclasses

import numpy as np
import pytest
import torch

from gdqn import GdqnError
from gdqn.bridge.spaces import observation_space
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.heads import Heads
from gdqn.dqn.model import Model
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.scaling import Scaling
from gdqn.dqn.transfer import Transfer
from handmade import linear_model, random_model
from support import layout_of


def keys(**names):
    return {
        key: {"size": len(own.split()), "action_type": "discrete", "names": own.split()}
        for key, own in names.items()
    }


def layout(inputs, **actions):
    observations = {"obs": {"size": [len(inputs.split())], "space": "box"}}
    return layout_of(keys(**actions), observations, given_names=tuple(inputs.split()))


def carried(model, new_layout, net_arch=None, is_joint=False):
    """The model that a run saves before its first update."""
    transfer, heads = Transfer(model, new_layout), Heads(new_layout.branch_sizes, is_joint)
    config = LearnerConfig(
        net_arch=net_arch or transfer.net_arch, dueling=True, normalize_observations=True
    )
    learner = QLearner(observation_space(new_layout), heads, config)
    learner.adopt(transfer.weights(heads, config.net_arch))
    metadata = random_model(new_layout).metadata
    return Model.of(model.path, learner.weights(True), 0.9, 0, metadata)


def rows(count, width):
    return np.random.default_rng(0).normal(size=(count, width)).astype(np.float32)


def test_inputs_and_actions_are_matched_by_name_and_new_ones_change_nothing():
    old = random_model(layout("x y", move="left stay right"))
    new_layout = layout("ray y x", move="right jump left stay")
    new = carried(old, new_layout, net_arch=[40, 20])
    seen = rows(50, 3)
    left, stay, right = old.q_values(seen[:, [2, 1]]).T
    wanted = np.stack([right, (left + stay + right) / 3, left, stay], axis=1)
    assert new.q_values(seen) == pytest.approx(wanted, abs=1e-5)
    changes = Transfer(old, new_layout).changes()
    assert changes == {"New inputs": ["ray"], "New actions": ["move=jump"]}


def test_a_new_key_leaves_the_values_of_the_old_one():
    old = linear_model(layout("x", move="left right"), {(1, 0): 2.0}, [1, 0])
    new = carried(old, layout("x", jump="no yes", move="left right"))
    assert new.q_values(np.float32([[3]])) == pytest.approx(np.array([[1, 6, 1, 6]]), abs=1e-5)


def test_joint_values_are_recognised_and_kept():
    both = layout("x", a="no yes", b="no yes")
    assert not Transfer(linear_model(both, {(1, 0): 1, (3, 0): 1}, [0] * 4), both).has_joint_values
    exclusive_or = linear_model(both, {(1, 0): 1, (2, 0): 1}, [0] * 4)
    assert Transfer(exclusive_or, both).has_joint_values
    kept = carried(exclusive_or, both, is_joint=True)
    assert kept.q_values(np.float32([[2]])) == pytest.approx(np.array([[0, 2, 2, 0]]), abs=1e-5)


def test_finer_steps_of_an_axis_lie_between_the_old_ones():
    axis = {"steer": {"size": 1, "action_type": "continuous"}}
    new = carried(linear_model(layout_of(axis), {}, [0, 4, 2]), layout_of(axis, bins=5))
    assert new.q_values(rows(1, 2))[0] == pytest.approx([0, 2, 4, 3, 2], abs=1e-5)


def test_scaled_inputs_are_carried_over_and_a_dropped_one_is_held_in_its_middle():
    old_layout = layout("x y", move="left right")
    config = LearnerConfig(normalize_observations=True)
    learner = QLearner(observation_space(old_layout), Heads((2,), False), config)
    learner.scaling = Scaling(*torch.tensor([[90.0, 0], [110, 10], [100, 5], [0.2, 0.4]]))
    old = Model.of("old.zip", learner.weights(True), 0.9, 0, random_model(old_layout).metadata)
    new = carried(old, layout("x", move="left right"))
    assert new.q_values(np.float32([[104]])) == pytest.approx(
        old.q_values(np.float32([[104, 5]])), abs=1e-4
    )


def test_adding_a_history_keeps_the_values():
    old = random_model(layout("x y", move="left right"))
    new = carried(old, dataclasses.replace(old.metadata.layout, history=2))
    seen = rows(5, 8)
    assert new.q_values(seen) == pytest.approx(old.q_values(seen[:, :2]), abs=1e-5)


def test_a_camera_keeps_its_layers_when_a_flat_input_is_added():
    def with_inputs(count):
        flat = {"obs": {"size": [count], "space": "box"}}
        eye = {"eye_2d": {"size": [1, 36, 36], "space": "box"}}
        return layout_of(keys(move="left right"), eye | flat)

    old, flat = random_model(with_inputs(1)), rows(3, 2)
    images = np.random.default_rng(0).integers(256, size=(3, 1, 36, 36), dtype=np.uint8)
    found = carried(old, with_inputs(2)).q_values({"eye_2d": images, "flat": flat})
    assert found == pytest.approx(old.q_values({"eye_2d": images, "flat": flat[:, :1]}), abs=1e-5)


def test_a_model_that_cannot_be_carried_over_is_refused():
    old = random_model(layout("x y", move="left right"))
    with pytest.raises(GdqnError, match="shares no input"):
        carried(old, layout("a b", move="left right"))
    with pytest.raises(GdqnError, match="shares no action"):
        carried(old, layout("x y", turn="left right"))
    with pytest.raises(GdqnError, match=r"layers \[16, 16\], which can only grow wider"):
        carried(old, old.metadata.layout, net_arch=[8, 16])


def test_an_input_that_stops_varying_keeps_its_weights():
    old = linear_model(layout("x key", move="left right"), {(0, 0): 1, (0, 1): 5}, [0, 0])
    heads, config = Heads((2,), False), LearnerConfig(net_arch=[], normalize_observations=True)
    learner = QLearner(observation_space(old.metadata.layout), heads, config)
    learner.adopt(Transfer(old, old.metadata.layout).weights(heads, []))
    for seen in (np.float32([[0, 0], [2, 0]]), np.float32([[0, 0], [2, 1]])):
        learner.fit_inputs(Scaling.fitted(seen, seen.min(axis=0), seen.max(axis=0)))
        learner.finish_fit()
    new = Model.of(old.path, learner.weights(True), 0.9, 0, old.metadata)
    assert new.q_values(np.float32([[2, 1]]))[0] == pytest.approx([7, 0], abs=1e-5)
