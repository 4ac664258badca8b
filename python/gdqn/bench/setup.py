"""What every suite is given, and the order in which it takes its runs."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gdqn import paths
from gdqn.bench.task import Record
from gdqn.engine import export_game, find_godot
from gdqn.errors import GdqnError, suggest
from gdqn.settings import canonical

GDQN = (sys.executable, "-m", "gdqn")
# Tuning uses small seeds, so these are unseen.
FIRST_SEED = 101
AGENT_SCENE = "game/agent/crosser.tscn"

# A contender's name and one run of it, as soon as that has ended.
Runs = Iterator[tuple[str, Record]]


@dataclass(frozen=True)
class Setup:
    # Thrown away afterwards.
    folder: Path
    seeds: int = 3
    smoke: bool = False
    cap_seconds: float = 300.0
    env_path: Path | None = None
    # The folder of `games`, and how long each peer trains there.
    games: Path | None = None
    minutes: float = 3.0
    # Godot RL Agents' addon, for `rays`.
    godot_rl_addon: Path | None = None
    sbx_python: Path | None = None
    godot: Path | None = None
    # gdqn's config and its `--set` values on an outside game, and the mark there.
    config: str | None = None
    overrides: list[str] = field(default_factory=list)
    mark: float = 1.5
    only: list[str] = field(default_factory=list)
    tell: Callable[[str], None] = lambda _message: None

    def in_turn(self, contenders: Mapping[str, Callable[[int], Record]]) -> Runs:
        """Seed by seed, so that a slow spell of the machine falls on everybody."""
        for name in self.only:
            if canonical(name) not in contenders:
                raise GdqnError(f"--only {name} is not in this suite. {suggest(name, contenders)}")
        chosen = [name for name in contenders if not self.only or name in map(canonical, self.only)]
        for seed in range(FIRST_SEED, FIRST_SEED + self.seeds):
            for name in chosen:
                yield name, {"seed": seed} | contenders[name](seed)

    def game_with(self, script: str) -> Path:
        """CrossTheRoad, exported with one of this package's scripts as its agent."""
        scene, count = re.subn(
            r'(uid="[^"]*" )?path="res://game/agent/crosser\.gd"',
            f'path="res://{script}.gd"',
            (paths.GODOT_PROJECT / AGENT_SCENE).read_text(encoding="utf-8"),
        )
        if not count:
            raise GdqnError(f"{AGENT_SCENE} no longer uses crosser.gd. Restore it to run this.")
        source = Path(__file__).with_name(f"{script}.gd")
        files = {AGENT_SCENE: scene.encode(), source.name: source.read_bytes()}
        editor = find_godot(self.godot, self.tell)
        return export_game(editor, self.folder / script, extra_files=files)
