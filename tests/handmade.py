"""Agents whose weights are set by hand, and episodes that no game played."""

from pathlib import Path

import numpy as np
import torch

from gdqn.bridge.spaces import observation_space
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.model import Model
from gdqn.dqn.network import make_q_net
from gdqn.inspector.episodes import Episode, look_back
from gdqn.inspector.subject import Subject


def random_model(layout, net_arch=(16, 16), seed=0, **metadata):
    torch.manual_seed(seed)
    q_net = make_q_net(observation_space(layout), len(layout.action_names), list(net_arch))
    return Model(Path("handmade.zip"), q_net.eval(), 0.9, 0, Metadata(layout=layout, **metadata))


def linear_model(layout, weights, biases, **metadata):
    """`weights` is {(output, input): weight}."""
    model = random_model(layout, (), **metadata)
    layer = model.q_net.q_net[0]
    layer.weight.data.zero_()
    layer.bias.data[:] = torch.as_tensor(biases)
    for place, weight in weights.items():
        layer.weight.data[place] = weight
    return model


def played(model, seen, rewards=0.0, masks=None, parts=None, **ending):
    q = Subject.of_model(model).q_values(seen, masks)
    rewards = np.broadcast_to(np.asarray(rewards, float), len(q))
    ending["episode"] = {"r": float(rewards.sum()), "l": len(q)}
    hindsight = look_back(q, rewards, 0, model.gamma)
    return Episode(seen, q, hindsight, ending, masks=masks, reward_parts=parts or {})
