"""`curiosity: true`: a second Q-network explores, paid for novelty as well as by the game.

The network that is scored and shipped learns from the same steps, but never sees the bonus.
"""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces

from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.novelty import Novelty
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.replay import Batch, Replay
from gdqn.dqn.updater import Updater

# What a whole future of states of usual novelty is worth, in standard units.
NOVELTY_VALUE = 1.0
# Where only some agents are curious, others take over after so many steps.
TURN_STEPS = 10_000
GOLDEN_RATIO = (1 + 5**0.5) / 2


class Curiosity:
    def __init__(
        self,
        space: spaces.Space,
        learner: QLearner,
        replay: Replay,
        config: LearnerConfig,
        rng: np.random.Generator,
    ) -> None:
        self.learner = learner
        self.updater = Updater(learner, replay, config, rng, self._bonus)
        self._novelty = Novelty(space, learner.device)
        self._step_value = NOVELTY_VALUE * max(1 - config.gamma, 0.01)

    def state(self) -> dict[str, Any]:
        return {"learner": self.learner.state(), "novelty": self._novelty.state()}

    def restore(self, state: dict[str, Any]) -> None:
        self.learner.restore(state["learner"])
        self._novelty.restore(state["novelty"])

    def _bonus(self, batch: Batch) -> torch.Tensor:
        """For the state that each step leads to. An ending leads to none."""
        novelty = self._novelty.see(self.learner.inputs(batch.next_observations))
        goes_on = torch.as_tensor(batch.discounts > 0, device=novelty.device)
        return self._step_value * novelty * goes_on


def whose_turn(agents: np.ndarray, timesteps: int, share: float) -> np.ndarray:
    """Which of these agents are curious now. Multiples of the golden ratio spread them evenly."""
    return np.asarray((agents + timesteps // TURN_STEPS) * GOLDEN_RATIO % 1 < share)
