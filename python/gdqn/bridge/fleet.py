"""All the game processes behind one environment."""

import os
import sys
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Self

from gdqn import interrupts
from gdqn.bridge.game import Game
from gdqn.bridge.layout import Layout
from gdqn.bridge.options import OUR_GAME, GameOptions, Rewards
from gdqn.bridge.process import find_executable
from gdqn.engine import cached_game
from gdqn.errors import GdqnError

EXIT_PATIENCE = 1.0


class Fleet:
    """Making one starts every game at once and returns, so that they load while torch does."""

    def __init__(
        self,
        options: GameOptions,
        godot: Path | None = None,
        progress: Callable[[str], None] = lambda _message: None,
    ) -> None:
        self.options = options
        self.games: list[Game] = []
        self._progress = progress
        self._connected = False
        self._executable = None
        if options.editor and options.env_path:
            raise GdqnError("--editor and --env-path name two games. Leave one of them out.")
        if options.env_path:
            self._executable = find_executable(options.env_path)
        elif not options.editor:
            self._executable = cached_game(godot, progress)
        weakref.finalize(self, _stop, self.games, 0)
        self._launch(cameras=False)

    @property
    def is_our_game(self) -> bool:
        return self.games[0].about.get("game") == OUR_GAME

    def connect(self, check: Callable[[Layout], None] = lambda _layout: None) -> None:
        """Waits until every game has said what it observes and does. `check` may refuse that."""
        if self._connected:
            return
        if self.options.editor:
            self._progress(f"Waiting on port {self.options.port}: press Play in the Godot editor.")
        self.games[0].connect()
        check(self.games[0].layout)
        if self.games[0].layout.cameras and self._executable:
            _stop(self.games, 0)
            self._launch(cameras=True)
            self.games[0].connect()
        for game in self.games[1:]:
            game.connect()
        if not self.is_our_game and (self.options.level or self.options.rewards != Rewards()):
            raise GdqnError(
                f"level and rewards belong to gdqn's {OUR_GAME}, and this is another game. "
                "Leave them out; --game-arg passes arguments to your game."
            )
        self._connected = True

    def close(self) -> None:
        _stop(self.games, EXIT_PATIENCE if self._connected else 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _launch(self, cameras: bool) -> None:
        if self._executable and (cameras or self.options.viz) and not has_display():
            need = "The game's camera observations need" if cameras else "--viz needs"
            raise GdqnError(f"{need} a display. Use a desktop, or `xvfb-run gdqn ...`.")
        try:
            for index in range(self.options.process_count()):
                draws = cameras or (self.options.viz and index == 0)
                with interrupts.held():
                    self.games.append(Game(self._executable, self.options, index, draws))
        except BaseException:
            self.close()
            raise


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _stop(games: list[Game], patience: float) -> None:
    with interrupts.held():
        for game in games:
            game.hang_up()
        while games:
            if process := games.pop().process:
                process.stop(patience)
