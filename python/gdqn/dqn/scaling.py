"""Standardised inputs, so that observations of any range train alike."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces

from gdqn.bridge.spaces import FLAT_KEY, Observations

# An input that hardly varied at first may vary later. This floor, as a share of its size or of
# the usual range of 1, keeps it from then swamping the others.
MIN_SPREAD = 0.1


class Scaling(torch.nn.Module):
    """Stands in for the Flatten layer of an SB3 Q-network, which keeps taking raw observations."""

    scale: torch.Tensor
    shift: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(width))
        self.register_buffer("shift", torch.zeros(width))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.addcmul(self.shift, inputs, self.scale)

    def fit(self, observations: Observations) -> None:
        flat = observations[FLAT_KEY] if isinstance(observations, dict) else observations
        mean, spread = flat.mean(axis=0, dtype=np.float64), flat.std(axis=0, dtype=np.float64)
        scale = 1 / np.maximum(spread, MIN_SPREAD * np.maximum(np.abs(mean), 1))
        self.scale.copy_(torch.from_numpy(scale))
        self.shift.copy_(torch.from_numpy(-mean * scale))

    def attach(self, extractor: Any) -> None:
        if hasattr(extractor, "extractors"):
            extractor.extractors[FLAT_KEY] = self
        else:
            extractor.flatten = self


def flat_width(space: spaces.Space) -> int:
    """How many inputs `Scaling` would cover: 0 for images, which SB3 scales itself."""
    part = space.get(FLAT_KEY) if isinstance(space, spaces.Dict) else space
    return part.shape[0] if isinstance(part, spaces.Box) and len(part.shape) == 1 else 0


def folded(q_net: Any, scaling: Scaling | None) -> dict[str, torch.Tensor]:
    """A stock Q-network's weights that compute the same, with `scaling` in the first layer."""
    weights = {
        name: tensor.detach().cpu().clone()
        for name, tensor in q_net.state_dict().items()
        if not name.endswith((".scale", ".shift"))
    }
    if scaling is None:
        return weights
    start = 0
    for key, extractor in getattr(q_net.features_extractor, "extractors", {}).items():
        if key == FLAT_KEY:
            break
        start += extractor.features_dim
    columns = weights["q_net.0.weight"][:, start : start + len(scaling.scale)]
    weights["q_net.0.bias"] += columns @ scaling.shift.cpu()
    columns *= scaling.scale.cpu()
    return weights
