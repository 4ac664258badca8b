"""Adam with gradient clipping over one flat vector of weights.

A small network spends its time on calls, not arithmetic. With every weight in one vector, a
step is three calls however many layers there are. It also avoids `torch.optim.Optimizer`,
whose first use imports torch's compiler and costs a second.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch.optim.adam import adam


def flatten(parameters: Iterable[torch.nn.Parameter]) -> torch.Tensor:
    """One vector, of which each parameter becomes a view."""
    parameters = list(parameters)
    vector = torch.nn.utils.parameters_to_vector(parameters).detach()
    torch.nn.utils.vector_to_parameters(vector, parameters)
    return vector


class FlatAdam:
    def __init__(self, parameters: Iterable[torch.nn.Parameter], lr: float) -> None:
        self.parameters = list(parameters)
        self.learning_rate = lr

    def attach(self, weights: torch.Tensor) -> None:
        """`weights` is what `flatten` made of the parameters, once they were on their device."""
        self.weights = weights
        self._state = {
            "mean": torch.zeros_like(self.weights),
            "square": torch.zeros_like(self.weights),
            "step": self.weights.new_zeros(()),
        }

    def descend(self, loss: torch.Tensor, max_grad_norm: float) -> None:
        gradient = torch.cat(
            [part.reshape(-1) for part in torch.autograd.grad(loss, self.parameters)]
        )
        excess = (gradient.norm().item() + 1e-6) / max_grad_norm
        if excess > 1:
            gradient /= excess
        state = self._state
        adam(
            [self.weights],
            [gradient],
            [state["mean"]],
            [state["square"]],
            [],
            [state["step"]],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self.learning_rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )

    def state_dict(self) -> dict[str, Any]:
        return self._state

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, tensor in self._state.items():
            tensor.copy_(state[name])
