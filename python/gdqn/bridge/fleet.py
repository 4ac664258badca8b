"""All the game processes of one command."""

import contextlib
import os
import select
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from gdqn import interrupts
from gdqn.bridge.declaration import Behavior, Profile
from gdqn.bridge.executable import find_executable
from gdqn.bridge.game import Game
from gdqn.bridge.game_log import GameLog
from gdqn.bridge.layout import Layout
from gdqn.bridge.numbering import Numbered
from gdqn.bridge.option_checks import check_game_can_follow, check_one_game
from gdqn.bridge.options import GameOptions
from gdqn.bridge.parameters import check_names, read_parameters
from gdqn.bridge.process import Program
from gdqn.bridge.wire import WATCH_INTERVAL
from gdqn.engine import cached_game, find_godot
from gdqn.engine.user_project import UserProject
from gdqn.errors import GdqnError

EXIT_PATIENCE = 1.0
# After this many messages in a row were held back, it is no accident.
HELD_BACK_MESSAGES = 20

# May refuse a game, given the layout of each behaviour.
Check = Callable[[dict[str, Layout]], object]
# Changes how the games are started.
Prepare = Callable[[Program], Program]


class Fleet:
    """Making one starts every game at once and returns, so that they load while torch does."""

    def __init__(
        self,
        options: GameOptions,
        godot: Path | None = None,
        tell: Callable[[str], None] = lambda _message: None,
        project: UserProject | None = None,
        prepare: Prepare | None = None,
    ) -> None:
        """`project` is one that is already open, for games that must not follow later edits."""
        self.options = options
        self.games: list[Game] = []
        self.sources: Sequence[Numbered] = []
        self.log = GameLog(tell)
        self.program: Program | None = None
        self.project = project
        self._owns_project = project is None
        self._godot, self._tell = godot, tell
        self._has_told_of_delay = False
        check_one_game(options)
        if options.project:
            self.project = project or open_project(options, godot, tell)
            self.program = Program(
                self.project.godot.path, self.project.arguments, self.project.folder
            )
        elif options.env_path:
            self.program = Program(find_executable(options.env_path))
        elif not options.editor:
            self.program = Program(cached_game(godot, tell))
        if self.program and prepare:
            self.program = prepare(self.program)
        weakref.finalize(self, _stop, self.games, 0)
        self._launch(cameras=False)

    @property
    def executable(self) -> Path | None:
        return self.program.executable if self.program else None

    @property
    def max_episode_steps(self) -> int | None:
        return self.options.max_episode_steps

    @property
    def has_cameras(self) -> bool:
        return any(layout.cameras for layout in self.layouts.values())

    def again(self, prepare: Prepare | None = None) -> Fleet:
        """The same games, newly started. They report only the script errors that are new."""

        def tell(message: str) -> None:
            if "res://" in message and not any(error in message for error in self.log.errors()):
                self._tell(message)

        return Fleet(self.options, self._godot, tell, self.project, prepare)

    def connect(
        self,
        check: Check = lambda _layouts: None,
        lock_step: bool = False,
        has_person: bool = False,
    ) -> None:
        """Waits until every game has said what it observes and does."""
        if self.sources:
            return
        if self.options.editor:
            self._tell(f"Waiting on port {self.options.port}: press Play in the Godot editor.")
        first = self.games[0]
        with self._start_explained():
            first.connect(lock_step, has_person)
        self.profile: Profile = first.profile
        self.behaviors: dict[str, Behavior] = first.behaviors
        self.layouts = {name: behavior.layout for name, behavior in first.behaviors.items()}
        check(self.layouts)
        check_game_can_follow(self.options, self.profile)
        is_headless = self.program is not None and self.program.screen is None
        if is_headless and self.has_cameras:  # A camera needs a window, so start again with one.
            _stop(self.games, 0)
            self._launch(cameras=True)
            self.games[0].connect(lock_step)
        for earlier, game in zip(self.games, self.games[1:], strict=False):
            game.connect(lock_step)
            game.first_agent = earlier.first_agent + earlier.n_agents
        self._number_agents()

    def ready(self, waiting: list[int], block: bool) -> list[int]:
        wires = [self.games[index].wire for index in waiting]
        if wires[0].held_back >= HELD_BACK_MESSAGES:
            self._tell_of_delay()
        if block and len(waiting) == 1:
            return waiting
        readable = select.select(wires, [], [], WATCH_INTERVAL if block else 0)[0]
        found = [index for index, wire in zip(waiting, wires, strict=True) if wire in readable]
        if block and not found:
            return waiting[:1]  # That game's own wait notices if it has died or frozen.
        return found

    def call(self, method: str, *args: Any, agents: Sequence[int] | None = None) -> list[Any]:
        """Calls a GDScript method of the agents, numbered over all processes."""
        if args and not self.profile.link_version:
            raise GdqnError("Godot RL Agents passes no arguments to a method. Leave them out.")
        wanted = range(sum(self.agent_counts.values())) if agents is None else agents
        returns: dict[int, Any] = {}
        for game in self.games:
            first = game.first_agent
            own = [agent - first for agent in wanted if 0 <= agent - first < game.n_agents]
            values = game.call(method, *args, agents=own) if own else []
            callees = own if self.profile.link_version else range(game.n_agents)
            returns |= {first + agent: value for agent, value in zip(callees, values, strict=False)}
        return [returns[agent] for agent in wanted]

    def set_parameters(self, values: Mapping[str, Any]) -> None:
        """From the next reset on, episodes have these values, over those of the options."""
        parameters = self._parameters_with(values)
        for game in self.games:
            if parameters or game.parameters is not None:
                game.parameters = parameters

    def check_parameters(self, values: Mapping[str, Any]) -> None:
        """Raises unless the game plays with these values. To find out, it resets a game."""
        game, parameters = self.games[0], self._parameters_with(values)
        if not parameters:
            return
        in_force, game.parameters = game.parameters, parameters
        try:
            game.start_reset(self.options.seed)
            game.receive()
        finally:
            game.parameters = self.options.parameters if in_force is None else in_force

    def conditions(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The options `level` and `parameters` for a game that starts with these values."""
        parameters = self._parameters_with(values)
        is_named = isinstance(parameters.get("level"), str)
        level = parameters.pop("level") if is_named else self.profile.level
        return {"level": level, "parameters": parameters}

    def stop_games(self) -> None:
        _stop(self.games, EXIT_PATIENCE if self.sources else 0)
        self.log.flush()

    def close(self) -> None:
        self.stop_games()
        if self.project and self._owns_project:
            self.project.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _launch(self, cameras: bool) -> None:
        if self.executable and (cameras or self.options.viz) and not has_display():
            need = "The game's camera observations need" if cameras else "--viz needs"
            raise GdqnError(f"{need} a display. Use a desktop, or `xvfb-run gdqn ...`.")
        try:
            for index in range(self.options.process_count()):
                draws = cameras or (self.options.viz and index == 0)
                with interrupts.held():
                    self.games.append(Game(self.program, self.options, index, draws, self.log))
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def _start_explained(self) -> Iterator[None]:
        """Godot plays on without a script that it cannot parse, which is no game to learn from."""
        try:
            yield
        except GdqnError:
            if not (self.project and self.log.has_failed_to_load):
                raise
        if self.project and self.log.has_failed_to_load:
            self.stop_games()
            fault = f"{self.project.scene} does not load. Fix this first:"
            lines = [fault, f"  {self.log.load_error()}", *self.project.likely_causes()]
            raise GdqnError("\n".join(lines))

    def _parameters_with(self, values: Mapping[str, Any]) -> dict[str, Any]:
        try:
            parameters = self.options.parameters | read_parameters(values)
        except ValueError as error:
            raise GdqnError(f"In the parameters: {error}.") from None
        check_names(parameters, self.profile)
        return parameters

    def _number_agents(self) -> None:
        counts = []
        for game in self.games:
            if {name: x.layout for name, x in game.behaviors.items()} != self.layouts:
                raise GdqnError(
                    "Two copies of the game started with different kinds of agent. Make its scene "
                    "start with the same kinds every time, or use --set n_parallel=1."
                )
            counts.append({name: len(x.positions) for name, x in game.behaviors.items()})
        self.agent_counts = {name: sum(own[name] for own in counts) for name in self.layouts}
        self.can_rest = self.profile.independent_agents
        self.sources = [Numbered(game, index, counts) for index, game in enumerate(self.games)]

    def _tell_of_delay(self) -> None:
        if not self._has_told_of_delay:
            self._has_told_of_delay = True
            self._tell(
                "Every step is slow because the game holds its messages back. Update its Godot RL "
                "Agents plugin, or add stream.set_no_delay(true) after it connects in sync.gd."
            )


def open_project(
    options: GameOptions, godot: Path | None, tell: Callable[[str], None]
) -> UserProject:
    assert options.project
    editor = find_godot(godot, tell)
    project = UserProject(options.project, options.scene, options.copies, editor, tell)
    for warning in project.warnings():
        tell(warning)
    return project


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _stop(games: list[Game], patience: float) -> None:
    with interrupts.held():
        for game in games:
            game.ask_to_quit()
        while games:
            games.pop().stop(patience)
