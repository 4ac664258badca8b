"""The file that addons/gdqn/policy_file.gd reads. docs/play.md describes it."""

import base64
import hashlib
from typing import Any

import orjson
import torch

from gdqn.bridge.layout import Layout
from gdqn.dqn.folding import Weights
from gdqn.dqn.model import Model
from gdqn.errors import GdqnError

FORMAT, VERSION = "gdqn-policy", 2
# At this size one decision already takes a whole frame.
MAX_WEIGHTS = 5_000_000
_ACTIVATIONS = {torch.nn.ReLU: "relu", torch.nn.Tanh: "tanh"}
_USE_ONNX = "Export it with `gdqn export-model --format onnx`"


def policy_file(model: Model, layout: Layout | None = None) -> bytes:
    """`layout` is the game's, for a model that gdqn did not train and that does not carry one."""
    metadata = model.metadata
    layout = metadata.layout if metadata else layout
    if layout and layout.cameras:
        raise GdqnError(
            f"{model.path} observes a camera ({layout.cameras[0].key}), and GDScript is too slow "
            f"for its convolutions. {_USE_ONNX}, or train on rays instead."
        )
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "game": metadata and metadata.game,
        "behavior": (metadata and metadata.declared_behavior) or "",
        "action_repeat": metadata and metadata.action_repeat,
        **_layout_fields(layout),
        **_network_fields(model),
    }
    lines = [b' "%s": %s' % (key.encode(), orjson.dumps(value)) for key, value in fields.items()]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def _layout_fields(layout: Layout | None) -> dict[str, Any]:
    if layout is None:
        unknown = {"observations": None, "action_space": None}
        empty: dict[str, Any] = {"observation_names": [], "action_names": [], "actions": []}
        return unknown | empty | {"history": 0, "joint": True, "action_bins": 3}
    return {
        "observations": {part.key: f"{part.kind} {part.width}" for part in layout.observations},
        "observation_names": layout.given_names,
        "action_space": {part.key: f"{part.kind} {part.size}" for part in layout.action_keys},
        "action_names": layout.action_names,
        "actions": layout.actions,
        "history": layout.history,
        "joint": layout.has_joint_outputs,
        "action_bins": layout.action_bins,
    }


def _network_fields(model: Model) -> dict[str, Any]:
    activation, stock = model.q_net.activation_fn, Weights.of(model.q_net.state_dict())
    # GDScript clamps each input in place of the two layers that do that.
    bounds = stock.bounds() if activation is torch.nn.ReLU else None
    layers = stock.layers[2:] if bounds else stock.layers
    if activation not in _ACTIVATIONS:
        raise GdqnError(
            f"{model.path} uses {activation.__name__}, and the GDScript network has only ReLU "
            f"and Tanh. {_USE_ONNX}."
        )
    layer_numbers = [part.flatten() for layer in layers for part in layer]
    numbers = torch.cat([*(bounds or ()), *layer_numbers])
    if len(numbers) > MAX_WEIGHTS:
        raise GdqnError(
            f"{model.path} has {len(numbers):,} weights; the limit for GDScript is "
            f"{MAX_WEIGHTS:,}. {_USE_ONNX}, or train with a smaller net_arch."
        )
    weights = base64.b64encode(numbers.numpy().astype("<f4").tobytes())
    return {
        "activation": _ACTIVATIONS[activation],
        "layer_sizes": [layers[0].weight.shape[1], *(len(layer.bias) for layer in layers)],
        "clips_inputs": bounds is not None,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "weights": weights.decode(),
    }
