"""`gdqn check`, and the same checks in `gdqn train`, on a game with planted faults."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from conftest import game_flags
from gdqn import paths
from gdqn.cli.app import app
from gdqn.export.addon import install_addon

GAME = Path(__file__).parents[1] / "games" / "faulty"
# The kinds of runner, and all that is to be found in each.
PLANTED = {
    "sound": [],
    "rare": [],
    "masked": [],
    "doors": [],
    "endless": ["warning no_ending"],
    "forgets_to_end": ["fault no_ending"],
    "dead_rays": ["fault constant_inputs"],
    "unpaid": ["fault no_reward"],
    "unmarked": ["fault unmarked_time_limit"],
    "no_hop": ["fault constant_inputs", "fault dead_actions"],
    "deaf": ["fault constant_inputs", "fault dead_actions"],
    "no_duck": ["warning same_actions"],
}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    project = shutil.copytree(GAME, tmp_path_factory.mktemp("faulty") / "game")
    install_addon(project)
    return lambda kinds: ["--project", project, f"--game-arg=--kinds={kinds}", "--set=n_parallel=1"]


@pytest.fixture(autouse=True)
def _brief_trial(monkeypatch):
    monkeypatch.setattr("gdqn.check.cost.TRIAL_SECONDS", 0)
    monkeypatch.setattr("gdqn.check.cost.SLOW_SECONDS", float("inf"))


def run_check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], catch_exceptions=False)


def check(*arguments):
    done = run_check(*arguments, "--json")
    result = json.loads(done.stdout)
    assert done.exit_code == (0 if result["ok"] else 1)
    assert result["ok"] == all(finding["level"] == "warning" for finding in result["findings"])
    assert all(finding["remedy"] for finding in result["findings"])
    return result


def codes(result, behavior=None):
    own = [finding for finding in result["findings"] if finding["behavior"] == behavior]
    return sorted(f"{finding['level']} {finding['code']}" for finding in own)


def test_each_planted_fault_is_found_and_nothing_else(faulty):
    steps = 4_200 * len(PLANTED)
    result = check(*faulty(",".join(PLANTED)), "--game-arg=--agents=2", "--timesteps", steps)
    assert {kind: codes(result, kind) for kind in PLANTED} == PLANTED
    assert not codes(result) and not result["unchecked"]
    messages = {(x["behavior"], x["code"]): x["message"] for x in result["findings"]}
    assert messages["dead_rays", "constant_inputs"].endswith(": ray_0, ray_1.")
    assert messages["no_hop", "dead_actions"].startswith("The action hop changed no")
    assert messages["deaf", "dead_actions"].startswith("No action (hop, move)")
    assert "move=stay and move=duck" in messages["no_duck", "same_actions"]
    assert "after about 30 decisions" in messages["unmarked", "unmarked_time_limit"]
    assert result["behaviors"]["sound"]["constant_inputs"] == ["ray_1"]


def test_a_script_error_has_its_file_and_line(faulty):
    line = (GAME / "runner.gd").read_text().splitlines().index("\tbody.postion.x = 0") + 1
    done = run_check(*faulty("typo"), "--timesteps", 100)
    assert done.exit_code == 1 and done.output.count(f"res://runner.gd:{line}") == 1
    assert "too little play to judge the inputs, rewards, actions" in done.stdout
    assert done.stdout.endswith("1 fault.\n")


def test_a_nan_is_named(faulty):
    result = check(*faulty("nan"), "--timesteps", 1000)
    assert codes(result) == ["fault not_a_number"] and "(x)" in result["findings"][0]["message"]


def test_a_slow_game_is_told_what_would_help(faulty, monkeypatch):
    monkeypatch.setattr("gdqn.check.cost.SLOW_SECONDS", 0)
    result = check(*faulty("sound"), "--game-arg=--agents=1", "--seconds", 0.1)
    assert codes(result) == ["warning slow"] and "--copies" in result["findings"][0]["remedy"]
    cost = result["cost"]
    assert cost["training_seconds"] == pytest.approx(300_000 / cost["training_steps_per_second"])


def test_training_speaks_up_early_and_once(faulty, gdqn, monkeypatch):
    monkeypatch.setattr("gdqn.check.watch.LOOKS", (2_500, 3_000))
    gdqn("train", *faulty("blind,sound"), "--timesteps", 3_500, "--set", "n_final_episodes=1")
    assert gdqn.notes.count("Fault") == 1
    assert "Fault in 'blind': No input changed in 1,2" in gdqn.notes


@pytest.mark.parametrize("is_curious", [False, True])
def test_a_curious_run_is_not_told_that_it_finds_no_reward(faulty, gdqn, monkeypatch, is_curious):
    monkeypatch.setattr("gdqn.check.watch.LOOKS", (1_200,))
    monkeypatch.setattr("gdqn.check.watch.FIRST_WARNING", 0)
    settings = [f"--set=curiosity={is_curious}", "--set=n_final_episodes=1"]
    gdqn("train", *faulty("unpaid"), "--timesteps", 1_300, *settings)
    assert ("No reward was paid" in gdqn.notes) != is_curious


@pytest.mark.parametrize("level", ["tiny", "classic", "highway", "rush_hour"])
def test_our_levels_have_nothing_wrong(level):
    result = check("--level", level, "--timesteps", 8_000)
    assert not result["findings"] and not result["unchecked"]


@pytest.mark.parametrize("example", ["platformer", "connect_four", "tag"])
def test_our_examples_have_nothing_wrong(example):
    scene = f"res://examples/{example}/{example}.tscn"
    game = ["--project", paths.GODOT_PROJECT, "--scene", scene, "--copies", 8]
    result = check(*game, "--timesteps", 8_200 if example == "tag" else 4_200)
    assert not result["findings"] and not result["unchecked"]


def test_a_camera_is_no_constant_input(probe_binary, display):
    game = game_flags(probe_binary, "kind=camera", "agents=32")
    result = check(*game, "--set", "n_parallel=1", "--set", "batch_size=4", "--timesteps", 1_100)
    # The probe does end its episodes at a fixed length, and may be a release build.
    assert set(codes(result)) - {"warning hidden_errors"} == {"warning unmarked_time_limit"}
    assert not result["unchecked"]
