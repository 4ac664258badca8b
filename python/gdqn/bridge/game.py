"""One running game, spoken to in the godot-rl protocol."""

from collections.abc import Callable
from typing import Any

import numpy as np
import orjson

from gdqn.bridge import packed, rows
from gdqn.bridge.checks import check_decisions
from gdqn.bridge.cores import CoreKeeper
from gdqn.bridge.decisions import Decisions
from gdqn.bridge.declaration import Behavior, Profile, read_behaviors, read_profile
from gdqn.bridge.frozen_camera import FrozenCamera
from gdqn.bridge.game_log import GameLog
from gdqn.bridge.layout import FEWEST_BINS, finest_bins
from gdqn.bridge.messages import read_message
from gdqn.bridge.options import GameOptions
from gdqn.bridge.process import GameProcess, Program
from gdqn.bridge.stock_reset import LateStarts, observations_after_reset
from gdqn.bridge.wire import GameLost, Wire
from gdqn.errors import GdqnError

PROTOCOL = {"major_version": "0", "minor_version": "7"}
# The version of gdqn's additions. A game with an older link is stepped in JSON, as a stock one is.
LINK_VERSION = 2
# How long a game that has hung up gets to exit, so that its exit code can tell why.
EXIT_SECONDS, WINDOW_EXIT_SECONDS = 0.3, 5.0
STOCK_REMEDY = (
    "If it reloads its scene or frees an agent when an episode ends, that is the cause: Godot RL "
    "Agents' Sync node cannot follow. Reset in place, or use a GdqnTrainerLink. Otherwise:"
)


class GameClosed(GdqnError):
    """The game has ended of its own accord and without a fault, as when its window is closed."""


