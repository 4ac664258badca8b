"""The peers' settings, and starting a peer's process."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

import gdqn
from gdqn import paths
from gdqn.bench.stopwatch import time_command
from gdqn.bench.task import Record, Task
from gdqn.settings import Settings, read_values, validated

PEERS = paths.CONFIGS / "peers"
# The folder that holds gdqn may be a whole site-packages, which must stay out of SBX's path.
_START = """
import importlib, json, sys
sys.path.append(sys.argv[1]); import gdqn; sys.path.pop()
importlib.import_module(sys.argv[2]).main(json.loads(sys.argv[3]))
"""
_ONE_XLA_THREAD = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"


class PeerConfig(Settings):
    """docs/benchmarks.md describes each key."""

    algorithm: Literal["sb3_dqn", "sb3_ppo", "sbx_dqn"]
    policy: Literal["MlpPolicy", "MultiInputPolicy"] = "MlpPolicy"
    threads: int = Field(1, ge=1)
    n_parallel: int = Field(ge=1)
    n_envs: int | None = Field(None, ge=1)
    speedup: int = Field(1, ge=1)
    fixed_fps: int | None = 60
    normalize_observations: bool = False
    total_timesteps: int = Field(ge=1)
    eval_freq: int | None = Field(None, ge=1)
    final_learning_rate: float | None = None
    arguments: dict[str, Any]


def read_peer(game: str, name: str) -> PeerConfig:
    path = PEERS / game / f"{name}.yaml"
    return validated(PeerConfig, read_values(path), str(path))


def module_command(python: str | Path, module: str, job: dict[str, Any]) -> list[str | Path]:
    """Calls `main(job)` of one of gdqn's modules, in a Python that need not have gdqn."""
    return [python, "-c", _START, Path(gdqn.__file__).parents[1], module, json.dumps(job)]


def run_peer(peer: PeerConfig, task: Task, seed: int, python: Path | None = None) -> Record:
    launch: dict[str, Any] = {"speedup": peer.speedup, "framerate": peer.fixed_fps}
    if task.level:
        launch |= {"level": task.level, "arenas": max((peer.n_envs or 16) // peer.n_parallel, 1)}
    with tempfile.TemporaryDirectory(prefix="gdqn-peer-") as folder:
        log = Path(folder, "log.jsonl")
        log.touch()
        job = peer.model_dump() | {"launch": launch, "seed": seed, "log": str(log)}
        job |= {"env_path": str(task.env_path), "our_game": bool(task.level)}
        job |= {"episodes": task.episodes, "mark": task.mark}
        command = module_command(python or sys.executable, "gdqn.bench.peer_process", job)
        env = {"XLA_FLAGS": _ONE_XLA_THREAD} if peer.threads == 1 else {}
        timing = time_command(peer.algorithm, command, Path(folder), task.cap_seconds, env)
        lines = [json.loads(line) for line in log.read_text().splitlines()]
    final = lines.pop() if lines and lines[-1].get("final") else {}
    return task.record(timing, lines, final)
