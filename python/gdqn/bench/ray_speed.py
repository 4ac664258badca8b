"""What a ray costs in gdqn's ray fan and in Godot RL Agents' raycast sensor, in one run."""

import sys
from pathlib import Path
from typing import Any

import orjson

from gdqn import paths
from gdqn.bench.timing_game import run_timing_script
from gdqn.engine.project import read_sources
from gdqn.engine.steps import Progress, to_stderr
from gdqn.errors import GdqnError

_THEIR_SCRIPTS = ("ISensor2D.gd", "RaycastSensor2D.gd", "ISensor3D.gd", "RaycastSensor3D.gd")


def ray_speed(
    their_addon: Path, godot: Path | None = None, progress: Progress = to_stderr
) -> dict[str, dict[str, Any]]:
    """Figures for "2d" and "3d", in an exported game. `their_addon` holds Godot RL Agents' addon.

    `gdqn_us` and `godot_rl_us` are microseconds a ray, `share` is their ratio, `hits` is the share
    of rays that hit something, and `largest_difference` is that between the two sensors' readings.
    """
    ours = read_sources(paths.GODOT_PROJECT)
    files = {name: content for name, content in ours.items() if name.startswith("addons/gdqn/")}
    files |= _their_scripts(paths.typed(their_addon))
    by_space = run_timing_script(Path(__file__).with_suffix(".gd"), files, godot, progress)
    for figures in by_space.values():
        figures["share"] = figures["gdqn_us"] / figures["godot_rl_us"]
    return by_space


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
