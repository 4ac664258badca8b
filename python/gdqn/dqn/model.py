"""A trained Q-network, in the game's own units."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from stable_baselines3.dqn.policies import QNetwork

from gdqn.bridge.layout import Layout
from gdqn.bridge.masks import masks_among
from gdqn.bridge.spaces import Observations, flat_part, observation_space, to_joint
from gdqn.dqn import network
from gdqn.dqn.actor import Actor
from gdqn.dqn.folding import Weights
from gdqn.dqn.heads import Heads
from gdqn.dqn.metadata import Metadata, check_same_layout, misfit
from gdqn.errors import GdqnError


@dataclass(frozen=True)
class Model:
    path: Path
    # Takes raw observations, as `DQN.load(path).q_net` does.
    q_net: QNetwork
    gamma: float
    timesteps: int
    # None for a zip that gdqn did not train.
    metadata: Metadata | None

    @classmethod
    def of(
        cls, path: Path, weights: Weights, gamma: float, timesteps: int, metadata: Metadata
    ) -> Model:
        space, n_outputs = observation_space(metadata.layout), len(weights.layers[-1].bias)
        q_net = network.make_q_net(space, n_outputs, weights.net_arch)
        q_net.load_state_dict(weights.state_dict())
        return cls(path, q_net.eval(), gamma, timesteps, metadata)

    @property
    def n_actions(self) -> int:
        """The number of outputs."""
        return int(self.q_net.action_space.n)

    @cached_property
    def heads(self) -> Heads:
        if self.metadata:
            return heads_of(self.metadata.layout)
        return Heads((self.n_actions,), is_joint=True)

    @property
    def action_names(self) -> list[str]:
        if self.metadata:
            return self.metadata.layout.action_names
        return [f"action {index}" for index in range(self.n_actions)]

    @property
    def observation_names(self) -> list[str]:
        if self.metadata:
            return self.metadata.layout.input_names
        return [f"obs[{index}]" for index in range(self.q_net.features_dim)]

    def q_values(self, observations: Observations) -> np.ndarray:
        """[row, output], with no mask applied."""
        flat = flat_part(observations)
        if self.metadata and flat is not None and flat.shape[1] != self.metadata.layout.input_width:
            raise GdqnError(
                f"{self.path} takes {self.metadata.layout.input_width} values a row, not "
                f"{flat.shape[1]}. Give one for each of its observation_names."
            )
        return network.q_values(self.q_net, observations, self.q_net.device)

    def greedy(self, observations: Observations, masks: np.ndarray | None = None) -> np.ndarray:
        """The best legal action per row: a joint action's number, or else a choice per branch."""
        if masks is None and self.metadata:
            masks = masks_among(observations, self.metadata.layout)
        choices = self.heads.best(self.q_values(observations), masks)
        return to_joint(choices, self.heads.branch_sizes) if self.heads.is_joint else choices

    def greedy_actor(self, branch_sizes: tuple[int, ...]) -> Actor:
        """Plays greedily in a game with these branches, which a plain SB3 zip does not know."""
        heads = self.heads if self.metadata else Heads(branch_sizes, is_joint=True)
        layout = self.metadata.layout if self.metadata else None
        return Actor(heads, lambda decisions: self.q_values(decisions.observations), layout)

    def fits(self, layout: Layout) -> bool:
        try:
            self.check_fits(layout)
        except GdqnError:
            return False
        return True

    def check_fits(self, layout: Layout) -> None:
        if self.metadata:
            check_same_layout(self.metadata.layout, layout, str(self.path))
            return
        sizes = (self.q_net.features_dim, self.n_actions)
        if layout.cameras or sizes != (layout.width, layout.n_actions):
            ours = "{} observation values; {} actions".format(*sizes)
            raise misfit(str(self.path), ours, layout.summary())


def greedy_actors(models: Mapping[str, Model], layouts: Mapping[str, Layout]) -> dict[str, Actor]:
    """An actor for each of a game's behaviours."""
    return {
        name: models[name].greedy_actor(layout.branch_sizes) for name, layout in layouts.items()
    }


def heads_of(layout: Layout) -> Heads:
    """Those of a saved network."""
    return Heads(layout.branch_sizes, layout.has_joint_outputs)
