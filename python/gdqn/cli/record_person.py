"""`gdqn record` with a person at the game's window.

The person is one more policy: what they press is read at each decision, and sent to the game as
any agent's choices are. So every stored step is one that an agent could have made.
"""

import contextlib
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.episodes import Episodes
from gdqn.bridge.fleet import Fleet, has_display
from gdqn.bridge.game import GameClosed
from gdqn.bridge.options import GameOptions
from gdqn.bridge.person import Person
from gdqn.cli.agent_choice import with_partners
from gdqn.cli.game_choice import watched
from gdqn.cli.output import note
from gdqn.cli.record_model import LeavingObservations, start_sitting
from gdqn.demos.collector import Collector
from gdqn.demos.writer import Writer
from gdqn.dqn import baselines
from gdqn.dqn.actor import Actor
from gdqn.dqn.heads import Heads
from gdqn.errors import GdqnError, suggest
from gdqn.scoring.score import outcome_of

if TYPE_CHECKING:
    from gdqn.cli.agent_choice import Models


def record_person(
    writer: Writer,
    options: GameOptions,
    godot: Path | None,
    others: Models,
    behavior: str | None,
    agent: int,
    episodes: int | None,
) -> None:
    if not options.editor and not has_display():
        raise GdqnError("There is no display to play on. Use a desktop, or record with --model.")
    options = options.model_copy(update={"n_parallel": 1, "copies": 1 if options.project else None})
    fleet = Fleet(options, godot, note, prepare=lambda x: dataclasses.replace(x, screen=()))
    with watched(fleet):
        fleet.connect(has_person=True)
        name = _persons_behavior(fleet, behavior, agent)
        start_sitting(writer, fleet, [name], {"player": "person"})
        sitting = _Sitting(writer, fleet, name, agent, _actors(fleet, others))
        if sum(fleet.agent_counts.values()) > 1 and not others:
            note("The game's other agents play at random. --others MODEL gives them a policy.")
        note("Recording. Play in the game's window, and close it to stop.")
        with contextlib.suppress(GameClosed):
            sitting.play(episodes)


class _Sitting:
    """Unlike a `Rollout`, it stores an episode before it waits for the next one's first move."""

    def __init__(
        self, writer: Writer, fleet: Fleet, name: str, agent: int, actors: dict[str, Actor]
    ) -> None:
        self._writer, self._fleet, self._actors = writer, fleet, actors
        self._name, self._agent = name, agent
        self._person = Person(fleet.games[0], name, agent)
        self._heads = Heads(fleet.layouts[name].branch_sizes, is_joint=False)
        self._takes_turns = fleet.profile.action_repeat == 0 or fleet.behaviors[name].on_demand
        self._episodes = Episodes(fleet.max_episode_steps)
        self._collector = Collector()

    def play(self, episodes: int | None) -> None:
        game = self._fleet.games[0]
        game.start_reset(self._fleet.options.seed)
        while True:
            reply = game.receive()
            own = reply[self._name]
            self._store_endings(own)
            if episodes and self._writer.added >= episodes:
                return
            for name, decisions in reply.items():
                self._actors[name].act(decisions)
            for row in np.flatnonzero(own.agents == self._agent).tolist():
                own.choices[row] = self._legal_choices(
                    None if own.masks is None else own.masks[row]
                )
                self._collector.add(own, [row])
            game.send({name: decisions.choices for name, decisions in reply.items()})

    def _store_endings(self, decisions: Decisions) -> None:
        self._episodes.advance(decisions)
        for episode in self._collector.finished(decisions):
            self._writer.add(self._name, episode)
            ending = f"{outcome_of(episode.info):.40}, after {len(episode):,} steps"
            note(f"Episode {self._writer.total:,}: {ending}")

    def _legal_choices(self, mask: np.ndarray | None) -> np.ndarray:
        """An illegal turn is not played. In real time, its branch takes the first legal choice."""
        while True:
            wanted = self._person.choices(self._writer.total)[None]
            legal = self._heads.best(
                self._heads.preferring(wanted), None if mask is None else mask[None]
            )
            if not self._takes_turns or (legal == wanted).all():
                return np.asarray(legal[0])


def _persons_behavior(fleet: Fleet, wanted: str | None, agent: int) -> str:
    names = {name.casefold(): name for name in fleet.layouts}
    if wanted is None and len(names) > 1:
        raise GdqnError(f"The game has {', '.join(fleet.layouts)}. Pick yours with --behavior.")
    name = next(iter(fleet.layouts)) if wanted is None else names.get(wanted.strip().casefold())
    if name is None:
        raise GdqnError(f"There is no behaviour '{wanted}'. {suggest(str(wanted), fleet.layouts)}")
    if agent >= (count := max(fleet.agent_counts[name], 1)):
        raise GdqnError(f"There is no agent {agent}. Give --agent a number from 0 to {count - 1}.")
    return name


def _actors(fleet: Fleet, others: Models) -> dict[str, Actor]:
    layouts, seed = fleet.layouts, fleet.options.seed
    if not others:
        return {
            name: baselines.at_random(layouts[name], [seed, n]) for n, name in enumerate(layouts)
        }
    cast = with_partners(others, fleet)
    return {
        name: LeavingObservations(cast[name].greedy_actor(layout.branch_sizes))
        for name, layout in layouts.items()
    }
