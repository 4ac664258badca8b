"""Timing GDScript as a player would run it: in a small game that is exported for the purpose."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from gdqn.engine import export_game, find_godot
from gdqn.engine.export import parts
from gdqn.engine.project import write_sources
from gdqn.engine.steps import Progress, run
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


def run_timing_script(
    script: Path, files: Mapping[str, bytes], godot: Path | None, progress: Progress
) -> dict[str, Any]:
    """Returns the JSON that `script` prints after "@@figures". `files` are what it loads."""
    editor = find_godot(godot, progress)
    sources = {
        **files,
        "project.godot": _PROJECT,
        "timing.tscn": _SCENE,
        "timing.gd": script.read_bytes(),
    }
    with tempfile.TemporaryDirectory(prefix="gdqn-bench-") as work:
        project = Path(work, "project")
        write_sources(sources, project)
        game = export_game(editor, Path(work, "timing"), project)
        output = run([parts(game)[1], "--headless", "--", "--time"], timeout=120)
    found = re.search(r"^@@figures (.*)$", output, re.MULTILINE)
    if not found:
        raise GdqnError(f"Godot could not run {script.name}. Run `gdqn doctor`.\n{output}")
    return dict(orjson.loads(found[1]))
