"""How long each command takes, cold and warm, on small and large inputs."""

import json
import shlex
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdqn.bench.setup import FIRST_SEED, GDQN, Runs, Setup
from gdqn.bench.stopwatch import Timing, time_command
from gdqn.bench.task import Record
from gdqn.engine import cached_game, find_godot
from gdqn.errors import GdqnError

OBSERVATION_ROWS = 100_000


class Case(NamedTuple):
    title: str
    # `{name}` stands for an input that `_Inputs.name` makes.
    arguments: str
    # Whether to time it with an empty cache too. One case of each command is.
    cold: bool = False


def _training(timesteps: int, settings: str = "") -> str:
    settings += f" eval_freq={timesteps} n_eval_episodes=100 n_final_episodes=100"
    return f"train --timesteps {timesteps}" + "".join(f" --set {x}" for x in settings.split())


CASES = {
    "help": Case("--help", "--help", cold=True),
    "tabular": Case("tabular, FrozenLake", "tabular", cold=True),
    "tabular_taxi": Case("tabular, Taxi", "tabular --env taxi"),
    "eval": Case("eval, 100 episodes", "eval --episodes 100", cold=True),
    "eval_large": Case("eval, 50,000 episodes", "eval --episodes 50000"),
    "inspect": Case("inspect", "inspect", cold=True),
    "inspect_large": Case("inspect, 100,000 observations", "inspect --obs {observations}"),
    "page": Case("inspect --html, 200 episodes", "inspect --html page.html"),
    "page_large": Case("inspect --html, 5,000 episodes", "inspect --html a.html --episodes 5000"),
    "play": Case("play --headless, 2,000 episodes", "play --headless --episodes 2000"),
    "export_game": Case("export-game", "export-game --out game", cold=True),
    "export_godot": Case("export-model, Godot", "export-model --format godot --out p", cold=True),
    "export_onnx": Case("export-model, ONNX", "export-model --format onnx --out p"),
    "resume": Case("train --resume, a full buffer", "train --resume --run-dir {full_run}"),
    "arenas_1": Case("train 20,000 steps, 1 arena", _training(20_000, "n_envs=1"), cold=True),
    "arenas_32": Case("train 100,000 steps, 32 arenas", _training(100_000, "n_envs=32")),
    "arenas_1024": Case("train 100,000 steps, 1,024 arenas", _training(100_000, "n_envs=1024")),
    "processes_1": Case("train 100,000 steps, 1 process", _training(100_000, "n_parallel=1")),
    "processes_2": Case("train 100,000 steps, 2 processes", _training(100_000, "n_parallel=2")),
    "processes_4": Case("train 100,000 steps, 4 processes", _training(100_000, "n_parallel=4")),
    "network": Case("train 100,000 steps, 256x256", _training(100_000, "net_arch=[256,256]")),
    "observations": Case(
        "train 100,000 steps, 500 observations", _training(100_000) + " --env-path {padded_game}"
    ),
}
SMOKE_CASES = ("help", "tabular")


def commands(setup: Setup) -> Runs:
    names = SMOKE_CASES if setup.smoke and not setup.only else CASES
    inputs = _Inputs(setup)
    cached_game(setup.godot, setup.tell)
    return setup.in_turn({name: partial(_time, CASES[name], setup, inputs) for name in names})


def _time(case: Case, setup: Setup, inputs: _Inputs, seed: int) -> Record:
    arguments = [word.format_map(inputs) for word in shlex.split(case.arguments)]
    record: Record = {"title": case.title}
    if case.cold and seed == FIRST_SEED:
        with tempfile.TemporaryDirectory(dir=setup.folder) as cache:
            godot = str(find_godot(setup.godot).path)
            cold = _run(setup, arguments, {"GDQN_CACHE": cache, "GODOT": godot})
        record["cold_seconds"] = cold.seconds
    is_training = arguments[0] == "train"
    timing = _run(setup, [*arguments, "--json"] if is_training else arguments)
    if is_training and not timing.capped:
        record["steps_per_second"] = json.loads(timing.output)["steps_per_second"] or None
    return record | timing.figures() | {"reached": not timing.capped}


def _run(setup: Setup, arguments: list[str], env: dict[str, str] | None = None) -> Timing:
    """From an empty folder, where the shipped agent is the default model."""
    with tempfile.TemporaryDirectory(dir=setup.folder) as cwd:
        name = f"gdqn {shlex.join(arguments)}"
        return time_command(name, [*GDQN, *arguments], Path(cwd), setup.cap_seconds, env or {})


class _Inputs(dict[str, Path]):
    """Each is made when a case first needs it, outside the timing."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def __missing__(self, name: str) -> Path:
        self[name] = getattr(self, name)()
        return self[name]

    def padded_game(self) -> Path:
        return self._setup.game_with("padded_crosser")

    def observations(self) -> Path:
        seen = json.loads(self._prepare(["inspect", "--json"]))["observations"]
        path, shape = self._setup.folder / "observations.csv", (OBSERVATION_ROWS, len(seen[0]))
        np.savetxt(path, np.random.default_rng(0).uniform(-1, 1, shape), "%.4f", ",")
        return path

    def full_run(self) -> Path:
        """A finished run, so resuming it is loading, one evaluation, and saving."""
        path = self._setup.folder / "full_run"
        training = _training(1_000_000, "buffer_size=1000000 train_freq=4096")
        self._prepare([*training.split(), "--run-dir", str(path)])
        return path

    def _prepare(self, arguments: list[str]) -> str:
        timing = _run(self._setup, arguments)
        if timing.capped:
            raise GdqnError(f"gdqn {arguments[0]} passed the time cap. Raise --cap.")
        return timing.output
