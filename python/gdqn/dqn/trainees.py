"""A trainee for each of a game's behaviours, and the models that they have learned."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

import torch

from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import observation_space
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.heads import Heads
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.model import Model
from gdqn.dqn.trainee import Trainee
from gdqn.errors import GdqnError

# The limit of `joint_actions: true`.
MAX_JOINT_OUTPUTS = 65_536


class Trainees:
    def __init__(
        self, config: TrainConfig, metadata: Mapping[str, Metadata], agent_counts: Mapping[str, int]
    ) -> None:
        """`metadata` describes each behaviour as the game has it."""
        self.trainees: dict[str, Trainee] = {}
        self._metadata: dict[str, Metadata] = {}
        self._gamma = config.gamma
        torch.manual_seed(config.seed)
        for index, (name, n_agents) in enumerate(agent_counts.items()):
            layout = _trained_layout(metadata[name].layout, config)
            heads = Heads(layout.branch_sizes, config.joint_actions)
            own_config, seed = config.for_learner(n_agents), config.seed + (index << 32)
            space = observation_space(layout)
            self.trainees[name] = Trainee(space, heads, n_agents, own_config, seed, layout)
            self._metadata[name] = metadata[name].model_copy(update={"layout": layout})

    def metadata_by_name(self) -> dict[str, Metadata]:
        return {
            name: metadata.model_copy(update={"time_limit": self.trainees[name].time_limit})
            for name, metadata in self._metadata.items()
        }

    def models(self) -> dict[str, Model]:
        """The latest ones, as they would be saved."""
        models = {}
        for name, metadata in self.metadata_by_name().items():
            trainee = self.trainees[name]
            weights = trainee.learner.weights(metadata.layout.has_joint_outputs)
            models[name] = Model.of(Path(name), weights, self._gamma, trainee.timesteps, metadata)
        return models


def _trained_layout(layout: Layout, config: TrainConfig) -> Layout:
    layout = dataclasses.replace(layout, history=config.history)
    if not config.joint_actions:
        return layout
    if layout.n_actions > MAX_JOINT_OUTPUTS:
        raise GdqnError(
            f"The game has {layout.n_actions:,} joint actions, and the limit for joint_actions is "
            f"{MAX_JOINT_OUTPUTS:,}. Leave that key out."
        )
    return dataclasses.replace(layout, joint_limit=layout.n_actions)
