"""A Q-network in the form that web/network.js runs, so that the page can try other inputs."""

from typing import Any

import torch

from gdqn.inspector.packing import packed_bytes
from gdqn.inspector.steps import MAX_INPUTS_SHOWN
from gdqn.inspector.subject import Subject


def page_network(subject: Subject, max_bytes: int) -> dict[str, Any] | None:
    """None for a table, for a network with a camera, and for one that is too large."""
    is_too_wide = len(subject.observation_names) > MAX_INPUTS_SHOWN
    if not subject.model or subject.camera_keys or is_too_wide:
        return None
    modules = list(subject.model.q_net.q_net)
    layers = [module for module in modules if isinstance(module, torch.nn.Linear)]
    numbers = torch.cat([part.flatten() for layer in layers for part in (layer.weight, layer.bias)])
    weights = packed_bytes(numbers.detach().cpu().numpy().astype("<f4").tobytes())
    if len(weights) > max_bytes:
        return None
    return {
        "sizes": [layers[0].in_features, *(layer.out_features for layer in layers)],
        "activation": type(modules[1]).__name__ if len(layers) > 1 else None,
        "weights": weights,
    }
