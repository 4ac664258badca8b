"""One running game, spoken to in the godot-rl protocol."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import orjson

from gdqn.bridge import replies
from gdqn.bridge.layout import Layout, read_layout
from gdqn.bridge.options import GameOptions
from gdqn.bridge.process import GameProcess
from gdqn.bridge.wire import GameLost, Wire
from gdqn.errors import GdqnError

PROTOCOL = {"major_version": "0", "minor_version": "7"}
# The version of gdqn's additions, which both ends must share to use packed frames.
EXTENSION = 1
REST = -1

T = TypeVar("T")


class Game:
    """Making one starts the process and returns at once; `connect` waits for it."""

    layout: Layout
    n_agents: int
    # What gdqn's trainer link says of its game. Empty for a stock game.
    about: dict[str, Any]

    def __init__(
        self, executable: Path | None, options: GameOptions, index: int, draws: bool
    ) -> None:
        """With no `executable`, waits for the editor's game, which may pause for any time."""
        self._options, self._index = options, index
        self._packed = False
        self.process: GameProcess | None = None
        if executable is None:
            self._wire = Wire(options.port, None, lambda: None)
            return
        self._wire = Wire(0, options.reply_timeout, self._watch)
        try:
            self.process = GameProcess(executable, self._arguments(draws))
        except BaseException:
            self.hang_up()
            raise

    def connect(self) -> None:
        self._explained(self._wire.accept)
        request = {"version": EXTENSION, "settings": self._options.settings_for(self._index)}
        self._send({"type": "handshake", **PROTOCOL, "gdqn": request})
        self._send({"type": "env_info"})
        info = self._receive("env_info")
        self.layout = read_layout(info, self._options.action_bins)
        self.about = info.get("gdqn", {})
        n_agents = info.get("n_agents")
        if not isinstance(n_agents, int | float) or n_agents < 1:
            raise GdqnError("The game has no agent in training mode. Add an AIController.")
        self.n_agents = int(n_agents)
        self._action_texts = [orjson.dumps(action) for action in self.layout.actions]
        self._packed = self.about.get("version") == EXTENSION and not self.layout.cameras
        if self._packed:
            self._send({"type": "pack", "actions": self.layout.actions})

    def start_reset(self, seed: int | None, first_agent: int) -> None:
        seeding = {} if seed is None else {"seed": seed, "first_agent": first_agent}
        self._send({"type": "reset", **seeding})

    def finish_reset(self) -> replies.Reply:
        reply = self._read("reset")
        if self.about:
            return reply
        # The stock plugin plays on after it answers a reset, and games often count the reset
        # as an ending. Clear that ending, and look again.
        self.call("set_done_false")
        self.call("zero_reward")
        seen = self.call("get_obs")
        if len(seen) != self.n_agents:  # Calls also reach agents that are not in training.
            return reply
        return reply._replace(observations=replies.read_observations(seen, self.layout))

    def start_step(self, actions: np.ndarray, resting: np.ndarray) -> None:
        if self._packed:
            frame = (
                replies.PACKED
                + np.where(resting, REST, actions.astype(int)).astype("<i4").tobytes()
            )
        else:
            texts = b",".join([self._action_texts[action] for action in actions.tolist()])
            frame = b'{"type":"action","action":[' + texts + b"]}"
        self._explained(self._wire.send, frame)

    def finish_step(self) -> replies.Reply:
        return self._read("step")

    def call(self, method: str, *args: Any, agents: list[int] | None = None) -> list[Any]:
        """What a method of each agent returns. Only gdqn's link takes `args` and `agents`."""
        chosen = {} if agents is None else {"agents": agents}
        self._send({"type": "call", "method": method, "args": args, **chosen})
        return list(self._receive("call")["returns"])

    def hang_up(self) -> None:
        self._wire.close(b'{"type":"close"}')

    def _read(self, kind: str) -> replies.Reply:
        if self._packed:
            frame = self._explained(self._wire.receive)
            return replies.read_packed(frame, self.layout, self.n_agents)
        return replies.read_step(self._receive(kind), self.layout, self.n_agents)

    def _send(self, message: dict[str, Any]) -> None:
        self._explained(self._wire.send, orjson.dumps(message, option=orjson.OPT_SERIALIZE_NUMPY))

    def _receive(self, kind: str) -> dict[str, Any]:
        return replies.read_json(self._explained(self._wire.receive), kind)

    def _explained(self, operation: Callable[..., T], *args: Any) -> T:
        try:
            return operation(*args)
        except GameLost as lost:
            if self.process is None:
                raise GameLost(
                    "The editor's game stopped. If you did not stop it, see the editor's Debugger."
                ) from None
            raise GameLost(f"{lost}{self.process.last_words()}") from None

    def _watch(self) -> None:
        if self.process and self.process.has_failed():
            raise GameLost(
                "The game stopped. Check that its .pck file is beside it, and run it by "
                "itself to see why."
            )

    def _arguments(self, draws: bool) -> list[str]:
        options = self._options
        # A fixed time step frees the game from the clock, and leaves its physics unchanged.
        arguments = ["--fixed-fps", "60", "--speedup=1", f"--port={self._wire.port}"]
        arguments.append(f"--env_seed={options.seed * 64 + self._index}")
        if not draws:
            arguments += ["--headless", "--disable-render-loop"]
        elif not options.viz:
            arguments += ["--disable-vsync", "--resolution", "320x180"]
        if options.action_repeat:
            arguments.append(f"--action_repeat={options.action_repeat}")
        return arguments + options.game_args
