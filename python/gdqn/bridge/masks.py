"""Action masks, as a boolean for every choice of every branch."""

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import Observations, flat_part
from gdqn.errors import GdqnError


def masks_among(observations: Observations, layout: Layout) -> np.ndarray | None:
    """The masks that the observation key `action_mask` holds; None if there is no such key."""
    flat = flat_part(observations)
    if layout.mask_inputs is None or flat is None:
        return None
    masks = np.ones((len(flat), len(layout.discrete_choices)), bool)
    masks[:, layout.discrete_choices] = flat[:, layout.mask_inputs] != 0
    return masks


def check_masks(decisions: Decisions, layout: Layout, may_lag: bool) -> None:
    """With `may_lag`, the observation that comes with an ending may still be the last state."""
    if decisions.masks is None:
        return
    for ending in decisions.endings:
        if ending.mask is not None and _blocked(ending.mask[None], layout).any():
            ending.mask = None
    ended = [ending.agent for ending in decisions.endings] if may_lag else []
    for row, branch in np.argwhere(_blocked(decisions.masks, layout)):
        if decisions.agents[row] not in ended:
            raise GdqnError(
                f"The action mask of agent {decisions.agents[row]} allows no choice of "
                f"'{layout.branches[branch].name}'. Leave one legal, such as a pass, or end the "
                "episode when none is."
            )
        decisions.masks[row] = True


def _blocked(masks: np.ndarray, layout: Layout) -> np.ndarray:
    """[row, branch]: whether no choice is legal."""
    starts = np.cumsum([0, *layout.branch_sizes[:-1]])
    return ~np.logical_or.reduceat(masks, starts, axis=1)
