"""Pictures of a game, from the script engine/launch/viewfinder.gd, which gdqn adds to it."""

import itertools
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import orjson

from gdqn import engine
from gdqn.bridge.game import Game
from gdqn.bridge.options import FIXED_STEP, GameOptions
from gdqn.bridge.process import Program
from gdqn.bridge.watched import Moment
from gdqn.engine.stand_in import with_autoload
from gdqn.errors import GdqnError

SCRIPT = Path(engine.__file__).with_name("launch") / "viewfinder.gd"
# A method of every node that does no harm. The script hears when an agent's is called.
SHUTTER = "notify_property_list_changed"
PICTURE_WIDTH = 560
POLL_SECONDS = 0.002
NO_PICTURE = (
    "The game took no picture. If its export turns off override.cfg, give its folder with "
    "--project."
)


@dataclass(frozen=True)
class Picture:
    webp: bytes
    # Where the agent is, as fractions of the width and the height. Empty if it has no place.
    mark: list[float]


class Viewfinder:
    """Holds the folder through which the script gets its orders and hands over its pictures."""

    def __init__(self, options: GameOptions) -> None:
        self._options = options
        self._work = tempfile.TemporaryDirectory(prefix="gdqn-view-", ignore_cleanup_errors=True)
        self._folder = Path(self._work.name)
        self._numbers = itertools.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._work.cleanup()

    def added_to(self, program: Program, has_cameras: bool) -> Program:
        """A game draws nothing but the pictures, unless its agents have cameras."""
        if not self._options.project:  # The launcher in a project's copy adds the script.
            folder = Path(tempfile.mkdtemp(dir=self._folder))
            program = replace(program, executable=with_autoload(program.executable, SCRIPT, folder))
        screen = [*FIXED_STEP, "--windowed", "--disable-vsync", "--audio-driver", "Dummy"]
        screen += [] if has_cameras else ["--disable-render-loop"]
        # Godot turns "%20" in an argument into a space, which leaves the meaning as it is.
        screen.append(f"--gdqn_viewfinder={quote(self._folder.as_posix())}")
        return replace(program, screen=screen)

    def take(self, moment: Moment) -> Picture:
        """The game as it is while this decision is made."""
        file = self._order(moment, "turn" if moment.is_turn_based else "step", ".webp")
        if moment.is_turn_based:
            self.wait(moment.game, file.exists)
        return self.collect(file)

    def watch_for_ending(self, moment: Moment) -> Path:
        """After the episode has ended, `collect` gives the last frame before that."""
        return self._order(moment, "ending", ".webp")

    def collect(self, file: Path) -> Picture:
        if not file.exists():
            raise GdqnError(NO_PICTURE)
        picture = Picture(file.read_bytes(), orjson.loads(Path(f"{file}.json").read_bytes()))
        file.unlink()
        return picture

    def start_clip(self, moment: Moment, width: int, every: int) -> Path:
        """From now on, one frame in `every` is saved in the returned folder as a PNG."""
        folder = self._folder / "clip"
        folder.mkdir()
        self._order(moment, "clip", "", file=folder.as_posix(), width=width, every=every)
        return folder

    def wait(self, game: Game, is_over: Callable[[], bool]) -> None:
        """For a turn-based game, which draws while it waits for its actions."""
        deadline = time.monotonic() + self._options.reply_timeout
        while not is_over():
            if time.monotonic() > deadline or (game.process and game.process.has_failed()):
                raise GdqnError(NO_PICTURE)
            time.sleep(POLL_SECONDS)

    def _order(self, moment: Moment, kind: str, suffix: str, **more: Any) -> Path:
        game, number = moment.game, next(self._numbers)
        file, order_file = self._folder / f"{number}{suffix}", self._folder / "order.json"
        order = {"kind": kind, "number": number, "file": file.as_posix(), "width": PICTURE_WIDTH}
        is_stock = not game.profile.link_version
        position = game.behaviors[moment.behavior].positions[moment.seat] if is_stock else None
        order_file.write_bytes(orjson.dumps(order | {"position": position} | more))
        game.call_one(SHUTTER, moment.behavior, moment.seat)
        order_file.unlink()
        return file
