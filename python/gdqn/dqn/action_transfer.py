"""Matching the actions of an old layout to those of a new one, by their names."""

import functools
import itertools
from collections import ChainMap

import numpy as np
import torch

from gdqn.bridge.actions import Branch
from gdqn.bridge.layout import Layout

# Per branch of the old layout, a weight for each of its choices.
Mix = dict[str, np.ndarray]


def _labels(branch: Branch, other: Layout) -> list[str]:
    """Where only one of the two names a key's choices, they go by number."""
    twins = [twin for twin in other.branches if twin.name == branch.name]
    if twins and twins[0].labels == [str(value) for value in twins[0].values]:
        return [f"{value:.3g}" for value in branch.values]
    return branch.labels


def choice_names(layout: Layout, other: Layout) -> list[str]:
    return [f"{x.name}={label}" for x in layout.branches for label in _labels(x, other)]


def output_map(old: Layout, new: Layout, is_joint: bool) -> torch.Tensor:
    """[new output, old output]: each new one as a weighted sum of the old ones."""
    mixes = [_mixes(branch, old, new) for branch in new.branches]
    if is_joint:
        rows = [_expected_q(old, dict(ChainMap(*parts))) for parts in itertools.product(*mixes)]
    else:
        # A Q-value is the mean of its heads, so each head holds its advantage that many times.
        mean = _expected_q(old, {})
        advantages = (_expected_q(old, mix) - mean for mix in itertools.chain(*mixes))
        rows = [mean + len(mixes) * advantage for advantage in advantages]
    return torch.tensor(np.array(rows), dtype=torch.float32)


def _mixes(branch: Branch, old: Layout, new: Layout) -> list[Mix]:
    """What each choice of a new branch stands for. A step of an axis lies between two old ones."""
    twin = next((twin for twin in old.branches if twin.name == branch.name), None)
    if twin is None:
        return [{} for _ in branch.values]
    one_hots = np.eye(len(twin.values))
    if isinstance(branch.values[0], float) and isinstance(twin.values[0], float):
        shares = np.array([np.interp(branch.values, twin.values, row) for row in one_hots])
        return [{twin.name: column} for column in shares.T]
    known = dict(zip(_labels(twin, new), one_hots, strict=True))
    return [{twin.name: known[x]} if x in known else {} for x in _labels(branch, old)]


def _expected_q(old: Layout, mix: Mix) -> np.ndarray:
    """As weights over the old outputs. A branch that `mix` leaves out is chosen at random."""
    shares = [mix.get(x.name, np.full(len(x.values), 1 / len(x.values))) for x in old.branches]
    if old.has_joint_outputs:
        return functools.reduce(np.kron, shares)
    return np.concatenate(shares) / len(shares)
