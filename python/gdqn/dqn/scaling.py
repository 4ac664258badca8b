"""Standardised inputs, so that observations in any units train alike."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import torch

# The shares of an input's values left out at each end, from its core outwards. Its range takes
# in each next share, unless that would widen it this many times over: those values are spikes.
TAILS = (0.05, 0.01, 0.001)
SPIKE_RATIO = 10
# A rare value stands at most this many standard units from the usual one.
MAX_SPAN = 10
# An input keeps its scaling until its spread changes by this factor, or its mean by this many
# standard units. A change disturbs a young network.
SPREAD_DRIFT, MEAN_DRIFT = 1.5, 0.5


@dataclass(frozen=True)
class Scaling:
    """Clips each input to low..high, then gives (input - centre) * scale."""

    low: torch.Tensor
    high: torch.Tensor
    centre: torch.Tensor
    # 0 for an input that has never varied.
    scale: torch.Tensor

    @classmethod
    def neutral(cls, width: int, bound: float) -> Self:
        ones = torch.ones(width)
        return cls(-bound * ones, bound * ones, 0 * ones, ones)

    @classmethod
    def fitted(cls, sample: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> Self:
        """`lowest` and `highest` are over all that is stored, as a sample may miss a rare value."""
        # One sort is five times faster than np.quantile at both ends.
        values = np.sort(sample, axis=0).astype(np.float64)
        left_out = [int(share * (len(values) - 1)) for share in TAILS]
        lows = [*(values[count] for count in left_out), lowest]
        highs = [*(values[-1 - count] for count in left_out), highest]
        low, high = lows[0], highs[0]
        for wider_low, wider_high in zip(lows[1:], highs[1:], strict=True):
            reach = np.where(high > low, SPIKE_RATIO * (high - low), np.inf)
            low = np.where(low - wider_low <= reach, wider_low, low)
            high = np.where(wider_high - high <= reach, wider_high, high)
        span, tamed = high - low, values.clip(low, high)
        spread = np.maximum(tamed.std(axis=0), span / MAX_SPAN)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-30)
        parts = (low - span / 2, high + span / 2, tamed.mean(axis=0), scale)
        return cls(*(torch.tensor(part, dtype=torch.float32) for part in parts))

    @property
    def clips(self) -> bool:
        return bool(self.low.isfinite().all())

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs.clamp(self.low, self.high).sub_(self.centre).mul_(self.scale)

    def unclipped(self) -> Scaling:
        endless = torch.full_like(self.low, torch.inf)
        return Scaling(-endless, endless, self.centre, self.scale)

    def remembering(self, earlier: Scaling) -> Scaling:
        """An input that has stopped varying keeps its `earlier` scale, and so its weights."""
        return replace(self, scale=torch.where(self.scale > 0, self.scale, earlier.scale))

    def following(self, fitted: Scaling) -> Scaling:
        """`fitted`, but with this centre and scale for every input that has hardly drifted."""
        has_moved = (fitted.centre - self.centre).abs() * fitted.scale > MEAN_DRIFT
        has_grown = self.scale > SPREAD_DRIFT * fitted.scale
        has_shrunk = fitted.scale > SPREAD_DRIFT * self.scale
        has_drifted = has_moved | has_grown | has_shrunk
        centre = torch.where(has_drifted, fitted.centre, self.centre)
        scale = torch.where(has_drifted, fitted.scale, self.scale)
        return Scaling(fitted.low, fitted.high, centre, scale)

    def to(self, device: torch.device) -> Scaling:
        return Scaling(*(getattr(self, part.name).to(device) for part in fields(self)))
