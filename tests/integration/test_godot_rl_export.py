"""`export-model --format godot-rl`, read as Godot RL Agents' Sync node reads it."""

import numpy as np
import onnxruntime
import pytest
import torch

from gdqn import GdqnError, load_model
from gdqn.bridge.masks import masks_among
from gdqn.bridge.spaces import observation_space
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.model import Model, heads_of
from gdqn.dqn.network import make_q_net
from support import layout_of, save_model

MOVE = {"size": 3, "action_type": "discrete"}
AIM = {"size": 2, "action_type": "continuous"}
BOX = {"size": [5], "space": "box"}


def saved(layout):
    torch.manual_seed(0)
    q_net = make_q_net(observation_space(layout), sum(heads_of(layout).sizes), [16])
    return save_model("m.zip", Model(None, q_net, 0.9, 0, Metadata(layout=layout)))


def as_sync_reads(output, space, size):
    """The keys in declared order. Unless all are axes, each axis has a deviation to skip."""
    are_all_axes = all(part["action_type"] == "continuous" for part in space.values())
    has_deviations = not (are_all_axes and size == sum(part["size"] for part in space.values()))
    action, start = {}, 0
    for key, part in space.items():
        values = output[start : start + part["size"]]
        is_discrete = part["action_type"] == "discrete"
        action[key] = int(values.argmax()) if is_discrete else values.tolist()
        start += part["size"] * (2 if has_deviations and not is_discrete else 1)
    return action


@pytest.mark.parametrize(
    ("space", "observed"),
    [
        ({"move": MOVE, "jump": MOVE | {"size": 2}}, {"obs": BOX}),
        ({"turn": AIM, "aim": AIM | {"size": 6}}, {"obs": BOX}),
        ({"turn": AIM, "move": MOVE, "aim": AIM}, {"obs": BOX}),
        ({"move": MOVE}, {"obs": BOX, "action_mask": {"size": [3], "space": "box"}}),
    ],
    ids=["keys", "many axes", "both", "a mask"],
)
def test_a_sync_node_would_take_the_greedy_action(gdqn, space, observed):
    layout = layout_of(space, observed)
    path = gdqn("export-model", saved(layout), "--format", "godot-rl", "--out", "agent")["path"]
    rng = np.random.default_rng(0)
    inputs = {"obs": rng.normal(0, 3, (200, 5)).astype(np.float32)}
    if "action_mask" in observed:
        inputs["action_mask"] = 1 - np.eye(3, dtype=np.float32)[rng.integers(3, size=200)]
    session = onnxruntime.InferenceSession(path)

    feed = inputs | {"state_ins": np.ones(200, np.float32)}
    outputs, states = session.run(["output", "state_outs"], feed)

    model, seen = load_model("m.zip"), np.concatenate([inputs[key] for key in sorted(inputs)], 1)
    expected = list(
        map(layout.action, model.heads.best(model.q_values(seen), masks_among(seen, layout)))
    )
    size = session.get_outputs()[0].shape[1]
    assert [as_sync_reads(row, space, size) for row in outputs] == expected
    assert len(set(map(str, expected))) > 2 and len(states) == 200


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (layout_of({"move": MOVE}, history=2), "has a history"),
        (layout_of({"move": MOVE}, sends_mask=True), "get_action_mask"),
        (layout_of({"move": MOVE, "aim": AIM}, declared_order=()), "--env-path"),
    ],
)
def test_what_a_sync_node_cannot_play_is_refused(gdqn, layout, cause):
    with pytest.raises(GdqnError, match=cause):
        gdqn("export-model", saved(layout), "--format", "godot-rl", "--out", "agent")
