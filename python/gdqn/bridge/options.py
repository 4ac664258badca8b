"""Which game to run, and how."""

import os
from pathlib import Path
from typing import Annotated, Any

import psutil
from pydantic import AfterValidator, BeforeValidator, Field

from gdqn import paths
from gdqn.seeds import MAX_SEED
from gdqn.settings import Settings, canonical

OUR_GAME = "CrossTheRoad"
DEFAULT_LEVEL = "highway"
EDITOR_PORT = 11008
MAX_ARENAS = 4096


def level_id(level: Any) -> Any:
    """A shipped level's name as the game spells it, or a level file's absolute path."""
    if not isinstance(level, str):
        return level
    path = paths.typed(level)
    return path.resolve().as_posix() if path.suffix or path.is_file() else canonical(level)


def usable_cores() -> int:
    physical = psutil.cpu_count(logical=False) or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else physical
    return min(physical, allowed)


class Rewards(Settings):
    """Replacements for the rewards of a CrossTheRoad level."""

    goal: float | None = None
    crash: float | None = None
    timeout: float | None = None
    step: float | None = None
    progress: float | None = None


class GameOptions(Settings):
    """docs/config.md describes each key."""

    env_path: Annotated[Path, AfterValidator(lambda path: paths.typed(path).absolute())] | None = (
        None
    )
    editor: bool = False
    viz: bool = False
    seed: int = Field(0, ge=0, le=MAX_SEED)
    n_parallel: int | None = Field(None, ge=1, le=64)
    game_args: list[str] = Field(default_factory=list)
    action_repeat: int | None = Field(None, ge=1)
    action_bins: int = Field(3, ge=2)
    max_episode_steps: int = Field(2000, ge=1)
    reply_timeout: float = Field(60.0, gt=0)
    port: int = Field(EDITOR_PORT, ge=1, le=65535)

    level: Annotated[str | None, BeforeValidator(level_id)] = None
    n_envs: int = Field(16, ge=1, le=MAX_ARENAS)
    rewards: Rewards = Rewards()

    def process_count(self) -> int:
        """One game a core, unless told otherwise. The editor runs only one."""
        return 1 if self.editor else min(self.n_parallel or min(usable_cores(), 8), self.n_envs)

    def settings_for(self, process: int) -> dict[str, Any]:
        """What the handshake asks of one process of a game that has gdqn's trainer link."""
        count = self.process_count()
        return {
            "level": self.level or DEFAULT_LEVEL,
            "arenas": (self.n_envs + process) // count,
            "rewards": self.rewards.model_dump(exclude_none=True),
        }
