"""A dueling last layer: Q(state, action) = value(state) + advantage(state, action).

Most of a Q-value is the worth of the state. With one output for that, every step teaches it, and
the other outputs learn only what decides the action: how the choices differ.
"""

from dataclasses import replace

import torch

from gdqn.dqn.folding import Layer, Weights
from gdqn.dqn.heads import Heads


def dueling_q(outputs: torch.Tensor, heads: Heads) -> torch.Tensor:
    """[row, advantages and then the value] as [row, head, choice]. A head's advantages sum to 0."""
    advantages, value = heads.split(outputs[:, :-1]), outputs[:, -1:, None]
    shares = torch.as_tensor(heads.shares, device=outputs.device)
    return advantages + (value - (advantages * shares).sum(dim=2, keepdim=True))


def start_level(weight: torch.Tensor, bias: torch.Tensor) -> None:
    """A new network prefers no choice by much, so that the first real differences show."""
    with torch.no_grad():
        weight[:-1] *= 0.1
        bias[:-1] = 0


def folded(weights: Weights, heads: Heads) -> Weights:
    """The same Q-values from a plain last layer, since the sum is linear."""
    weight, bias = weights.layers[-1]
    columns = heads.joined(dueling_q(torch.cat([weight.T, bias[None]]), heads))
    last = Layer(columns[:-1].T.contiguous(), columns[-1].clone())
    return replace(weights, layers=[*weights.layers[:-1], last])


def unfolded(weights: Weights, heads: Heads) -> Weights:
    """The same Q-values from a dueling last layer."""

    def with_value(rows: torch.Tensor) -> torch.Tensor:
        means = [own.mean(dim=0, keepdim=True) for own in rows.split(heads.sizes)]
        return torch.cat([rows, torch.stack(means).mean(dim=0)])

    return replace(
        weights, layers=[*weights.layers[:-1], Layer(*map(with_value, weights.layers[-1]))]
    )
