"""gdqn's own demonstration files: who played which game, and the episodes."""

import contextlib
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from gdqn.bridge.difference import difference
from gdqn.bridge.layout import Layout
from gdqn.demos.episode import Episode
from gdqn.demos.packing import Unpacker
from gdqn.demos.records import FIRST_LINE, Record, damaged, records
from gdqn.errors import GdqnError

_LAYOUT = TypeAdapter(Layout)


class RecordedDemos:
    """A file holds sittings. Each says who played which game, and its episodes follow it."""

    has_rewards = True

    def __init__(self, path: Path) -> None:
        self.path = path
        # By behaviour, what its latest sitting says of the game, with the keys of a model's.
        self.metadata: dict[str, dict[str, Any]] = {}
        self.layouts: dict[str, Layout] = {}
        # How many episodes each kind of player has played: "person" or "model".
        self.players: dict[str, int] = {}
        # Where the last whole record ends.
        self.size = len(FIRST_LINE)
        self._episodes: list[tuple[Record, Layout]] = []
        player = None
        with self._as_damage():
            for record in records(path):
                if record.fields["kind"] == "sitting":
                    player = str(record.fields["player"])
                    self._note_game(record.fields["behaviors"])
                else:
                    self._episodes.append((record, self.layouts[record.fields["behavior"]]))
                    self.players[str(player)] = self.players.get(str(player), 0) + 1
                self.size = record.end

    def episodes(
        self, layouts: Mapping[str, Layout] | None = None, action_repeat: int | None = None
    ) -> dict[str, list[Episode]]:
        """By behaviour. `layouts` and `action_repeat` are those of a game, which must fit."""
        layouts = layouts or self.layouts
        if not self._episodes:
            raise GdqnError(f"{self.path} holds no finished episode. Record some first.")
        names = self.names_in(layouts, action_repeat)
        found: dict[str, list[Episode]] = {}
        unpackers: dict[tuple[str, int], Unpacker] = {}
        with self._as_damage():
            for record, recorded in self._episodes:
                name = names[record.fields["behavior"]]
                key = name, id(recorded)
                if key not in unpackers:
                    unpackers[key] = Unpacker(recorded, layouts[name])
                found.setdefault(name, []).append(
                    unpackers[key].episode(record.fields, record.data)
                )
        return found

    def names_in(self, layouts: Mapping[str, Layout], action_repeat: int | None) -> dict[str, str]:
        """What a game calls each of the file's behaviours. Raises if the file is not for it."""
        is_lone = len(layouts) == len(self.layouts) == 1
        # With one behaviour on each side, the names need not match.
        game_names = layouts if is_lone else self.layouts
        names = dict(zip(self.layouts, game_names, strict=True))
        for own, name in names.items():
            if name not in layouts:
                raise self._misfit(f"the behaviour '{own}'", f"the behaviours {', '.join(layouts)}")
            if sides := difference(self.layouts[own], layouts[name]):
                raise self._misfit(*sides)
            repeats = self.metadata[own].get("action_repeat"), action_repeat
            if None not in repeats and repeats[0] != repeats[1]:
                raise self._misfit(*(f"action_repeat {repeat}" for repeat in repeats))
        return names

    def _note_game(self, behaviors: dict[str, dict[str, Any]]) -> None:
        for name, metadata in behaviors.items():
            # A model passes its arguments on, and with ones such as `-s FILE`, Godot runs a file.
            if not all(word.startswith("--") for word in metadata.get("game_args", [])):
                metadata["game_args"] = []
            self.metadata[name] = metadata
            self.layouts[name] = _LAYOUT.validate_python(metadata["layout"])

    def _misfit(self, recorded: str, found: str) -> GdqnError:
        return GdqnError(
            f"{self.path} does not fit this game. It was recorded with ({recorded}), and the game "
            f"has ({found}). Use the game that it was recorded on, or record a new file."
        )

    @contextlib.contextmanager
    def _as_damage(self) -> Iterator[None]:
        try:
            yield
        except ValueError, LookupError, TypeError, AttributeError, zlib.error:
            raise damaged(self.path) from None
