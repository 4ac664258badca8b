"""Starting and stopping godot-rl's `StableBaselinesGodotEnv` without its fixed ports and sleeps."""

import atexit
import socket
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from gdqn.packages import require_godot_rl

if TYPE_CHECKING:
    from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv


def stock_class() -> type[StableBaselinesGodotEnv]:
    """Imported only when it is used, since an install may lack godot-rl."""
    require_godot_rl()
    from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv

    return StableBaselinesGodotEnv


def stop_stock(env: StableBaselinesGodotEnv) -> None:
    """The stock `close` sleeps for a second per game."""
    for game in env.envs:
        atexit.unregister(game._close)
        if game.proc:
            game.proc.kill()
            game.proc.wait()
        game.connection.close()


def free_ports(count: int) -> int:
    """The first of `count` free ports in a row, as the stock wrapper numbers its games so."""
    while True:
        with ExitStack() as held, suppress(OSError, OverflowError):
            first = held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for port in range(first + 1, first + count):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            return int(first)
