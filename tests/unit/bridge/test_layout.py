import numpy as np
import pytest

from gdqn.bridge import replies
from gdqn.bridge.layout import read_layout
from gdqn.errors import GdqnError

OBS = {"obs": {"size": [2], "space": "box"}}
MOVE = {"size": 2, "action_type": "discrete", "names": ["stay", "go"]}
JUMP = {"size": 2, "action_type": "discrete"}


def layout(actions, observations=OBS, bins=3):
    return read_layout({"observation_space": observations, "action_space": actions}, bins)


def test_joint_actions_do_not_depend_on_the_declared_order():
    joint = layout({"move": MOVE, "jump": JUMP})
    assert joint == layout({"jump": JUMP, "move": MOVE})
    assert joint.action_names == ["jump=0 stay", "jump=0 go", "jump=1 stay", "jump=1 go"]
    assert joint.actions[2] == {"jump": 1, "move": 0}


def test_continuous_axes_are_cut_into_bins():
    steer = {"steer": {"size": 2, "action_type": "continuous"}}
    assert layout(steer).actions[5] == {"steer": [0.0, 1.0]}
    assert layout(steer, bins=5).action_names[1] == "steer=-1,-0.5"


@pytest.mark.parametrize("axes", [7, 10**9])
def test_too_many_joint_actions_are_refused(axes):
    with pytest.raises(GdqnError, match=r"limit is 1,024.*action_bins"):
        layout({"arm": {"size": axes, "action_type": "continuous"}})


def test_agents_of_two_kinds_are_refused():
    with pytest.raises(GdqnError, match="agents differ"):
        layout([{"move": MOVE}, {"jump": JUMP}], [OBS, OBS])


@pytest.mark.parametrize("actions", [None, {"move": 5}, {"move": {"size": 0}}, []])
def test_unreadable_spaces_are_refused(actions):
    with pytest.raises(GdqnError, match="cannot read"):
        layout(actions)


def test_keys_flatten_in_sorted_order_with_one_hot_values():
    mixed = layout({"move": MOVE}, {"z_2d": OBS["obs"], "gear": {"size": 3, "space": "discrete"}})
    assert mixed.observation_names == ["gear=0", "gear=1", "gear=2", "z_2d[0]", "z_2d[1]"]
    flat = replies.read_observations([{"z_2d": [7, -8], "gear": 2}], mixed)
    np.testing.assert_array_equal(flat, [[0, 0, 1, 7, -8]])
    with pytest.raises(GdqnError, match="Agent 1 sent 3 for observation 'gear'"):
        replies.read_observations([{"z_2d": [0, 0], "gear": gear} for gear in (0, 3)], mixed)
