"""What copies gain: a one-agent scene trained by `gdqn train`, without them and with 32."""

import json
from functools import partial
from pathlib import Path

from gdqn import paths
from gdqn.bench.setup import GDQN, Runs, Setup
from gdqn.bench.stopwatch import time_command
from gdqn.bench.task import Record
from gdqn.errors import GdqnError

SCENE = "examples/platformer/platformer.tscn"
COPIES = 32
STEPS, SMOKE_STEPS = 50_000, 1_500


def copies(setup: Setup) -> Runs:
    counts = {"alone": 1, "copies": COPIES}
    return setup.in_turn({name: partial(_measure, setup, count) for name, count in counts.items()})


def _measure(setup: Setup, count: int, seed: int) -> Record:
    """The speed is that of training, with the import, the start and evaluations left out."""
    command: list[str | Path] = [*GDQN, "train", "--project", paths.GODOT_PROJECT, "--scene", SCENE]
    command += ["--copies", str(count), "--seed", str(seed), "--run-dir", setup.folder / "copies"]
    command += ["--timesteps", str(SMOKE_STEPS if setup.smoke else STEPS), "--json"]
    command += ["--godot", setup.godot] if setup.godot else []
    for override in ["n_final_episodes=4", *setup.overrides]:
        command += ["--set", override]
    timing = time_command("gdqn train", command, setup.folder, setup.cap_seconds)
    if timing.capped:
        raise GdqnError(f"Training took over {setup.cap_seconds:g} s. Raise the cap.")
    result = json.loads(timing.output)
    return {
        "title": "The scene by itself" if count == 1 else f"{count} copies",
        "steps_per_second": result["steps_per_second"],
        "timesteps": result["timesteps"],
        "cpu_seconds": timing.cpu_seconds,
        "peak_mb": timing.peak_mb,
    }
