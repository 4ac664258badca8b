"""Between the learner's network and a stock SB3 one that takes and gives the game's own units.

Scaling folds into the first layer, clipping becomes two layers before it, and the value scale
and the mean over branches fold into the last layer.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import torch

from gdqn.dqn.heads import Heads
from gdqn.dqn.scaling import Scaling
from gdqn.dqn.value_scale import ValueScale

# The clipping layers are square, so beyond this many inputs none is clipped.
MAX_CLIPPED_INPUTS = 1024
_LAYER = re.compile(r"q_net\.(\d+)\.weight")


class Layer(NamedTuple):
    weight: torch.Tensor
    bias: torch.Tensor


@dataclass(frozen=True)
class Weights:
    """A stock Q-network's."""

    # Those of its features extractor, by their names in its state dict.
    extractor: dict[str, torch.Tensor]
    layers: list[Layer]

    @classmethod
    def of(cls, state: Mapping[str, torch.Tensor]) -> Self:
        copied = {name: tensor.detach().cpu().clone() for name, tensor in state.items()}
        numbers = [found[1] for name in copied if (found := _LAYER.fullmatch(name))]
        layers = [
            Layer(copied.pop(f"q_net.{n}.weight"), copied.pop(f"q_net.{n}.bias")) for n in numbers
        ]
        return cls(copied, layers)

    def state_dict(self) -> dict[str, torch.Tensor]:
        state = dict(self.extractor)
        for index, (weight, bias) in enumerate(self.layers):
            state |= {f"q_net.{2 * index}.weight": weight, f"q_net.{2 * index}.bias": bias}
        return state

    @property
    def net_arch(self) -> list[int]:
        return [len(layer.bias) for layer in self.layers[:-1]]

    def bounds(self) -> tuple[torch.Tensor, torch.Tensor] | None:
        """The lowest and highest inputs, if the first two layers are those of `with_scaling`."""
        if len(self.layers) < 3 or self.layers[0].weight.shape[1] > MAX_CLIPPED_INPUTS:
            return None
        first, second = self.layers[:2]
        negation = -torch.eye(first.weight.shape[1])
        if not (torch.equal(first.weight, negation) and torch.equal(second.weight, negation)):
            return None
        return first.bias - second.bias, first.bias

    def with_scaling(self, scaling: Scaling, columns: slice) -> Weights:
        """`columns` are the first layer's that take the scaled inputs."""
        scaling = scaling.to(torch.device("cpu"))
        clipping, origin = [], torch.zeros_like(scaling.low).double()
        if scaling.clips:
            # relu(span - relu(high - x)) is x clipped, less its low. No spike survives to cancel.
            negation, span = -torch.eye(len(origin)), scaling.high - scaling.low
            clipping = [Layer(negation, scaling.high), Layer(negation, span)]
            origin = scaling.high.double() - span
        weight, bias = (part.double() for part in self.layers[0])
        weight[:, columns] *= scaling.scale
        bias += weight[:, columns] @ (origin - scaling.centre)
        first = Layer(weight.float(), bias.float())
        return replace(self, layers=[*clipping, first, *self.layers[1:]])

    def with_value_scale(self, scale: ValueScale) -> Weights:
        weight, bias = self.layers[-1]
        return self._with_last(weight * scale.spread, scale.in_game_units(bias))

    def with_joint_outputs(self, heads: Heads) -> Weights:
        """An output for each joint action: the mean of its choices' outputs."""
        if heads.is_joint:
            return self
        choices = torch.as_tensor(heads.choices_of_joint_actions)
        weight, bias = self.layers[-1]
        return self._with_last(weight[choices].mean(dim=1), bias[choices].mean(dim=1))

    def with_outputs(self, outputs: torch.Tensor) -> Weights:
        """Output n becomes a copy of the present output `outputs[n]`."""
        weight, bias = self.layers[-1]
        return self._with_last(weight[outputs], bias[outputs])

    def _with_last(self, weight: torch.Tensor, bias: torch.Tensor) -> Weights:
        return replace(self, layers=[*self.layers[:-1], Layer(weight, bias)])
