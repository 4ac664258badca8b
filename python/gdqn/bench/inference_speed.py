"""How long one decision takes in GDScript, against a plain scalar loop."""

from pathlib import Path
from typing import Any

import orjson

from gdqn import paths
from gdqn.bench.timing_game import run_timing_script
from gdqn.bundled import DEFAULT_LEVEL
from gdqn.engine.steps import Progress, to_stderr


def inference_speed(godot: Path | None = None, progress: Progress = to_stderr) -> dict[str, Any]:
    """Figures for the shipped default agent, in an exported game as a player would run it.

    `network_us` and `scalar_us` are microseconds per decision, `speedup` is their ratio, and
    `largest_difference` is that between the two sets of Q-values.
    """
    policy = (paths.GODOT_PROJECT / "policies" / f"{DEFAULT_LEVEL}.json").read_bytes()
    addon = paths.GODOT_PROJECT / "addons/gdqn"
    files = {name: (addon / name).read_bytes() for name in ("q_network.gd", "policy_file.gd")}
    files["policy.json"] = policy
    figures = run_timing_script(Path(__file__).with_suffix(".gd"), files, godot, progress)
    return {
        "layer_sizes": orjson.loads(policy)["layer_sizes"],
        **figures,
        "speedup": figures["scalar_us"] / figures["network_us"],
    }
