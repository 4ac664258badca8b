"""A layout as Gymnasium spaces, and batches of observations in those spaces."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from gdqn.bridge.layout import Layout

# One array, or one per key where a game has a camera and anything else.
type Observations = Any
FLAT_KEY = "flat"


def observation_space(layout: Layout) -> spaces.Space:
    """What the network takes. The Box has no bounds: games send any range, whatever they say."""
    parts: dict[str, spaces.Space] = {}
    for camera in layout.cameras:
        channels, *sides = camera.shape
        shape = (channels * max(layout.history, 1), *sides)
        parts[camera.key] = spaces.Box(0, 255, shape, np.uint8)
    if layout.input_width:
        parts[FLAT_KEY] = spaces.Box(-np.inf, np.inf, (layout.input_width,), np.float32)
    return next(iter(parts.values())) if len(parts) == 1 else spaces.Dict(parts)


def action_space(layout: Layout) -> spaces.Space:
    if layout.has_joint_outputs:
        return spaces.Discrete(layout.n_actions)
    return spaces.MultiDiscrete(list(layout.branch_sizes))


def to_choices(actions: np.ndarray, branch_sizes: tuple[int, ...]) -> np.ndarray:
    """Joint actions as [row, branch]. The last branch changes fastest."""
    if len(branch_sizes) == 1:
        return actions[:, None]
    return np.stack(np.unravel_index(actions, branch_sizes), axis=1)


def to_joint(choices: np.ndarray, branch_sizes: tuple[int, ...]) -> np.ndarray:
    if len(branch_sizes) == 1:
        return choices[:, 0]
    return np.asarray(np.ravel_multi_index(tuple(choices.T), branch_sizes))


def each(function: Callable[..., Any], *batches: Observations) -> Observations:
    """`function` of the batches, key by key where they have keys."""
    if isinstance(batches[0], np.ndarray) or not hasattr(batches[0], "keys"):
        return function(*batches)
    return {key: function(*(batch[key] for batch in batches)) for key in batches[0].keys()}  # noqa: SIM118


def take(batch: Observations, rows: Any) -> Observations:
    return each(lambda array: array[rows], batch)


def put(batch: Observations, rows: Any, values: Observations) -> None:
    each(lambda array, new: array.__setitem__(rows, new), batch, values)


def joined(batches: list[Observations]) -> Observations:
    return each(lambda *arrays: np.concatenate(arrays), *batches)


def flat_part(batch: Observations) -> np.ndarray | None:
    """The [row, value] part of a batch; None if it has only images."""
    part = batch.get(FLAT_KEY) if isinstance(batch, dict) else batch
    return part if part is not None and part.ndim == 2 else None
