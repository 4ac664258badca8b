"""SB3's Q-networks, chosen by observation space."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.dqn.policies import CnnPolicy, DQNPolicy, MlpPolicy, MultiInputPolicy

from gdqn.bridge.spaces import Observations, each
from gdqn.errors import GdqnError

MIN_IMAGE_SIDE = 36


def policy_class(space: spaces.Space) -> type[DQNPolicy]:
    parts = list(space.values()) if isinstance(space, spaces.Dict) else [space]
    for part in parts:
        if not isinstance(part, spaces.Box):
            raise GdqnError(f"The learner takes Box observations, not {part}. Flatten them first.")
        is_image = part.dtype == np.uint8 and len(part.shape) > 1
        if is_image and (len(part.shape) != 3 or min(part.shape[1:]) < MIN_IMAGE_SIDE):
            raise GdqnError(
                f"A camera sends images of shape {list(part.shape)}. SB3's CNN needs [channels, "
                f"height, width] of at least {MIN_IMAGE_SIDE}x{MIN_IMAGE_SIDE}: enlarge the camera."
            )
    if isinstance(space, spaces.Dict):
        return MultiInputPolicy
    return CnnPolicy if is_image else MlpPolicy


def as_tensors(batch: Observations, device: Any = "cpu") -> Observations:
    return each(lambda array: torch.as_tensor(array, device=device), batch)


def q_values(q_net: torch.nn.Module, observations: Observations, device: Any = "cpu") -> np.ndarray:
    with torch.no_grad():
        return q_net(as_tensors(observations, device)).cpu().numpy()
