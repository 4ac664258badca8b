"""Continuous axes start coarse, and get their finer steps once the agent can play.

Fine steps from the start make random play timid, and spread the data thin. So at first each fine
step's value lies on the line between its coarse neighbours, where it can never be the best.
"""

from collections.abc import Sequence

import numpy as np
import torch


def coarse_steps(bins: int) -> list[int]:
    """The two ends and the middle."""
    return sorted({0, bins // 2, bins - 1})


def interpolation(bins: int) -> torch.Tensor:
    """The matrix that puts each fine step's value on the line between its coarse neighbours."""
    coarse, matrix = coarse_steps(bins), np.zeros((bins, bins), np.float32)
    for step, own_share in zip(coarse, np.eye(len(coarse)), strict=True):
        matrix[:, step] = np.interp(np.arange(bins), coarse, own_share)
    return torch.from_numpy(matrix)


class FineSteps:
    def __init__(self, axes: Sequence[slice], last_layer: Sequence[torch.Tensor]) -> None:
        """`axes` are the outputs of each continuous axis, and `last_layer` a weight and a bias."""
        self.outputs: list[int] = []
        self._rows: list[tuple[torch.Tensor, torch.Tensor]] = []
        for axis in axes:
            bins = axis.stop - axis.start
            if fine := [axis.start + n for n in range(bins) if n not in coarse_steps(bins)]:
                self.outputs += fine
                matrix = interpolation(bins).to(last_layer[0].device)
                self._rows += [(part.detach()[axis], matrix) for part in last_layer]

    def pull_to_lines(self, share: float) -> None:
        for rows, matrix in self._rows:
            rows.lerp_(matrix @ rows, share)
