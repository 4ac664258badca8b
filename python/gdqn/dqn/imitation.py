"""Learning from demonstrations: losses that keep the shown action ahead of the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from gdqn.dqn.loss import ExtraLoss, value_of
from gdqn.dqn.replay import Replay

# Beside the agent's own steps, a batch has this many demonstrated ones for each.
DEMO_SHARE = 0.25
# The lead that a shown action should have, and how softly a maximum is taken, in standard units.
MARGIN, TEMPERATURE = 0.2, 0.1


def margin_loss(q_values: torch.Tensor, choices: torch.Tensor) -> torch.Tensor:
    """DQfD: how far the best other choice, with a margin added, is ahead of the one shown."""
    is_other = 1 - functional.one_hot(choices, q_values.shape[2])
    best = (q_values + MARGIN * is_other).amax(dim=2).mean(dim=1)
    return (best - value_of(q_values, choices)).mean()


def conservative_loss(q_values: torch.Tensor, choices: torch.Tensor) -> torch.Tensor:
    """CQL: it lowers each choice that looks better than its share of the data would suggest.

    With no game to try them in, nothing else would correct the value of an untried action.
    """
    soft_best = TEMPERATURE * (q_values / TEMPERATURE).logsumexp(dim=2).mean(dim=1)
    return (soft_best - value_of(q_values, choices)).mean()


@dataclass
class Imitation:
    # The demonstrations.
    replay: Replay
    # Without rewards, they have no TD targets and teach only through `loss`.
    has_rewards: bool
    loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor] = margin_loss
    weight: float = 1.0
    # Where only some rows of `replay` are to be imitated. They teach only through `loss`.
    rows: np.ndarray | None = None

    def state(self) -> dict[str, Any]:
        return {"replay": self.replay.state(), "has_rewards": self.has_rewards}

    def loss_on_last(self, count: int) -> ExtraLoss:
        """For a batch that ends with `count` demonstrated steps."""
        return lambda q, choices: self.weight * self.loss(q[-count:], choices[-count:])
