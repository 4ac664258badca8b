import numpy as np
import pytest

from gdqn.bridge.declaration import read_behaviors
from gdqn.bridge.layout import finest_bins
from gdqn.bridge.masks import masks_among
from gdqn.bridge.observations import read_observations
from gdqn.errors import GdqnError
from support import layout_of as layout

OBS = {"obs": {"size": [2], "space": "box"}}
MOVE = {"size": 2, "action_type": "discrete", "names": ["stay", "go"]}
JUMP = {"size": 2, "action_type": "discrete"}


def test_joint_actions_do_not_depend_on_the_declared_order():
    joint = layout({"move": MOVE, "jump": JUMP})
    assert joint == layout({"jump": JUMP, "move": MOVE})
    assert joint.action_names == [
        f"jump={jump} move={move}" for jump in (0, 1) for move in ("stay", "go")
    ]
    assert joint.actions[2] == {"jump": 1, "move": 0}


def test_continuous_axes_are_cut_into_bins():
    steer = {"steer": {"size": 2, "action_type": "continuous"}}
    assert layout(steer).actions[5] == {"steer": [0.0, 1.0]}
    assert layout(steer, bins=5).action_names[1] == "steer=-1,-0.5"


def test_outputs_grow_with_the_sum_of_many_axes():
    arm = layout({"arm": {"size": 12, "action_type": "continuous"}, "move": MOVE})
    assert arm.action_names[3:6] + arm.action_names[-1:] == [
        *("arm[1]=-1", "arm[1]=0", "arm[1]=1", "move=go")
    ]
    assert len(arm.action_names) == 12 * 3 + 2
    assert arm.action([0] * 11 + [2, 1]) == {"arm": [-1.0] * 11 + [1.0], "move": 1}
    with pytest.raises(GdqnError, match=r"limit is 10,000.*action_bins"):
        layout({"arm": {"size": 10**9, "action_type": "continuous"}})


def test_agents_are_grouped_by_name_and_by_spaces():
    info = {
        "n_agents": 4,
        "observation_space": [OBS] * 4,
        "action_space": [{"move": MOVE}, {"jump": JUMP}, {"move": MOVE}, {"move": MOVE}],
        "agent_policy_names": ["a", "a", "b", "a"],
    }
    found = {name: behavior.positions for name, behavior in read_behaviors(info, 3).items()}
    assert found == {"a": [0, 3], "a_2": [1], "b": [2]}


def test_a_mask_key_needs_a_value_for_every_discrete_choice():
    actions = {"aim": {"size": 1, "action_type": "continuous"}, "move": MOVE, "jump": JUMP}
    masked = layout(actions, OBS | {"action_mask": {"size": [4], "space": "box"}})
    masks = masks_among(np.float32([[0, 1, 1, 0, 9, 9]]), masked)
    assert masks.tolist() == [[True, True, True, False, True, True, False]]
    with pytest.raises(GdqnError, match="has 3 values, and the discrete action keys have 4"):
        layout(actions, OBS | {"action_mask": {"size": [3], "space": "box"}})


@pytest.mark.parametrize("actions", [None, {"move": 5}, {"move": {"size": 0}}, []])
def test_unreadable_spaces_are_refused(actions):
    with pytest.raises(GdqnError, match="cannot read"):
        layout(actions)


def test_keys_flatten_in_sorted_order_with_one_hot_values():
    mixed = layout({"move": MOVE}, {"z_2d": OBS["obs"], "gear": {"size": 3, "space": "discrete"}})
    assert mixed.observation_names == ["gear=0", "gear=1", "gear=2", "z_2d[0]", "z_2d[1]"]
    flat = read_observations([{"z_2d": [7, [-8]], "gear": 2}], mixed, [0])
    np.testing.assert_array_equal(flat, [[0, 0, 1, 7, -8]])
    with pytest.raises(GdqnError, match="Agent 1 sent 3 for observation 'gear'"):
        read_observations([{"z_2d": [0, 0], "gear": gear} for gear in (0, 3)], mixed, [0, 1])


@pytest.mark.parametrize(("axes", "bins"), [((1,), 9), ((2,), 9), ((3, 1), 5), ((4,), 3)])
def test_the_finest_steps_that_keep_the_joint_actions_few(axes, bins):
    spaces = [{"move": {"size": size, "action_type": "continuous"}} for size in axes]
    assert finest_bins(map(layout, spaces)) == bins
