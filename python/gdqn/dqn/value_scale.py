"""Standardised Q-values, so that rewards in any units train alike."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

# A rare reward stands at most this many standard units out.
MAX_SURPRISE = 10
# A scale is kept until the spread changes by this factor, or the mean by this many spreads.
SPREAD_DRIFT, MEAN_DRIFT = 1.5, 2


@dataclass(frozen=True)
class ValueScale:
    """The network learns (Q - mean) / spread."""

    mean: float = 0.0
    spread: float = 1.0
    # False until rewards have varied, and so shown their units.
    is_known: bool = False

    @classmethod
    def fitted(cls, rewards: np.ndarray, discounts: np.ndarray) -> ValueScale:
        """The mean is the one value that best fits every step, and the spread is that of the
        returns if the steps' errors from it were independent."""
        rewards, discounts = rewards.astype(np.float64), discounts.astype(np.float64)
        # With no discount and no ending, a return has no size. This floor keeps it finite.
        mean = float(rewards.mean() / max(1 - discounts.mean(), 1e-4))
        errors = rewards + discounts * mean - mean
        spread = math.sqrt(np.square(errors).mean() / max(1 - np.square(discounts).mean(), 1e-4))
        spread = max(spread, float(np.abs(errors).max()) / MAX_SURPRISE)
        if spread <= 1e-6 * abs(mean):
            return cls(mean, abs(mean) or 1.0)
        return cls(mean, spread, is_known=True)

    def has_drifted_to(self, fitted: ValueScale) -> bool:
        if not (self.is_known and fitted.is_known):
            return not self.is_known
        ratio = fitted.spread / self.spread
        has_moved = abs(fitted.mean - self.mean) > MEAN_DRIFT * fitted.spread
        return has_moved or not 1 / SPREAD_DRIFT < ratio < SPREAD_DRIFT

    def standard_returns(self, returns: np.ndarray, discounts: np.ndarray) -> np.ndarray:
        """With these, the TD target of standard Q-values is the standard TD target."""
        if not self.mean and self.spread == 1:
            return returns
        centred = returns + (discounts.astype(np.float64) - 1) * self.mean
        return (centred / self.spread).astype(np.float32)

    def in_game_units(self, standard: Any) -> Any:
        return standard * self.spread + self.mean
