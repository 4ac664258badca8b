"""The dock, in the real editor: dock_driver/ presses its buttons."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from gdqn.dqn.checkpoint import Checkpoint
from gdqn.engine.export import PRESET
from gdqn.engine.steps import run

HERE = Path(__file__).parent
IDLE = ["Check", "Train", "Resume", "Inspect", "Use"]


@pytest.fixture
def project(gdqn, tmp_path, monkeypatch):
    for folder in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(folder, str(tmp_path / "editor settings"))
    project = shutil.copytree(HERE.parent / "games" / "faulty", tmp_path / "my gamé")
    shutil.copytree(HERE / "dock_driver", project / "addons" / "driver")
    with (project / "project.godot").open("a") as settings:
        settings.write(
            '[editor_plugins]\nenabled=PackedStringArray("res://addons/driver/plugin.cfg")'
        )
    gdqn("install-addon", project)
    # In place of the browser.
    (tmp_path / "xdg-open").write_text(f'#!/bin/sh\ncp "$1" "{tmp_path}/opened.html"\n')
    (tmp_path / "xdg-open").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return project


def visit(godot, project, steps, **environment):
    """What the dock showed after each step."""
    command = [godot.path, "--editor", "--headless", "--path", project]
    # Not a pipe, which a command that outlives the editor would hold open.
    with (project.parent / "editor.log").open("w+") as log:
        environment = os.environ | environment | {"DOCK_VISIT": steps}
        subprocess.run(command, env=environment, stdout=log, stderr=log, timeout=400, check=True)
        log.seek(0)
        printed = log.read()
    assert "SCRIPT ERROR" not in printed, printed
    return {x["step"]: x for x in map(json.loads, re.findall(r"^@@dock (.*)", printed, re.M))}


def processes_of(folder):
    running = psutil.process_iter(["cmdline"])
    return [x for x in running if any(str(folder) in word for word in x.info["cmdline"] or ())]


def test_the_dock_trains_stops_resumes_and_ships(godot, project, tmp_path):
    shown = visit(godot, project, "train_stop_resume_and_use")
    assert shown["opened"]["enabled"] == shown["mistyped"]["enabled"] == ["Check", "Train"]
    assert "Did you mean 'gamma'?" in shown["mistyped"]["messages"]

    training, stopped, resumed = shown["training"], shown["stopped"], shown["resumed"]
    assert training["enabled"] == ["Stop"] and "Training 8 agents" in training["messages"]
    assert re.fullmatch(r"Success \d+% / \d+%", training["Success"])
    assert training["Speed"].endswith("steps/s") and training["TimeLeft"].endswith("left")
    assert stopped["enabled"] == resumed["enabled"] == IDLE and not stopped["TimeLeft"]
    assert "The run is saved in res://.gdqn/pair.tscn/run" in stopped["messages"]
    assert resumed["steps"] >= stopped["steps"] + 6000
    assert "Training 8 agents" in resumed["messages"]
    assert shown["used"]["Success"] == "Success 100% / 100%"
    assert "changed" not in shown["closing"]["messages"]
    assert "pair.tscn now plays" in shown["used"]["messages"]
    assert "<title>" in (page := (tmp_path / "opened.html").read_text()) and ": fox" in page

    # The editor was closed in the middle of training.
    (trainer,) = processes_of(project) or [None]
    for process in [trainer, *trainer.children(recursive=True)] if trainer else []:
        wait_for(process)
    checkpoint = Checkpoint(project / ".gdqn" / "pair.tscn" / "run" / "checkpoint.pt")
    assert checkpoint.history["timesteps"] >= shown["closing"]["steps"] > resumed["steps"]

    (project / ".godot" / "gdqn_python.txt").unlink()
    again = visit(godot, project, "look_without_gdqn", PATH="/usr/bin", HOME=str(tmp_path))
    assert again["reopened"]["steps"] >= shown["closing"]["steps"]
    assert again["reopened"]["enabled"] == again["missing"]["enabled"] == IDLE
    assert again["missing"]["says_missing"] and not shown["opened"]["says_missing"]
    assert "icon" not in (project / "addons" / "gdqn" / "editor" / "dock.tscn").read_text()

    played = export_and_play(godot, project, tmp_path)
    assert played.count("@@hare goal") > 20 and played.count("@@fox goal") > 20
    assert "ERROR" not in played and "pit" not in played


def wait_for(process):
    """An orphan may stay a zombie for ever in a container."""
    for _ in range(600):
        if not process.is_running() or process.status() == psutil.STATUS_ZOMBIE:
            return
        psutil.wait_procs([process], 0.1)
    pytest.fail(f"{process} was left behind.")


def export_and_play(godot, project, folder):
    """With the editor's own export, and a preset that leaves nothing out."""
    shutil.rmtree(project / "addons" / "driver")
    settings = (project / "project.godot").read_text()
    settings = re.sub(r'main_scene=".*"', 'main_scene="res://pair.tscn"', settings)
    (project / "project.godot").write_text(settings)
    (project / "export_presets.cfg").write_text(
        re.sub(r'clude_filter=".*"', 'clude_filter=""', PRESET)
    )
    run([godot.path, "--headless", "--export-pack", "gdqn", "../game.pck"], 200, cwd=project)
    pack = (folder / "game.pck").read_bytes()
    assert b"addons/gdqn/policy_player.gd" in pack and b"checkpoint.pt" not in pack
    assert not re.findall(rb"addons/gdqn/editor/\w+\.(?:gdc|gd\.remap|tscn\.remap)|dock\.scn", pack)
    game = shutil.copy(godot.runtime, folder / "game")
    return run([game, "--headless", "--fixed-fps", "60", "--quit-after", "600"], 60)
