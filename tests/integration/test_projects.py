"""--project, on real Godot. The tests share one project, and each puts back what it changes."""

import contextlib
import shutil
import zipfile
from pathlib import Path

import pytest

from gdqn import GodotVecEnv
from gdqn.errors import GdqnError

pytestmark = pytest.mark.usefixtures("own_cache")
TESTS = Path(__file__).parents[1]
ONE_GAME = ["--set", "n_parallel=1"]
TINY = [*ONE_GAME, "--set", "learning_starts=100", "--set", "n_final_episodes=4"]
IMPORTING = "Importing a copy"
PLAYER = """
[node name="Player2" type="Node" parent="." unique_id=7]
script = ExtResource("2_x")
policy_file = "res://policy.json"
"""
PLAYER_SCRIPT = '[ext_resource type="Script" path="res://addons/gdqn/policy_player.gd" id="2_x"]\n'


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects") / "my gäme 100%20"
    shutil.copytree(TESTS / "games" / "lone", folder)
    (folder / "unused.gd").write_text("extends Node\nfunc broken(:\n")
    return folder


@contextlib.contextmanager
def edited(path, old, new):
    before = path.read_text()
    assert old in before
    path.write_text(before.replace(old, new, 1))
    try:
        yield
    finally:
        path.write_text(before)


def score(gdqn, project, *flags):
    return gdqn("eval", "always:right", "--project", project, "--episodes", 10, *ONE_GAME, *flags)


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_a_plain_project_plays_and_is_only_read(gdqn, project):
    before = snapshot(project)
    first = score(gdqn, project)
    assert set(first["outcomes"]) == {"goal", "timeout"}
    assert first["game_errors"] == 0
    assert score(gdqn, project / "project.godot", "--scene", project / "walk.tscn") == first
    assert IMPORTING not in gdqn.notes
    assert snapshot(project) == before


def test_an_edit_is_played_with_no_import(gdqn, project):
    with GodotVecEnv(project=project, n_parallel=1, copies=3) as env:
        assert env.reset().shape == (3, 1)
    with edited(project / "tuning.json", "240", "0"):
        assert score(gdqn, project)["success_rate"] == 0
    with edited(project / "rules.gd", "1.0", "100.0"):
        assert score(gdqn, project)["mean_reward"] > 10
    assert IMPORTING not in gdqn.notes


@pytest.mark.parametrize("flags", [[], ["--copies", 2]])
def test_a_parse_error_stops_the_command_with_its_line(gdqn, project, flags):
    line = (project / "walker.gd").read_text().split("\n").index("\t_body.move_and_slide()") + 1
    with (
        edited(project / "walker.gd", "_body.move_and_slide()", "_bdy.move_and_slide()"),
        pytest.raises(GdqnError, match=rf'(?s)does not load.*"_bdy".*res://walker.gd:{line}\b'),
    ):
        score(gdqn, project, *flags)


def test_an_error_in_play_is_shown_with_its_line(gdqn, project):
    lines = (project / "walker.gd").read_text().split("\n")
    line = next(number for number, text in enumerate(lines, 1) if "misspelled" in text)
    assert score(gdqn, project, "--game-arg=--after=typo")["game_errors"] > 0
    assert f"res://walker.gd:{line})" in gdqn.notes


def test_training_cannot_overwrite_a_saved_game(gdqn, project, project_cache):
    save = 'func _ready() -> void:\n\tFileAccess.open("user://save", FileAccess.WRITE)\n'
    with edited(project / "rules.gd", "func _ready() -> void:\n", save):
        score(gdqn, project)
    (saved,) = (project_cache / "data").rglob("save")
    assert saved.parent.parent.name == "games"


def test_a_run_inside_the_project_resumes_after_its_agent_is_shipped(gdqn, project, monkeypatch):
    monkeypatch.chdir(project)
    gdqn("train", "--project", ".", "--timesteps", 200, *TINY)
    assert "--copies 32" in gdqn.notes
    gdqn("export-model", "--project", ".", "--out", "policy.json")
    scene, end = project / "walk.tscn", "max_episode_seconds = 1.95\n"
    with edited(scene, "[sub_", PLAYER_SCRIPT + "\n[sub_"), edited(scene, end, end + PLAYER):
        assert gdqn("train", "--resume", "--timesteps", 400, "--copies", 4)["timesteps"] >= 400
    assert "changed" not in gdqn.notes
    assert IMPORTING not in gdqn.notes
    with edited(project / "tuning.json", "240", "200"):
        gdqn("train", "--resume", "--timesteps", 600)
    assert "the project changed" in gdqn.notes


def test_a_project_with_the_released_addon_plays_but_has_no_copies(gdqn, tmp_path):
    project = shutil.copytree(TESTS / "games" / "probe", tmp_path / "old")
    with zipfile.ZipFile(TESTS / "fixtures" / "format_1" / "addon.zip") as addon:
        addon.extractall(project / "addons" / "gdqn")
    result = gdqn("eval", "random", "--project", project, "--episodes", 4, *ONE_GAME)
    assert (result["episodes"], result["game_errors"]) == (4, 0)
    with pytest.raises(GdqnError, match=r"too old for --copies.*install-addon"):
        gdqn("eval", "random", "--project", project, "--copies", 2)
