"""One recorded episode of one agent."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.bridge.decisions import TRUNCATED
from gdqn.bridge.spaces import Observations


@dataclass(frozen=True)
class Episode:
    """Row t has what the agent saw at decision t, what it chose, and the reward that followed."""

    # As the game sent them, with no history.
    observations: Observations
    # [decision, choice], over all branches. None for a game with no masks.
    masks: np.ndarray | None
    # [decision, branch]
    choices: np.ndarray
    rewards: np.ndarray
    # That of its ending.
    info: dict[str, Any]
    # The state in which it ended, where the game sent it.
    last_observation: Observations = None
    last_mask: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.choices)

    @property
    def is_truncated(self) -> bool:
        return bool(self.info.get(TRUNCATED))
