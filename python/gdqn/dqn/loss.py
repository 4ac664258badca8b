"""The DQN loss: the tabular update, with a network in place of the table."""

from collections.abc import Callable

import torch
from torch.nn import functional

from gdqn.bridge.spaces import Observations
from gdqn.dqn.replay import Batch

# Gives [row, head, choice]. An action is a choice in each head, and its Q-value is their mean.
# With one action key there is one head, and this is plain DQN.
QFunction = Callable[[Observations], torch.Tensor]
# Takes a batch's Q-values and choices, and gives a loss to add to that of the TD errors.
ExtraLoss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def value_of(q: torch.Tensor, choices: torch.Tensor) -> torch.Tensor:
    return q.gather(2, choices.unsqueeze(2)).mean(dim=(1, 2))


def next_value(
    q_net: QFunction, target_net: QFunction, batch: Batch, double_q: bool
) -> torch.Tensor:
    """max Q(next), with Q from the slowly moving target network."""
    with torch.no_grad():
        next_q = target_net(batch.next_observations)
        # In Double DQN one network chooses and the other values, so luck is not counted twice.
        preferences = q_net(batch.next_observations) if double_q else next_q
        if batch.next_masks is not None:
            preferences = preferences.masked_fill(~batch.next_masks, -torch.inf)
        return value_of(next_q, preferences.max(dim=2).indices)


def td_target(batch: Batch, max_next_q: torch.Tensor) -> torch.Tensor:
    """reward + gamma * max Q(next)"""
    return torch.addcmul(batch.returns, batch.discounts, max_next_q)


def dqn_loss(
    q_values: torch.Tensor, choices: torch.Tensor, target: torch.Tensor, huber_delta: float = 1.0
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The Huber loss of the TD error, with the Q-values and TD errors behind it.

    An error beyond `huber_delta` pulls no harder than one of that size. That tames outliers, but
    a rare disaster then counts for less than it costs, and the agent takes more risks.
    """
    q = value_of(q_values, choices)
    td_error = target - q.detach()
    return functional.huber_loss(q, target, delta=huber_delta), q.detach(), td_error
