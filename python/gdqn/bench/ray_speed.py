"""What a ray costs in gdqn's ray fan and in Godot RL Agents' raycast sensor, in one run."""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import orjson

from gdqn import paths
from gdqn.engine import export_game, find_godot
from gdqn.engine.export import parts
from gdqn.engine.project import read_sources, write_sources
from gdqn.engine.steps import Progress, run, to_stderr
from gdqn.errors import GdqnError

_THEIR_SCRIPTS = ("ISensor2D.gd", "RaycastSensor2D.gd", "ISensor3D.gd", "RaycastSensor3D.gd")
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


def ray_speed(
    their_addon: Path, godot: Path | None = None, progress: Progress = to_stderr
) -> dict[str, dict[str, Any]]:
    """Figures for "2d" and "3d", in an exported game. `their_addon` holds Godot RL Agents' addon.

    `gdqn_us` and `godot_rl_us` are microseconds a ray, `share` is their ratio, `hits` is the share
    of rays that hit something, and `largest_difference` is that between the two sensors' readings.
    """
    ours = read_sources(paths.GODOT_PROJECT)
    sources = {
        **{name: content for name, content in ours.items() if name.startswith("addons/gdqn/")},
        **_their_scripts(paths.typed(their_addon)),
        "project.godot": _PROJECT,
        "timing.tscn": _SCENE,
        "timing.gd": Path(__file__).with_suffix(".gd").read_bytes(),
    }
    editor = find_godot(godot, progress)
    with tempfile.TemporaryDirectory(prefix="gdqn-bench-") as work:
        write_sources(sources, Path(work, "project"))
        game = export_game(editor, Path(work, "timing"), Path(work, "project"))
        output = run([parts(game)[1], "--headless", "--", "--time"], timeout=120)
    found = re.search(r"^@@figures (.*)$", output, re.MULTILINE)
    if not found:
        raise GdqnError(f"Godot could not time the rays. Run `gdqn doctor`.\n{output}")
    return {
        space: figures | {"share": figures["gdqn_us"] / figures["godot_rl_us"]}
        for space, figures in orjson.loads(found[1]).items()
    }


def _their_scripts(folder: Path) -> dict[str, bytes]:
    scripts = {}
    for name in _THEIR_SCRIPTS:
        path = next(folder.rglob(name), None)
        if path is None:
            raise GdqnError(f"{folder} has no {name}. Name the folder addons/godot_rl_agents.")
        scripts[f"theirs/{name}"] = path.read_bytes()
    return scripts


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m gdqn.bench.ray_speed ADDON_FOLDER")
    try:
        print(orjson.dumps(ray_speed(Path(sys.argv[1])), option=orjson.OPT_INDENT_2).decode())
    except GdqnError as error:
        sys.exit(str(error))
