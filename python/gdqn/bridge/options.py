"""Which game to run, and how."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    model_validator,
)

from gdqn import paths
from gdqn.bridge.cores import usable_cores
from gdqn.bridge.layout import FEWEST_BINS
from gdqn.bridge.parameters import Parameters, level_id
from gdqn.engine.project_file import project_folder, scene_id
from gdqn.seeds import MAX_SEED
from gdqn.settings import Auto, Settings, canonical, one_complaint

EDITOR_PORT = 11008
MAX_ARENAS = 4096
MAX_COPIES = 1024
# Each of these keys names a game, so only one may be set.
GAME_KEYS = ("env_path", "project", "editor")
# A fixed time step frees the game from the clock, and leaves its physics unchanged.
FIXED_FPS = 60
FIXED_STEP = ("--fixed-fps", str(FIXED_FPS))


def _absolute(path: Path) -> Path:
    return paths.typed(path).absolute()


def _given_rewards(rewards: Any) -> Any:
    if not isinstance(rewards, dict):
        return rewards
    if any(isinstance(value, bool) for value in rewards.values()):
        raise ValueError("a reward is not a switch")
    return {canonical(name): value for name, value in rewards.items() if value is not None}


def _scene_in_project(scene: str, info: ValidationInfo) -> str:
    if info.data.get("project") is None:
        raise ValueError("a scene needs its project, so give --project too")
    return scene_id(scene, info.data["project"])


def argument_key(argument: str) -> str:
    """`--level=cave` gives `level`."""
    return argument.partition("=")[0].lstrip("-")


Bins = Annotated[
    Annotated[int, Field(ge=2, le=1024)] | Auto,
    one_complaint("a whole number from 2 to 1,024, or auto"),
]


class GameOptions(Settings):
    """docs/config.md describes each key."""

    env_path: Annotated[Path, AfterValidator(_absolute)] | None = None
    project: Annotated[Path, AfterValidator(project_folder)] | None = None
    scene: Annotated[str, AfterValidator(_scene_in_project)] | None = None
    copies: int | None = Field(None, ge=1, le=MAX_COPIES)
    editor: bool = False
    viz: bool = False
    seed: int = Field(0, ge=0, le=MAX_SEED)
    n_parallel: int | None = Field(None, ge=1, le=64)
    game_args: list[str] = Field(default_factory=list)
    action_repeat: int | None = Field(None, ge=1)
    action_bins: Bins = FEWEST_BINS
    max_episode_steps: int | None = Field(None, ge=1)
    reply_timeout: float = Field(60.0, gt=0)
    port: int = Field(EDITOR_PORT, ge=1, le=65535)

    # Parameters that a game may declare.
    level: Annotated[str | None, BeforeValidator(level_id)] = None
    n_envs: int = Field(16, ge=1, le=MAX_ARENAS)
    rewards: Annotated[dict[str, float], BeforeValidator(_given_rewards)] = Field(
        default_factory=dict
    )
    parameters: Parameters = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _level_has_one_place(cls, values: Any) -> Any:
        """`parameters.level` is another way to write `level`."""
        given = values.get("parameters") if isinstance(values, dict) else None
        if not isinstance(given, dict):
            return values
        for name, value in given.items():
            if canonical(name) == "level" and isinstance(value, str):
                return values | {"level": value, "parameters": given | {name: None}}
        return values

    def game_flags(self) -> list[str]:
        """The flags that name this game again. A model knows its own scene and copies."""
        if self.project:
            return ["--project", str(self.project)]
        if self.env_path:
            return ["--env-path", str(self.env_path)]
        return ["--editor"] if self.editor else []

    def process_count(self) -> int:
        """One game a core, unless told otherwise. The editor runs only one."""
        if self.editor:
            return 1
        wanted = self.n_parallel or min(usable_cores(), 8)
        return min(wanted, self.n_envs)

    def settings_for(self, process: int) -> dict[str, Any]:
        """What the handshake asks of one process of a game that has gdqn's trainer link."""
        settings: dict[str, Any] = {"arenas": (self.n_envs + process) // self.process_count()}
        if self.level:
            settings["level"] = self.level
        if self.rewards:
            settings["rewards"] = self.rewards
        typed = set(map(argument_key, self.game_args))
        return {key: value for key, value in settings.items() if key not in typed}

    def arguments_for(
        self, process: int, port: int, draws: bool, screen: Sequence[str] | None = None
    ) -> list[str]:
        """The command line of one game process. `screen` is that of its `Program`."""
        arguments = list(self._screen_for(process, draws) if screen is None else screen)
        arguments += ["--speedup=1", f"--port={port}", f"--env_seed={self.seed * 64 + process}"]
        if self.action_repeat:
            arguments.append(f"--action_repeat={self.action_repeat}")
        if self.copies:
            arguments.append(f"--gdqn_copies={self.copies}")
        return arguments + self.game_args

    def _screen_for(self, process: int, draws: bool) -> list[str]:
        if not draws:
            return [*FIXED_STEP, "--headless", "--disable-render-loop"]
        if self.viz:
            return [*FIXED_STEP]
        # Side by side and on top, since a system may stop drawing a covered window.
        row, column = divmod(process, 4)
        place = f"{20 + 340 * column},{60 + 230 * row}"
        window = ["--disable-vsync", "--windowed", "--resolution", "320x180"]
        return [*FIXED_STEP, *window, "--always-on-top", "--position", place]
