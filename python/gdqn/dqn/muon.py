"""`optimizer: muon`: hidden layers step along their gradient made orthogonal; the rest is Adam.

A layer's gradient is dominated by a few directions, those of the commonest patterns. Giving every
direction the same length lets rare patterns be learned as fast, at a cost per update.
"""

from collections.abc import Iterable
from typing import Any

import torch

from gdqn.dqn.optimizer import FlatAdam

MOMENTUM = 0.95
# The size of a weight's typical step, in learning rates.
STEP_SIZE = 0.2
# The quintic Newton-Schulz iteration of Jordan and others (2024).
ITERATIONS, COEFFICIENTS = 4, (3.4445, -4.775, 2.0315)


def orthogonalized(matrix: torch.Tensor) -> torch.Tensor:
    """The same singular vectors, with every singular value brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    linear, cubic, quintic = COEFFICIENTS
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(ITERATIONS):
        square = matrix @ matrix.T
        polynomial = torch.addmm(square, square, square, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=linear)
    return matrix


class FlatMuon(FlatAdam):
    def __init__(
        self, parameters: Iterable[torch.nn.Parameter], weights: torch.Tensor, learning_rate: float
    ) -> None:
        super().__init__(parameters, weights, learning_rate)
        self._state["momentum"] = torch.zeros_like(weights)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """A run may have used Adam until now."""
        super().load_state_dict(self._state | state)

    def _follow(self, gradient: torch.Tensor) -> None:
        vectors = (self.weights, gradient, self._state["momentum"])
        for weight, own_gradient, momentum in zip(*map(self._hidden, vectors), strict=True):
            momentum.lerp_(own_gradient, 1 - MOMENTUM)
            size = self.learning_rate * STEP_SIZE * max(weight.shape) ** 0.5
            weight.sub_(orthogonalized(momentum), alpha=size)
            own_gradient.zero_()
        super()._follow(gradient)

    def _hidden(self, vector: torch.Tensor) -> list[torch.Tensor]:
        """Views of every weight matrix but the last."""
        parts = vector.split([parameter.numel() for parameter in self.parameters])
        shaped = [part.view_as(x) for part, x in zip(parts, self.parameters, strict=True)]
        return [part for part in shaped if part.ndim == 2][:-1]
