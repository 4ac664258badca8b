"""Actions as a number for each branch: a discrete key's choice, or an axis's value from -1 to 1.

Unlike choices, these mean the same under any `action_bins`.
"""

import numpy as np

from gdqn.bridge.layout import Layout


def values_of(choices: np.ndarray, layout: Layout) -> np.ndarray:
    """Both are [row, branch]."""
    on_axes = 2 * choices / (layout.action_bins - 1) - 1
    return np.where(_are_axes(layout), on_axes, choices).astype(np.float32)


def nearest_choices(values: np.ndarray, layout: Layout) -> np.ndarray:
    """Raises ValueError for what is no action of `layout`."""
    if values.shape[1:] != (len(layout.branches),) or not np.isfinite(values).all():
        raise ValueError("not a number for each branch")
    on_axes = np.rint((values.clip(-1, 1) + 1) * (layout.action_bins - 1) / 2)
    choices = np.where(_are_axes(layout), on_axes, values)
    if (choices % 1).any() or (choices < 0).any() or (choices >= layout.branch_sizes).any():
        raise ValueError("not a choice of a discrete key")
    return choices.astype(np.int64)


def from_declared_order(values: np.ndarray, layout: Layout) -> np.ndarray:
    """Godot RL Agents lists the keys' values as the game declares the keys, and not sorted."""
    keys = [part.key for part in layout.action_keys for _ in part.branches(layout.action_bins)]
    if values.shape[1:] != (len(keys),):
        raise ValueError("not a number for each branch")
    declared = sorted(keys, key=layout.declared_order.index) if layout.declared_order else keys
    return values[:, np.argsort(declared, kind="stable")]


def _are_axes(layout: Layout) -> list[bool]:
    parts, bins = layout.action_keys, layout.action_bins
    return [part.kind == "continuous" for part in parts for _ in part.branches(bins)]
