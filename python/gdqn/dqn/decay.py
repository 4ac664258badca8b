"""Pulling the weights towards simpler ones after each update, so that few episodes teach more."""

from collections.abc import Sequence

import torch

from gdqn.dqn.config import LearnerConfig


class Decay:
    def __init__(
        self,
        weights: torch.Tensor,
        layers: Sequence[tuple[torch.Tensor, torch.Tensor]],
        config: LearnerConfig,
        inputs: slice,
        axes: Sequence[slice],
    ) -> None:
        """`layers` are views of `weights`. `inputs` are the first layer's columns that take no
        image, and `axes` the last layer's rows for each continuous axis."""
        self._weights, self._config = weights, config
        self._first_layer = layers[0][0].detach()[:, inputs]
        rows = [part.detach()[axis] for axis in axes for part in layers[-1]]
        self._axes = [(own, parabola_fit(len(own)).to(own.device)) for own in rows if len(own) > 3]

    def step(self, learning_rate: float) -> None:
        config = self._config
        if config.weight_decay:
            self._weights.mul_(max(1 - learning_rate * config.weight_decay, 0))
        if config.input_decay:
            shrink_inputs(self._first_layer, learning_rate * config.input_decay)
        if config.axis_smoothing:
            # What one step of an axis learns then teaches its neighbours too.
            for rows, fit in self._axes:
                rows.lerp_(fit @ rows, min(learning_rate * config.axis_smoothing, 1))


def shrink_inputs(first_layer: torch.Tensor, amount: float) -> None:
    """Each input's weights lose `amount` of their size together, which is a group lasso.

    A game often sends a hundred rays, of which a few matter. The others fade to nothing, and the
    network cannot use them to learn its few episodes by heart.
    """
    sizes = first_layer.square().mean(dim=0).sqrt_()
    first_layer.mul_((1 - amount / (sizes + 1e-12)).clamp_(min=0))


def parabola_fit(count: int) -> torch.Tensor:
    """The matrix that turns evenly spaced values into the parabola that fits them best."""
    powers = torch.linspace(-1, 1, count)[:, None] ** torch.arange(3)
    return powers @ torch.linalg.pinv(powers)
