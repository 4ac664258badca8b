"""A trainee's replay, with the interface by which SB3 reads and saves a buffer."""

import numpy as np
import torch
from stable_baselines3.common.type_aliases import ReplayBufferSamples

from gdqn.bridge.spaces import to_joint
from gdqn.dqn import network
from gdqn.dqn.replay import Replay


class ReplayView:
    def __init__(
        self, replay: Replay, n_envs: int, branch_sizes: tuple[int, ...], device: torch.device
    ) -> None:
        self.replay = replay
        self._n_envs, self._branch_sizes, self._device = n_envs, branch_sizes, device

    def size(self) -> int:
        """In steps of all agents at once."""
        return self.replay.count // self._n_envs

    def reset(self) -> None:
        self.replay.clear()

    def sample(self, batch_size: int, env: object = None) -> ReplayBufferSamples:
        """Transitions of one step."""
        rows = np.random.choice(self.replay.complete_rows(), batch_size)
        batch = self.replay.get(rows, 1)
        actions = to_joint(batch.choices, self._branch_sizes)[:, None]
        dones = (batch.discounts == 0).astype(np.float32)[:, None]
        parts = (
            batch.observations,
            actions,
            batch.next_observations,
            dones,
            batch.returns[:, None],
        )
        return ReplayBufferSamples(*(network.as_tensors(part, self._device) for part in parts))
