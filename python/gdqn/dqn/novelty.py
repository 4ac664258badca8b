"""How new a state is, by random network distillation (RND).

One network learns to give the outputs of another, which is random and fixed. It has had no
practice on a rare state, so its error there is large.
"""

from typing import Any

import torch
from gymnasium import spaces
from torch.nn import functional

from gdqn.bridge.spaces import Observations
from gdqn.dqn.optimizer import FlatAdam, flatten

HIDDEN_UNITS, OUTPUTS, LEARNING_RATE = 64, 16, 1e-3
# An image counts by the mean colours of a grid with this many cells a side.
IMAGE_SIDE = 8
# The weight of the latest batch in the usual error, and how many times that an error may count.
RECENCY, MOST_NOVELTY = 0.01, 10.0


class Novelty:
    def __init__(self, space: spaces.Space, device: torch.device) -> None:
        parts = space.values() if isinstance(space, spaces.Dict) else [space]
        shapes = [part.shape or () for part in parts]
        width = sum(shape[0] * (IMAGE_SIDE**2 if len(shape) == 3 else 1) for shape in shapes)
        self._fixed, self._predictor = _network(width).to(device), _network(width).to(device)
        self._vectors = [flatten(net.parameters()) for net in (self._fixed, self._predictor)]
        self._optimizer = FlatAdam(self._predictor.parameters(), self._vectors[1], LEARNING_RATE)
        self._usual_error = 0.0

    def see(self, inputs: Observations) -> torch.Tensor:
        """Each row's novelty, where 1 is usual. Afterwards these states are less new."""
        features = _features(inputs)
        with torch.no_grad():
            wanted = self._fixed(features)
        errors = (self._predictor(features) - wanted).square().mean(dim=1)
        loss = errors.mean()
        self._optimizer.step(loss, max_grad_norm=torch.inf)
        share = RECENCY if self._usual_error else 1
        self._usual_error += share * (loss.item() - self._usual_error)
        return (errors.detach() / max(self._usual_error, 1e-12)).clamp_(max=MOST_NOVELTY)

    def state(self) -> dict[str, Any]:
        optimizer = self._optimizer.state_dict()
        return {"networks": self._vectors, "optimizer": optimizer, "usual": self._usual_error}

    def restore(self, state: dict[str, Any]) -> None:
        for vector, saved in zip(self._vectors, state["networks"], strict=True):
            vector.copy_(saved)
        self._optimizer.load_state_dict(state["optimizer"])
        self._usual_error = state["usual"]


def _network(width: int) -> torch.nn.Sequential:
    first, last = torch.nn.Linear(width, HIDDEN_UNITS), torch.nn.Linear(HIDDEN_UNITS, OUTPUTS)
    return torch.nn.Sequential(first, torch.nn.ReLU(), last)


def _features(inputs: Observations) -> torch.Tensor:
    parts = inputs.values() if isinstance(inputs, dict) else [inputs]
    return torch.cat([_shrunk(part) if part.ndim == 4 else part for part in parts], dim=1)


def _shrunk(images: torch.Tensor) -> torch.Tensor:
    return functional.adaptive_avg_pool2d(images / 255, IMAGE_SIDE).flatten(start_dim=1)
