"""Adam with gradient clipping, over one flat vector of weights.

A small network spends its time on calls, not arithmetic. With every weight in one vector, a step
is three calls however many layers there are. The update itself is torch's own `adam` function.

`torch.optim.Adam(fused=True)` with `clip_grad_norm_` does the same job more slowly. For a
34-64-64-5 network and a batch of 256, an update took 640 µs of CPU time against 410 µs here. Its
first use also imports torch's compiler, which took 1.2 s and 73 MB (torch 2.13, one thread).
"""

from collections.abc import Iterable

import torch
from torch.optim.adam import adam


def flatten(parameters: Iterable[torch.nn.Parameter]) -> torch.Tensor:
    """One vector, of which each parameter becomes a view."""
    parameters = list(parameters)
    vector = torch.nn.utils.parameters_to_vector(parameters).detach()
    torch.nn.utils.vector_to_parameters(vector, parameters)
    return vector


class FlatAdam:
    def __init__(
        self, parameters: Iterable[torch.nn.Parameter], weights: torch.Tensor, learning_rate: float
    ) -> None:
        """`weights` is what `flatten` made of the `parameters`."""
        self.parameters = list(parameters)
        self.weights = weights
        self.learning_rate = learning_rate
        self._state = {
            "mean": torch.zeros_like(weights),
            "square": torch.zeros_like(weights),
            "step": weights.new_zeros(()),
        }

    def step(self, loss: torch.Tensor, max_grad_norm: float) -> None:
        gradients = torch.autograd.grad(loss, self.parameters)
        gradient = torch.cat([part.reshape(-1) for part in gradients])
        excess = (gradient.norm().item() + 1e-6) / max_grad_norm
        if excess > 1:
            gradient /= excess
        self._follow(gradient)

    def _follow(self, gradient: torch.Tensor) -> None:
        adam(
            params=[self.weights],
            grads=[gradient],
            exp_avgs=[self._state["mean"]],
            exp_avg_sqs=[self._state["square"]],
            max_exp_avg_sqs=[],
            state_steps=[self._state["step"]],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self.learning_rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )

    def state_dict(self) -> dict[str, torch.Tensor]:
        return self._state

    def load_state_dict(self, state: dict[str, torch.Tensor]) -> None:
        for name, tensor in self._state.items():
            tensor.copy_(state[name])
