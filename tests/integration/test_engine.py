"""Exporting with the real Godot."""

import json
import subprocess
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from gdqn.cli.app import app
from gdqn.engine import export, export_game, find_godot
from gdqn.errors import GdqnError

PROJECT = {
    "project.godot": 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n',
    "main.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
""",
}


def write_project(folder, ready):
    folder.mkdir()
    for name, text in {**PROJECT, "main.gd": f"extends Node\nfunc _ready():\n\t{ready}\n"}.items():
        (folder / name).write_text(text)
    return folder


def test_without_a_template_extra_files_reach_the_game_and_the_project_is_untouched(tmp_path):
    ready = 'print(FileAccess.get_file_as_string("res://data/policy.bin"))'
    project = write_project(tmp_path / "my pröject", ready)
    before = {path: path.stat().st_mtime_ns for path in project.rglob("*")}
    godot = replace(find_godot(), template=None)
    game = export_game(godot, tmp_path / "öut/my game.v2", project, {"data/policy.bin": b"weights"})
    command = [export.parts(game)[1], "--headless", "--quit"]
    assert b"weights" in subprocess.check_output(command, cwd=tmp_path, timeout=60).split()
    assert {path: path.stat().st_mtime_ns for path in project.rglob("*")} == before


@pytest.mark.parametrize(
    ("ready", "message"),
    [("no_such_function()", r"main\.gd:3"), ('load("res://missing.png")', "missing.png")],
)
def test_errors_from_which_godot_exits_with_zero_fail_the_export(ready, message, tmp_path):
    with pytest.raises(GdqnError, match=message):
        export_game(find_godot(), tmp_path / "out/game", write_project(tmp_path / "broken", ready))
    assert not (tmp_path / "out").exists()


def test_export_game_makes_a_game_that_it_may_replace_and_says_where_it_runs(tmp_path):
    result = CliRunner().invoke(app, ["export-game", "--out", str(tmp_path / "game"), "--json"])
    game = tmp_path / f"game{export.SUFFIX}"
    assert json.loads(result.stdout)["path"] == str(game)
    assert ("only on this machine" in result.stderr) != find_godot().portable
    export.check_starts(game)
    export._refuse_to_overwrite(game)


def test_doctor_finds_this_machine_healthy():
    result = CliRunner().invoke(app, ["doctor"])
    assert result.exit_code == 0, result.output
    assert find_godot().version in result.stdout
