"""A layout as Gymnasium spaces, and batches of observations in those spaces."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from gdqn.bridge.layout import Layout

# One array, or one per key where a game has a camera and anything else.
Observations: TypeAlias = Any
FLAT_KEY = "flat"


def observation_space(layout: Layout) -> spaces.Space:
    """A flat Box without bounds: godot-rl declares -1..1, but games send any range."""
    parts = {part.key: spaces.Box(0, 255, part.shape, np.uint8) for part in layout.cameras}
    if layout.width:
        parts[FLAT_KEY] = spaces.Box(-np.inf, np.inf, (layout.width,), np.float32)
    return next(iter(parts.values())) if len(parts) == 1 else spaces.Dict(dict(parts))


def each(function: Callable[..., Any], *batches: Observations) -> Observations:
    """`function` of the batches, key by key where they have keys."""
    if isinstance(batches[0], dict | spaces.Dict):
        return {key: function(*(batch[key] for batch in batches)) for key in batches[0].keys()}  # noqa: SIM118
    return function(*batches)
