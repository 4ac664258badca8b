"""A game's behaviours learning side by side: each has a trainee, and one rollout feeds them."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

from gdqn import interrupts
from gdqn.bridge.decisions import Decisions, Games
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import observation_space
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.heads import Heads
from gdqn.dqn.metadata import Metadata, metadata_of
from gdqn.dqn.model import Model
from gdqn.dqn.rollout import Rollout
from gdqn.dqn.trainee import Trainee
from gdqn.errors import GdqnError

# The limit of `joint_actions: true`.
MAX_JOINT_OUTPUTS = 65_536
# The acting network is fixed for this many rounds, within which no game waits for another.
ROUNDS_AT_ONCE = 4


class Practice:
    def __init__(self, config: TrainConfig, fleet: Fleet, games: Games | None = None) -> None:
        """`games` are played in place of the fleet's own."""
        self.games: Games = games or fleet
        self.trainees: dict[str, Trainee] = {}
        self._metadata: dict[str, Metadata] = {}
        self._gamma = config.gamma
        torch.manual_seed(config.seed)
        for index, (name, n_agents) in enumerate(self.games.agent_counts.items()):
            layout = _trained_layout(fleet.layouts[name], config)
            heads = Heads(layout.branch_sizes, config.joint_actions)
            own_config, seed = config.for_learner(n_agents), config.seed + (index << 32)
            space = observation_space(layout)
            self.trainees[name] = Trainee(space, heads, n_agents, own_config, seed, layout)
            self._metadata[name] = metadata_of(fleet, name, layout)

    def rounds(self, seed: int, progress: Callable[[], float]) -> Iterator[dict[str, Decisions]]:
        """Resets the games, then acts and learns. `progress` drives the schedules, from 0 to 1."""
        trainees = self.trainees
        for trainee in trainees.values():
            trainee.replay.cut()
        self.rollout = Rollout(self.games, {name: x.explorer for name, x in trainees.items()}, seed)
        while True:
            done = progress()
            for trainee in trainees.values():
                trainee.start_rounds(ROUNDS_AT_ONCE, done)
            updates = itertools.chain.from_iterable(x.updates() for x in trainees.values())
            for reply in self.rollout.play_rounds(ROUNDS_AT_ONCE, updates):
                with interrupts.held():
                    for name, trainee in trainees.items():
                        trainee.store(reply[name], self.rollout.transitions[name])
                yield reply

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
