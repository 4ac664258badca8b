"""SB3's Q-networks, chosen by observation space."""

from itertools import pairwise
from typing import Any

import numpy as np
import psutil
import torch
from gymnasium import spaces
from stable_baselines3.dqn.policies import (
    CnnPolicy,
    DQNPolicy,
    MlpPolicy,
    MultiInputPolicy,
    QNetwork,
)

from gdqn.bridge.spaces import FLAT_KEY, Observations, each
from gdqn.dqn.heads import Heads
from gdqn.errors import GdqnError

MIN_IMAGE_SIDE = 36
# Weights times batch size. From about here, more threads gain more than they cost the games.
HEAVY_UPDATE = 1e8
# Training holds about this many float32 copies of each weight.
BYTES_PER_WEIGHT = 4 * 12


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


def make_q_net(space: spaces.Space, n_outputs: int, net_arch: list[int], **more: Any) -> QNetwork:
    """Initialised as SB3's DQN would, from torch's generator."""
    actions: spaces.Discrete = spaces.Discrete(n_outputs)
    options = {"net_arch": net_arch, "optimizer_class": _no_optimizer, **more}
    return policy_class(space)(space, actions, lambda _: 0.0, **options).q_net


def _no_optimizer(*_arguments: Any, **_options: Any) -> None:
    """Takes the place of the policy's optimizer, which is never used and is slow to import."""


def check_memory(sizes: list[int], batch_size: int) -> None:
    """`sizes` are the inputs, then each layer's outputs."""
    weights = sum(inputs * outputs for inputs, outputs in pairwise(sizes))
    needed = BYTES_PER_WEIGHT * weights + 16 * batch_size * sum(sizes)
    available = 0.8 * psutil.virtual_memory().available
    if needed > available:
        raise GdqnError(
            f"Training a network of {weights:,} weights on batches of {batch_size:,} needs "
            f"{needed / 1e9:,.1f} GB, and {available / 1e9:.1f} GB can be spared. Make net_arch "
            "or batch_size smaller."
        )


def flat_width(space: spaces.Space) -> int:
    """How many inputs are no image's, which SB3 scales itself."""
    part = space.get(FLAT_KEY) if isinstance(space, spaces.Dict) else space
    return part.shape[0] if isinstance(part, spaces.Box) and len(part.shape) == 1 else 0


def flat_columns(q_net: QNetwork) -> slice:
    """The columns of the first layer that take those inputs."""
    start = 0
    for key, extractor in getattr(q_net.features_extractor, "extractors", {}).items():
        if key == FLAT_KEY:
            break
        start += extractor.features_dim
    return slice(start, start + flat_width(q_net.observation_space))


def as_tensors(batch: Observations, device: Any = "cpu") -> Observations:
    return each(lambda array: torch.as_tensor(array, device=device), batch)


def q_values(q_net: torch.nn.Module, observations: Observations, device: Any = "cpu") -> np.ndarray:
    with torch.no_grad():
        return q_net(as_tensors(observations, device)).cpu().numpy()


def is_heavy(space: spaces.Space, net_arch: list[int], batch_size: int) -> bool:
    """Whether an update's time goes to arithmetic, so that more threads or a GPU can help."""
    parts = space.values() if isinstance(space, spaces.Dict) else [space]
    has_camera = any(len(part.shape or ()) == 3 for part in parts)
    weights = sum(inputs * outputs for inputs, outputs in pairwise([flat_width(space), *net_arch]))
    return has_camera or weights * batch_size >= HEAVY_UPDATE


def usable_device(name: str, is_heavy: bool) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if is_heavy and torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=name).item()
    except RuntimeError, AssertionError, ImportError:
        raise GdqnError(f"PyTorch cannot use device '{name}' here. Set device=cpu.") from None
    return torch.device(name)


class BranchPolicy(DQNPolicy):
    """What `DQN.load` builds for a model with too many joint actions to list.

    Its `q_net` has an output for each choice of each branch, and it predicts a choice per branch.
    """

    def __init__(self, space: spaces.Space, actions: Any, *more: Any, **options: Any) -> None:
        self._heads = Heads(tuple(actions.nvec.tolist()), is_joint=False)
        super().__init__(space, actions, *more, **options)

    def make_q_net(self) -> QNetwork:
        space, n_outputs = self.observation_space, sum(self._heads.sizes)
        return make_q_net(space, n_outputs, self.net_arch).to(self.device)

    def _predict(self, obs: Any, deterministic: bool = True) -> torch.Tensor:
        return torch.as_tensor(self._heads.best(self.q_net(obs).cpu().numpy()))
