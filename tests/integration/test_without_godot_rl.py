"""gdqn as pip installs it."""

import json
import subprocess
import sys

WITHOUT_GODOT_RL = """
import runpy, sys
from importlib import metadata

def version(name, real=metadata.version):
    return real("absent" if name.startswith("godot") else name)

metadata.version = version
sys.modules["godot_rl"] = None
runpy.run_module("gdqn", run_name="__main__")
"""
REMEDY = 'pip install --no-deps "godot-rl<0.9"'


def run(folder, *arguments):
    command = [sys.executable, "-c", WITHOUT_GODOT_RL, *arguments, "--json"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_only_the_godot_rl_route_needs_it_and_says_how_to_get_it(game_binary, tmp_path):
    train = ["train", "smoke", "--run-dir", "run"]
    assert json.loads(run(tmp_path, *train).stdout)["timesteps"] > 0
    refused = run(tmp_path, *train, "--bridge", "godot-rl")
    assert refused.returncode == 1
    assert REMEDY in refused.stderr and "Traceback" not in refused.stderr
    assert (tmp_path / "run/best_model.zip").is_file()


def test_doctor_passes_and_gives_the_line(game_binary, tmp_path):
    packages = json.loads(run(tmp_path, "doctor").stdout)["checks"]["packages"]
    assert packages["ok"] and REMEDY in packages["detail"]
