"""Playing episodes again, to take the pictures and the sketches that the page shows.

The scored episodes are played with nothing watching, so none of this can change a score.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gdqn.bridge import spaces
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.spaces import Observations
from gdqn.bridge.viewfinder import Picture, Viewfinder
from gdqn.bridge.watched import Look, Moment, Watched
from gdqn.dqn.actor import Actor
from gdqn.dqn.evaluation import Evaluation
from gdqn.inspector.episodes import Episode, record, worst_first
from gdqn.inspector.shot_list import FEWEST_STEPS, MAX_PICTURES, failures_and_successes, share_steps
from gdqn.inspector.sketches import Sketch, ask_for_sketches, with_values
from gdqn.inspector.subject import Subject

MAX_SKETCHED_EPISODES, MAX_SKETCHES = 200, 10_000
# Of all sketches together, as the game sends them.
MAX_SKETCH_CHARACTERS = 150_000_000
# For a game that does not repeat, where nobody knows beforehand which episodes will fail.
MAX_LIVE_STEPS, LIVE_STEPS_PER_EPISODE = 1500, 60
# Two runs of a game may round differently, by less than this.
TOLERANCE = 1e-4

# An agent, and how many episodes it had finished before.
Key = tuple[int, int]


@dataclass
class Take:
    """What there is to see of one episode, by step."""

    pictures: dict[int, Picture] = field(default_factory=dict)
    sketches: dict[int, Sketch] = field(default_factory=dict)
    # The last frame before the episode ended, which is later than its last decision.
    ending: Picture | None = None


@dataclass(frozen=True)
class Setup:
    """What the scored episodes were played with, and what can be taken of them."""

    actors: Mapping[str, Actor]
    behavior: str
    subjects: Sequence[Subject]
    count: int
    viewfinder: Viewfinder | None
    has_sketches: bool

    def evaluation(self, fleet: Fleet, look: Look = lambda _moments, _ended: None) -> Evaluation:
        games = Watched(fleet, [self.behavior], look)
        return Evaluation(games, self.actors, self.count, fleet.options.seed)

    def record(self, evaluation: Evaluation) -> list[Episode]:
        return record(evaluation, self.behavior, self.subjects[0])

    def sketch(self, moments: list[Moment], takes: Mapping[Key, Take]) -> None:
        for moment, sketch in zip(moments, ask_for_sketches(moments), strict=True):
            if sketch:
                take = takes[_key(moment)]
                take.sketches[moment.step] = with_values(sketch, moment, self.subjects)


class RepeatedEpisodes:
    """Films episodes that were played before. One that now goes otherwise gets nothing."""

    def __init__(self, setup: Setup, episodes: Sequence[Episode]) -> None:
        self._setup = setup
        filmed = failures_and_successes(episodes) if setup.viewfinder else []
        self._picture_steps = _by_key(filmed, MAX_PICTURES)
        self._sketched = worst_first(list(episodes))[:MAX_SKETCHED_EPISODES]
        # None until the first sketch shows how large one is.
        self._sketch_steps: dict[Key, set[int]] | None = None if setup.has_sketches else {}
        wanted = filmed + (self._sketched if setup.has_sketches else [])
        self._pending = {_key_of(episode): episode for episode in wanted}
        self._half_of_wanted = len(self._pending) / 2
        self._takes = {key: Take() for key in self._pending}
        self._endings: dict[Key, Path] = {}
        self._steps_seen: dict[Key, int] = {}
        self._repeated: dict[Episode, Take] = {}

    def play(self, fleet: Fleet) -> dict[Episode, Take] | None:
        """None if most of the episodes did not repeat."""
        for _ in self._setup.evaluation(fleet, self._look).rounds():
            may_still_repeat = len(self._pending) + len(self._repeated)
            if may_still_repeat <= self._half_of_wanted:
                return None
            if not self._pending:
                break
        return self._repeated if len(self._repeated) > self._half_of_wanted else None

    def _look(self, moments: list[Moment], ended: list[Key]) -> None:
        for key in ended:
            self._finish(key)
        followed = [moment for moment in moments if self._is_repeated(moment)]
        for moment in followed:
            if moment.step in self._picture_steps.get(_key(moment), ()):
                self._take_picture(moment)
        if followed and self._sketch_steps is None:
            self._sketch_steps = self._plan_sketches(followed[0])
        steps = self._sketch_steps or {}
        due = [moment for moment in followed if moment.step in steps.get(_key(moment), ())]
        self._setup.sketch(due, self._takes)

    def _is_repeated(self, moment: Moment) -> bool:
        key = _key(moment)
        if (episode := self._pending.get(key)) is None:
            return False
        if moment.step == len(episode.q):  # Its scoring gave up before it ended.
            self._finish(key, has_ended=False)
        elif _are_close(moment.inputs, spaces.take(episode.observations, moment.step)):
            self._steps_seen[key] = moment.step + 1
        else:
            del self._pending[key]
        return key in self._pending

    def _take_picture(self, moment: Moment) -> None:
        key, viewfinder = _key(moment), self._setup.viewfinder
        assert viewfinder
        self._takes[key].pictures[moment.step] = viewfinder.take(moment)
        is_last = moment.step == len(self._pending[key].q) - 1
        if is_last and not moment.is_turn_based:
            self._endings[key] = viewfinder.watch_for_ending(moment)

    def _finish(self, key: Key, has_ended: bool = True) -> None:
        if (episode := self._pending.pop(key, None)) is None:
            return
        if self._setup.viewfinder and key in self._endings:
            picture = self._setup.viewfinder.collect(self._endings[key])
            self._takes[key].ending = picture if has_ended else None
        is_whole = self._steps_seen.get(key) == len(episode.q)
        if is_whole and (has_ended or episode.is_truncated):
            self._repeated[episode] = self._takes[key]

    def _plan_sketches(self, moment: Moment) -> dict[Key, set[int]]:
        """A sample says how many there is time and room for."""
        size = len(str(ask_for_sketches([moment])))
        room = min(MAX_SKETCHES, MAX_SKETCH_CHARACTERS // size)
        return _by_key(self._sketched[: max(1, room // FEWEST_STEPS)], room)


class NewEpisodes:
    """Films new episodes from their starts, for a game that never plays one twice."""

    def __init__(self, setup: Setup, like: Sequence[Episode]) -> None:
        self._setup = setup
        length = sum(len(episode.q) for episode in like) / len(like)
        self._stride = math.ceil(length / LIVE_STEPS_PER_EPISODE)
        self._episodes_left = round(MAX_LIVE_STEPS * self._stride / length)
        self._takes: dict[Key, Take] = {}

    def play(self, fleet: Fleet) -> dict[Episode, Take]:
        played = self._setup.record(self._setup.evaluation(fleet, self._look))
        filmed = [episode for episode in played if _key_of(episode) in self._takes]
        shown = failures_and_successes(filmed)
        return {episode: self._takes[_key_of(episode)] for episode in shown}

    def _look(self, moments: list[Moment], _ended: list[Key]) -> None:
        for moment in moments:
            if moment.step == 0 and self._episodes_left:
                self._episodes_left -= 1
                self._takes[_key(moment)] = Take()
        followed = [moment for moment in moments if _key(moment) in self._takes]
        due = [moment for moment in followed if moment.step % self._stride == 0]
        if viewfinder := self._setup.viewfinder:
            for moment in due:
                self._takes[_key(moment)].pictures[moment.step] = viewfinder.take(moment)
        if self._setup.has_sketches:
            self._setup.sketch(due, self._takes)


def _key(moment: Moment) -> Key:
    return moment.agent, moment.episode


def _key_of(episode: Episode) -> Key:
    return episode.agent, episode.number


def _by_key(episodes: Sequence[Episode], room: int) -> dict[Key, set[int]]:
    return dict(zip(map(_key_of, episodes), share_steps(episodes, room), strict=True))


def _are_close(one: Observations, other: Observations) -> bool:
    if isinstance(one, dict):
        return all(_are_close(one[key], other[key]) for key in one)
    return bool(np.allclose(one, other, rtol=TOLERANCE, atol=TOLERANCE))
