"""95% confidence intervals for scores."""

import math

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.959964


def rate_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest at rates near 0 and 1."""
    spread = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    centre, scale = successes + Z_95**2 / 2, trials + Z_95**2
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def mean_margin(samples: ArrayLike) -> np.ndarray:
    """Half the width of the normal interval around the mean along the first axis."""
    values = np.asarray(samples, dtype=np.float64)
    if len(values) < 2:
        return np.zeros(values.shape[1:])
    return np.asarray(Z_95 * values.std(axis=0, ddof=1) / math.sqrt(len(values)))
