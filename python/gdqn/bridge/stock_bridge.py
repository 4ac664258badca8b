"""`--bridge godot-rl`: a fleet's games again, but through `StableBaselinesGodotEnv`."""

import contextlib
import io
import socket
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

import orjson
import psutil

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.dqn_wrapper import DQNWrapper
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.process import GameProcess
from gdqn.bridge.stock import free_ports, stock_class, stop_stock
from gdqn.bridge.vec_env import only_behavior
from gdqn.bridge.vec_steps import VecEnvGames
from gdqn.bridge.wire import HOST
from gdqn.errors import GdqnError
from gdqn.settings import canonical

if TYPE_CHECKING:
    from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv

WATCH_SECONDS = 0.05
# With this path, the stock wrapper only listens. It would split a real one at its spaces, share
# our output with the game, and leave the game running if we were killed.
LISTEN_ONLY = "debug"


class StockBridge(VecEnvGames):
    """Takes over from a connected fleet, which has said what the stock wrapper drops: the game's
    profile and names. The fleet's own games are ended."""

    def __init__(self, fleet: Fleet) -> None:
        stock_env = stock_class()
        name = only_behavior(fleet, "--bridge godot-rl")
        if fleet.program is None:
            raise GdqnError(
                "--bridge godot-rl starts the game itself. Give --project or --env-path."
            )
        if fleet.layouts[name].sends_mask:
            raise GdqnError(
                "godot-rl does not pass on get_action_mask(). Leave out --bridge, or send the mask "
                "as the observation 'action_mask'."
            )
        fleet.stop_games()
        self._fleet = fleet
        self._count = fleet.options.process_count()
        self._port = free_ports(self._count)
        self._processes: list[GameProcess] = []
        self._stock: StableBaselinesGodotEnv | None = None
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._launch_and_watch, daemon=True)
        self._watcher.start()
        try:
            with self._explained():
                self._stock = stock_env(LISTEN_ONLY, self._count, port=self._port)
            for game in self._stock.envs:
                game.connection.settimeout(fleet.options.reply_timeout)
            wrapper = DQNWrapper(self._stock, fleet.layouts[name].action_bins)
        except BaseException:
            self.close()
            raise
        super().__init__(wrapper, name, fleet.max_episode_steps)

    def receive(self) -> dict[str, Decisions]:
        with self._explained():
            return super().receive()

    def close(self) -> None:
        self._closing.set()
        self._watcher.join()
        for process in self._processes:
            process.stop(0)
        if self._stock:
            stop_stock(self._stock)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                yield
        except NotImplementedError as error:
            raise GdqnError(f"godot-rl refuses this game: {error} Leave out --bridge.") from None
        except (OSError, LookupError, TypeError, ValueError, AssertionError) as error:
            stopped = [process for process in self._processes if process.has_failed()]
            cause = "The game stopped." if stopped else f"godot-rl failed with {error!r:.200}."
            words = "".join(process.last_words() for process in (stopped or self._processes)[:1])
            raise GdqnError(f"{cause} Without --bridge, gdqn can say more.{words}") from None

    def _launch_and_watch(self) -> None:
        """The stock wrapper listens for one game after another, and never notices one die."""
        while not self._closing.wait(WATCH_SECONDS):
            index = len(self._processes)
            if any(process.has_failed() for process in self._processes):
                self._break_in()
            elif index < self._count and self._port + index in _listening_ports():
                self._processes.append(self._launch(index))

    def _launch(self, index: int) -> GameProcess:
        fleet = self._fleet
        assert fleet.program
        has_cameras = any(layout.cameras for layout in fleet.layouts.values())
        draws = has_cameras or (fleet.options.viz and index == 0)
        arguments = fleet.options.arguments_for(index, self._port + index, draws)
        # The stock wrapper needs the same number of agents in every process.
        given = fleet.options.settings_for(0) | fleet.options.parameters
        for key in fleet.profile.parameters:
            if (value := given.get(canonical(key))) is not None:
                text = value if isinstance(value, str) else orjson.dumps(value).decode()
                arguments.append(f"--{key}={text}")
        return GameProcess(fleet.program, arguments, fleet.log)

    def _break_in(self) -> None:
        """Makes the stock wrapper's wait fail."""
        for game in self._stock.envs if self._stock else []:
            game.connection.close()
        for port in _listening_ports() & set(range(self._port, self._port + self._count)):
            with contextlib.suppress(OSError), socket.create_connection((HOST, port)) as stand_in:
                stand_in.sendall(b"\2\0\0\0{}")


def _listening_ports() -> set[int]:
    own = psutil.Process().net_connections("tcp4")
    return {link.laddr.port for link in own if link.status == psutil.CONN_LISTEN}
