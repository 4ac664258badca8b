"""`gdqn record --model`."""

import copy
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.cli.agent_choice import with_partners
from gdqn.cli.game_choice import started
from gdqn.cli.output import notes
from gdqn.demos.collector import Collector
from gdqn.demos.writer import Writer
from gdqn.dqn.actor import Actor
from gdqn.dqn.metadata import metadata_of

if TYPE_CHECKING:
    from gdqn.cli.agent_choice import Models


def record_model(
    writer: Writer,
    options: GameOptions,
    godot: Path | None,
    models: Models,
    behavior: str | None,
    episodes: int,
    epsilon: float,
) -> None:
    """Records the episodes that `gdqn eval` would score: of `behavior`, or else of each."""
    with started(options, godot) as fleet, notes.status(f"Recording {episodes:,} episodes"):
        from gdqn.dqn.evaluation import Evaluation
        from gdqn.dqn.loading import chosen_behavior

        names = [chosen_behavior(fleet.layouts, behavior)] if behavior else list(fleet.layouts)
        cast = with_partners(models, fleet)
        player = {"player": "model", "model": cast[names[0]].path.name, "epsilon": epsilon}
        start_sitting(writer, fleet, names, player)
        actors: dict[str, Actor] = {}
        for number, (name, layout) in enumerate(fleet.layouts.items()):
            actor = cast[name].greedy_actor(layout.branch_sizes)
            if epsilon and name in names:
                actor = _exploring(actor, epsilon, [options.seed, number])
            actors[name] = LeavingObservations(actor)
        collectors = {name: Collector() for name in names}
        for reply in Evaluation(fleet, actors, episodes, options.seed).rounds():
            for name, collector in collectors.items():
                for episode in collector.finished(reply[name]):
                    writer.add(name, episode)
                collector.add(reply[name], range(len(reply[name].agents)))


def start_sitting(writer: Writer, fleet: Fleet, names: list[str], player: dict[str, Any]) -> None:
    metadata = {
        name: metadata_of(fleet, name, fleet.layouts[name]).model_dump(mode="json")
        for name in names
    }
    writer.start_sitting(fleet.layouts, metadata, player)


class LeavingObservations(Actor):
    """An actor with a history replaces the observations, and a file stores the game's own."""

    def __init__(self, actor: Actor) -> None:
        super().__init__(actor.heads, actor.values, actor.layout)

    def act(self, decisions: Decisions) -> None:
        own = dataclasses.replace(decisions, endings=list(map(copy.copy, decisions.endings)))
        super().act(own)
        decisions.choices = own.choices


def _exploring(actor: Actor, epsilon: float, seed: list[int]) -> Actor:
    """Each agent has a generator of its own, so it does not matter which game answers first."""
    generators: dict[int, np.random.Generator] = {}

    def values(decisions: Decisions) -> np.ndarray:
        q_values = np.array(actor.values(decisions))
        for row, agent in enumerate(decisions.agents.tolist()):
            if agent not in generators:
                generators[agent] = np.random.default_rng([*seed, agent])
            if generators[agent].random() < epsilon:
                q_values[row] = generators[agent].random(q_values.shape[1])
        return q_values

    return Actor(actor.heads, values, actor.layout)
