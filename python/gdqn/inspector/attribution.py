"""Why this action: sharing its lead over the runner-up among the inputs.

The method is integrated gradients. Walk in a straight line from a typical observation to this
one; each input is credited with the change in the lead that its own movement caused.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from gdqn.dqn.heads import Heads
from gdqn.inspector.subject import BATCH, CAMERA_BATCH

POINTS_ON_THE_LINE = 64
# A pass through a CNN costs far more, and its shares are only shown as a blurred image.
POINTS_WITH_A_CAMERA = 16

QFunction = Callable[[torch.Tensor], torch.Tensor]


@dataclass(frozen=True, eq=False)
class Reasons:
    """For each observation, lead = typical_lead + shares.sum(), to within the line's grain."""

    best: np.ndarray
    runner_up: np.ndarray
    lead: np.ndarray
    # The lead of the same two actions at the typical observation.
    typical_lead: np.ndarray
    # [observation, input]
    shares: np.ndarray


def closest_rivals(q: np.ndarray, heads: Heads) -> np.ndarray:
    """[row, 2]: the best output and the runner-up, in the head where the choice matters most.

    With only one legal choice, the best is its own runner-up.
    """
    pairs, leads = [], []
    for start, size in zip(heads.starts, heads.sizes, strict=True):
        own_q = q[:, start : start + size]
        top_two = start + (-own_q).argsort(axis=1, kind="stable")[:, :2]
        best, second = np.take_along_axis(q, top_two, axis=1).T
        has_rival = np.isfinite(second)
        pairs.append(np.where(has_rival[:, None], top_two, top_two[:, :1]))
        leads.append(np.where(has_rival, best - second, -1))
    deciding_head = np.argmax(leads, axis=0)
    return np.asarray(np.array(pairs)[deciding_head, np.arange(len(q))])


def explain(
    q_net: QFunction,
    observations: np.ndarray,
    typical: np.ndarray,
    rivals: np.ndarray,
    has_camera: bool = False,
) -> Reasons:
    """`rivals` has the two outputs to compare for each observation."""
    ends, start = torch.as_tensor(observations), torch.as_tensor(typical, dtype=torch.float32)
    with torch.no_grad():
        q, typical_q = q_net(ends), q_net(start[None])
    pairs = torch.as_tensor(rivals)
    count = POINTS_WITH_A_CAMERA if has_camera else POINTS_ON_THE_LINE
    size = (CAMERA_BATCH if has_camera else BATCH) // count
    shares = [
        _shares(q_net, start, *part, count)
        for part in zip(ends.split(size), pairs.split(size), strict=True)
    ]
    lead, typical_lead = (_lead(values, pairs).numpy() for values in (q, typical_q.expand_as(q)))
    best, runner_up = pairs.numpy().T
    return Reasons(best, runner_up, lead, typical_lead, torch.cat(shares).numpy())


def _shares(
    q_net: QFunction, start: torch.Tensor, ends: torch.Tensor, pairs: torch.Tensor, count: int
) -> torch.Tensor:
    along = (torch.arange(count) + 0.5) / count
    points = (start + along[:, None, None] * (ends - start)).requires_grad_()
    leads = _lead(q_net(points.flatten(0, 1)), pairs.repeat(count, 1))
    (slopes,) = torch.autograd.grad(leads.sum(), points)
    return slopes.mean(dim=0) * (ends - start)


def _lead(q: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
    best, runner_up = q.gather(1, pairs).unbind(1)
    return best - runner_up