class Game:
    """A source of decisions. Making one starts the process; `connect` waits for it.

    Its agents are numbered from 0 within each behaviour.
    """

    behaviors: dict[str, Behavior]
    profile = Profile()

    def __init__(
        self, program: Program | None, options: GameOptions, index: int, draws: bool, log: GameLog
    ) -> None:
        """With no `program`, waits for the editor's game, which may pause for any time."""
        self._options, self._index, self._log = options, index, log
        # Among the agents of all processes, the number of this one's first. It seeds them.
        self.first_agent = 0
        # In place of the options' parameters, from the next reset on.
        self.parameters: dict[str, Any] | None = None
        # The type of the reply that the game is working on.
        self._pending_reply: str | None = None
        # A reply that had to be read before `receive` was called, to make way for a question.
        self._early_reply: dict[str, Decisions] | None = None
        self._has_stepped = False
        self.process: GameProcess | None = None
        self._core_keeper: CoreKeeper | None = None
        has_window = program is not None and program.screen is not None
        self._exit_patience = WINDOW_EXIT_SECONDS if has_window else EXIT_SECONDS
        if program is None:
            self.wire = Wire(options.port, None, lambda: None)
            return
        self.wire = Wire(0, options.reply_timeout, self._watch)
        try:
            arguments = options.arguments_for(index, self.wire.port, draws, program.screen)
            self.process = GameProcess(program, arguments, log)
        except BaseException:
            self.wire.close()
            raise
        if not (draws or has_window):  # Drawing in software needs every core.
            self._core_keeper = CoreKeeper(self.process.pid, index, options.process_count())

    @property
    def n_agents(self) -> int:
        return sum(len(behavior.positions) for behavior in self.behaviors.values())

    @property
    def is_packed(self) -> bool:
        return self.profile.link_version >= LINK_VERSION

    def connect(self, lock_step: bool, has_person: bool = False) -> None:
        """With `lock_step`, every agent decides at every step."""
        self._explained(self.wire.accept)
        wanted_bins = self._options.action_bins
        self.action_bins = FEWEST_BINS if wanted_bins == "auto" else wanted_bins
        person = {"has_person": True} if has_person else {}
        request = {
            "version": LINK_VERSION,
            "settings": self._options.settings_for(self._index) | person,
            "parameters": self._options.parameters,
            "action_bins": self.action_bins,
            "lock_step": lock_step,
        }
        self._send({"type": "handshake", **PROTOCOL, "gdqn": request})
        self._send({"type": "env_info"})
        info = self._receive("env_info")
        self.behaviors = read_behaviors(info, self.action_bins)
        self.profile = read_profile(info)
        if wanted_bins == "auto":
            self._refine_axes(info)
        is_stock = not self.profile.link_version
        self.wire.hurries_sender = not self.is_packed
        self._late_starts = {name: LateStarts() for name in self.behaviors if is_stock}
        self._cameras = {
            name: FrozenCamera(behavior.layout)
            for name, behavior in self.behaviors.items()
            if behavior.layout.cameras
        }

    def start_reset(self, seed: int | None) -> None:
        if self._pending_reply:
            self.receive()
        self._early_reply = None
        seeding = {} if seed is None else {"seed": seed, "first_agent": self.first_agent}
        changes = {} if self.parameters is None else {"parameters": self.parameters}
        self._send({"type": "reset", **seeding, **changes})
        self._pending_reply = "reset"
        for name, late_starts in self._late_starts.items():
            late_starts.reset(len(self.behaviors[name].positions))

    def receive(self) -> dict[str, Decisions]:
        if self._early_reply is not None:
            reply, self._early_reply = self._early_reply, None
            return reply
        assert self._pending_reply
        kind, self._pending_reply = self._pending_reply, None
        if self.is_packed:
            reply = packed.read_packed(self._explained(self.wire.receive), self.behaviors)
        else:
            message = self._receive(kind)
            if kind == "reset":
                message = {"obs": self._first_observations(message.get("obs"))}
            reply = rows.read_rows(message, self.behaviors)
        for name, decisions in reply.items():
            check_decisions(decisions, self.behaviors[name].layout, may_lag=not self.is_packed)
        for name, late_starts in self._late_starts.items():
            late_starts.mark(reply[name])
        for name, camera in self._cameras.items():
            camera.see(reply[name])
        return reply

    def send(self, choices: dict[str, np.ndarray]) -> None:
        for name, camera in self._cameras.items():
            camera.note_choices(choices[name])
        if self.is_packed:
            frame = packed.action_frame(choices)
        else:
            frame = rows.action_message(choices, self.behaviors)
        self._explained(self.wire.send, frame)
        self._pending_reply, self._has_stepped = "step", True
        if self._core_keeper:
            self._core_keeper.see(sum(map(len, choices.values())))

    def call(self, method: str, *args: Any, agents: list[int] | None = None) -> list[Any]:
        """What a method of each agent returns. Only gdqn's link takes `args` and `agents`."""
        chosen = {} if agents is None else {"agents": agents}
        return self.ask({"type": "call", "method": method, "args": args, **chosen})

    def call_one(self, method: str, behavior: str, agent: int) -> None:
        """Also for an agent that was spawned later. A stock game calls all of its agents."""
        # A link that knows no "seat" goes by the position.
        position = self.behaviors[behavior].positions[agent : agent + 1]
        seat = [list(self.behaviors).index(behavior), agent]
        self.ask({"type": "call", "method": method, "agents": position, "seat": seat})

    def sketches(self, behavior: str, agents: list[int], choices: np.ndarray) -> list[Any]:
        """What each agent's `draw_sketch` draws now, given the choices that it is about to get."""
        actions = list(map(self.behaviors[behavior].layout.action, choices.tolist()))
        seats = [[list(self.behaviors).index(behavior), agent] for agent in agents]
        return self.ask({"type": "sketch", "seats": seats, "actions": actions})

    def ask(self, message: dict[str, Any]) -> list[Any]:
        """What the game returns for a message that does not advance it."""
        if self._pending_reply:
            self._early_reply = self.receive()
        self._send(message)
        return list(self._receive("call")["returns"] or ())

    def ask_to_quit(self) -> None:
        self.wire.send_farewell(b'{"type":"close"}')

    def stop(self, patience: float) -> None:
        """Gives the game `patience` seconds to go, after `ask_to_quit`."""
        if self.process:
            self.process.stop(patience)
        self.wire.close(0 if self.process else patience)

    def _refine_axes(self, info: dict[str, Any]) -> None:
        """How fine they can be is known only once the game has declared its actions."""
        self.action_bins = finest_bins(x.layout for x in self.behaviors.values())
        if self.action_bins == FEWEST_BINS:
            return
        self.behaviors = read_behaviors(info, self.action_bins)
        if self.is_packed:
            self._send({"type": "action_bins", "count": self.action_bins})

    def _first_observations(self, answered: Any) -> Any:
        if self.profile.link_version:
            return answered
        return observations_after_reset(self.call, answered)

    def _send(self, message: dict[str, Any]) -> None:
        self._explained(self.wire.send, orjson.dumps(message, option=orjson.OPT_SERIALIZE_NUMPY))

    def _receive(self, kind: str) -> dict[str, Any]:
        return read_message(self._explained(self.wire.receive), kind)

    def _explained[T](self, operation: Callable[..., T], *args: Any) -> T:
        try:
            return operation(*args)
        except GameLost as lost:
            remedy, words = lost.remedy, ""
            if self.process:
                words = self.process.last_words(self._exit_patience)
            if self.process is None:
                lost.cause = "The editor's game stopped."
                remedy = "If you did not stop it, see the editor's Debugger."
            if self._has_stepped and not self.profile.link_version:
                remedy = f"{STOCK_REMEDY} {remedy[0].lower()}{remedy[1:]}"
            elif self._log.error_count and not self._has_failed():
                remedy = ""
            is_closed = self.process is None or self.process.exit_code == 0
            error = GameClosed if is_closed else GdqnError
            raise error(f"{lost.cause} {remedy}".rstrip() + words) from None

    def _has_failed(self) -> bool:
        return self.process is not None and self.process.has_failed()

    def _watch(self) -> None:
        if self._options.project and self._log.has_failed_to_load and not self._has_stepped:
            raise GameLost("A script or a scene of the game does not load.", "")
        if self._has_failed():
            remedy = "Run it by itself to see why."
            if not self._has_stepped and not self._options.project:
                remedy = "Check that its .pck file is beside it, and run it by itself to see why."
            raise GameLost("The game stopped.", remedy)
