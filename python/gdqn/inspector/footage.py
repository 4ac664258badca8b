"""What the page shows of the game itself: its own pictures, and the sketches that it draws."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from gdqn.bridge.fleet import Fleet, has_display
from gdqn.bridge.viewfinder import Picture, Viewfinder
from gdqn.dqn.actor import Actor
from gdqn.errors import GdqnError
from gdqn.inspector.episodes import Episode, worst_first
from gdqn.inspector.filming import NewEpisodes, RepeatedEpisodes, Setup, Take
from gdqn.inspector.packing import packed_json
from gdqn.inspector.shot_list import steps_by_worth
from gdqn.inspector.sketches import HOOK
from gdqn.inspector.subject import Subject

MAX_BYTES = 8_500_000
NO_DISPLAY = (
    "There are no pictures of the game, since there is no display to draw them on. Run the command "
    "on a desktop, or put `xvfb-run -a` before it."
)
IN_EDITOR = (
    "There are no pictures of the editor's game. To get them, give its folder with --project."
)
NOT_REPEATED = (
    "The game plays other episodes each time that it starts, so new ones were played to be shown. "
    "They are listed first, and count in no score."
)


@dataclass
class Footage:
    takes: dict[Episode, Take] = field(default_factory=dict)
    # Episodes that were played only to be shown.
    extra: list[Episode] = field(default_factory=list)
    # Why something is missing, or is not as the user would expect.
    note: str = ""
    # For the page, each take as text.
    packed: dict[Episode, str] = field(default_factory=dict)

    def has_pictures(self, episode: Episode) -> bool:
        return episode in self.takes and bool(self.takes[episode].pictures)

    @property
    def is_filmed(self) -> bool:
        return any(take.pictures for take in self.takes.values())

    @property
    def is_sketched(self) -> bool:
        return any(take.sketches for take in self.takes.values())

    @property
    def is_shown(self) -> bool:
        return self.is_filmed or self.is_sketched

    @property
    def map_scale(self) -> float | None:
        """The largest value on any value map; None if there is no map."""
        largest = [
            max(map(abs, values["states"]))
            for take in self.takes.values()
            for sketch in take.sketches.values()
            for values in sketch["values"]
            if "states" in values
        ]
        return max(largest, default=None)


def shoot(
    fleet: Fleet,
    actors: Mapping[str, Actor],
    name: str,
    subjects: Sequence[Subject],
    episodes: Sequence[Episode],
    share: float = 1.0,
) -> Footage:
    """`episodes` are the first that `fleet` played. This may take `share` of the page's room."""
    has_sketches = HOOK in fleet.profile.views
    setup = Setup(actors, name, subjects, len(episodes), None, has_sketches)
    # A game that builds bare arenas for a trainer has no scene to film. Its sketches show it.
    builds_arenas = "arenas" in fleet.profile.parameters
    wants_pictures = not (builds_arenas and has_sketches)
    note = ""
    if fleet.program is None:
        note = IN_EDITOR
    elif wants_pictures and not has_display():
        note = NO_DISPLAY
    elif wants_pictures:
        try:
            with Viewfinder(fleet.options) as viewfinder:
                return packed_to_fit(
                    _film(fleet, replace(setup, viewfinder=viewfinder), episodes), share
                )
        except GdqnError as error:  # The page is worth having without them.
            note = f"There are no pictures of the game. {error}"
    footage = _film(fleet, setup, episodes) if has_sketches else Footage()
    footage.note = f"{note} {footage.note}".strip()
    return packed_to_fit(footage, share)


def _film(fleet: Fleet, setup: Setup, episodes: Sequence[Episode]) -> Footage:
    if fleet.program:
        fleet.stop_games()
    in_new_game = partial(_in_new_game, fleet, setup.viewfinder)
    if takes := in_new_game(RepeatedEpisodes(setup, episodes).play):
        return Footage(takes)
    is_stock_export = fleet.options.env_path and not fleet.profile.link_version
    if is_stock_export:
        # The viewfinder seeds a stock game sooner than its Sync node does, which may be enough.
        others = in_new_game(lambda games: setup.record(setup.evaluation(games)))
        takes = in_new_game(RepeatedEpisodes(setup, others).play)
    takes = takes or in_new_game(NewEpisodes(setup, episodes).play)
    return Footage(takes, worst_first(list(takes)), NOT_REPEATED)


def _in_new_game[T](fleet: Fleet, viewfinder: Viewfinder | None, play: Callable[[Fleet], T]) -> T:
    """Some games are seeded only as they start. The editor's cannot be started again."""
    if fleet.program is None:
        return play(fleet)
    prepare = partial(viewfinder.added_to, has_cameras=fleet.has_cameras) if viewfinder else None
    with fleet.again(prepare) as games:
        games.connect()
        return play(games)


def packed_to_fit(footage: Footage, share: float) -> Footage:
    """Drops the steps of least worth until the rest fit."""
    kept = 1.0
    while True:
        packed = {episode: _pack(episode, take, kept) for episode, take in footage.takes.items()}
        excess = sum(map(len, packed.values())) / (share * MAX_BYTES)
        if excess <= 1:
            footage.packed = packed
            return footage
        kept *= 0.95 / excess


def _pack(episode: Episode, take: Take, kept: float) -> str:
    order = steps_by_worth(episode)

    def thinned[T](by_step: dict[int, T]) -> list[tuple[int, T]]:
        steps = [step for step in order if step in by_step]
        return [(step, by_step[step]) for step in sorted(steps[: round(kept * len(steps))])]

    pictures = [_as_json(picture) | {"step": step} for step, picture in thinned(take.pictures)]
    content = {
        "pictures": pictures,
        "ending": _as_json(take.ending) if take.ending and pictures else None,
        "sketches": [sketch | {"step": step} for step, sketch in thinned(take.sketches)],
    }
    return packed_json(content)


def _as_json(picture: Picture) -> dict[str, Any]:
    return {"webp": base64.b64encode(picture.webp).decode(), "mark": picture.mark}
