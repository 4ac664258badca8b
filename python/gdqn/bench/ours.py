"""gdqn's own side of a race: the plain `gdqn train` command."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gdqn.bench.setup import GDQN
from gdqn.bench.stopwatch import time_command
from gdqn.bench.task import Record, Task
from gdqn.dqn import run_folder


def run_gdqn(settings: Mapping[str, Any], task: Task, seed: int) -> Record:
    """`settings` are those of a config file. The task decides the game and the stop rule."""
    rule: dict[str, Any] = {"n_eval_episodes": task.episodes, "n_final_episodes": task.episodes}
    rule |= {f"stop_{key}": task.mark.get(key) for key in ("success_rate", "mean_reward")}
    rule |= {"seed": seed, "level": task.level, "env_path": None if task.level else task.env_path}
    with tempfile.TemporaryDirectory(prefix="gdqn-bench-") as work:
        config, folder = Path(work, "config.yaml"), Path(work, "run")
        config.write_text(json.dumps({**settings, **rule}, default=str), encoding="utf-8")
        command: list[str | Path] = [*GDQN, "train", config, "--run-dir", folder, "--json"]
        timing = time_command("gdqn train", command, Path(work), task.cap_seconds)
        if timing.capped:
            return task.record(timing, [], {})
        return task.record(timing, _curve(folder), json.loads(timing.output))


def _curve(folder: Path) -> list[dict[str, Any]]:
    """A run counts seconds from the start of training. Its best model's file dates that."""
    record = json.loads((folder / run_folder.RECORD).read_bytes())
    points, best_at = record["evaluations"], record["result"]["best_model_timesteps"]
    best = next(point for point in points if point["timesteps"] == best_at)
    started = (folder / run_folder.BEST_MODEL).stat().st_mtime - best["seconds"]
    return [point | {"clock": started + point["seconds"]} for point in points]
