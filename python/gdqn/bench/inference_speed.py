"""How long one decision takes in GDScript, against a plain scalar loop."""

import re
import tempfile
from pathlib import Path
from typing import Any

import orjson

from gdqn import paths
from gdqn.bundled import DEFAULT_LEVEL
from gdqn.engine import export_game, find_godot
from gdqn.engine.export import parts
from gdqn.engine.project import write_sources
from gdqn.engine.steps import Progress, run, to_stderr
from gdqn.errors import GdqnError

_PROJECT = b"""config_version=5
[application]
run/main_scene="res://timing.tscn"
[debug]
file_logging/enable_file_logging.pc=false
"""
_SCENE = b"""[gd_scene format=3]
[ext_resource type="Script" path="res://timing.gd" id="1"]
[node name="Timing" type="Node"]
script = ExtResource("1")
"""


def inference_speed(godot: Path | None = None, progress: Progress = to_stderr) -> dict[str, Any]:
    """Figures for the shipped default agent, in an exported game as a player would run it.

    `network_us` and `scalar_us` are microseconds per decision, `speedup` is their ratio, and
    `largest_difference` is that between the two sets of Q-values.
    """
    editor = find_godot(godot, progress)
    policy = (paths.GODOT_PROJECT / "policies" / f"{DEFAULT_LEVEL}.json").read_bytes()
    addon = paths.GODOT_PROJECT / "addons/gdqn"
    sources = {
        **{name: (addon / name).read_bytes() for name in ("q_network.gd", "policy_file.gd")},
        "project.godot": _PROJECT,
        "timing.tscn": _SCENE,
        "timing.gd": Path(__file__).with_suffix(".gd").read_bytes(),
        "policy.json": policy,
    }
    with tempfile.TemporaryDirectory(prefix="gdqn-bench-") as work:
        write_sources(sources, Path(work, "project"))
        game = export_game(editor, Path(work, "timing"), Path(work, "project"))
        output = run([parts(game)[1], "--headless", "--", "--time"], timeout=120)
    found = re.search(r"^@@figures (.*)$", output, re.MULTILINE)
    if not found:
        raise GdqnError(f"Godot could not time the network. Run `gdqn doctor`.\n{output}")
    figures = orjson.loads(found[1])
    return {
        "layer_sizes": orjson.loads(policy)["layer_sizes"],
        **figures,
        "speedup": figures["scalar_us"] / figures["network_us"],
    }
