"""The DQN loss: the tabular update, with a network in place of the table."""

from collections.abc import Callable

import torch
from torch.nn import functional

from gdqn.bridge.spaces import Observations
from gdqn.dqn.replay import Batch

QFunction = Callable[[Observations], torch.Tensor]


def td_target(
    q_net: QFunction, target_net: QFunction, batch: Batch, double_q: bool
) -> torch.Tensor:
    """reward + gamma * max Q(next), with Q from the slowly moving target network."""
    with torch.no_grad():
        next_q = target_net(batch.next_observations)
        if double_q:
            # One network chooses and the other values, so lucky errors are not counted twice.
            choice = q_net(batch.next_observations).argmax(dim=1, keepdim=True)
            next_value = next_q.gather(1, choice).squeeze(1)
        else:
            next_value = next_q.amax(dim=1)
        return torch.addcmul(batch.returns, batch.discounts, next_value)


def dqn_loss(
    q_net: QFunction, target_net: QFunction, batch: Batch, double_q: bool, huber_delta: float = 1.0
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The Huber loss of the TD error, with the Q-values and TD errors behind it.

    An error beyond `huber_delta` pulls no harder than one of that size. That tames outliers, but
    a rare disaster then counts for less than it costs, and the agent takes more risks.
    """
    target = td_target(q_net, target_net, batch, double_q)
    q = q_net(batch.observations).gather(1, batch.actions.unsqueeze(1)).squeeze(1)
    td_error = target - q.detach()
    return functional.huber_loss(q, target, delta=huber_delta), q.detach(), td_error
