"""Stock games with the numbers and habits of real ones, trained with default settings."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from stable_baselines3.common.vec_env import VecFrameStack
from typer.testing import CliRunner

from conftest import game_flags
from gdqn import GdqnError, GodotVecEnv, Learner, load_model
from gdqn.cli.app import app


@pytest.fixture
def train(gdqn, probe_binary):
    def run(arguments, timesteps=16_000, *more, agent="walker"):
        game = game_flags(probe_binary, f"agent={agent}", "agents=8", *arguments.split())
        options = ["--run-dir", "run", "--set", "n_parallel=2", "--set", "n_final_episodes=400"]
        return gdqn("train", *game, "--timesteps", timesteps, *options, *more)

    return run


@pytest.mark.parametrize(
    "arguments",
    [
        *("pay=2000", "pay=0.00002", "unit=0.00001", "origin=80000"),
        *("quirk=late", "quirk=spike", "quirk=button", "quirk=masked"),
        *("quirk=vector link=gdqn", "quirk=nested link=gdqn"),
    ],
)
def test_the_walk_is_learned_whatever_its_numbers(train, arguments):
    assert train(arguments)["success_rate"] >= 0.99


def test_q_values_stay_in_the_games_units(train):
    train("pay=2000")
    # One step from the flag, the best action earns the whole prize.
    q = load_model("run").q_values(np.float32([[3, 4], [6, 5]]))
    np.testing.assert_allclose(q.max(axis=1), 2000, rtol=0.05)


def test_a_time_limit_is_recognised_and_a_fixed_length_with_a_result_is_not(gdqn, train):
    exact = ["--set=gamma=0.8", "--set=n_steps=1", "--set=tau=0.3"]
    assert train("quirk=limit", 8000, *exact, agent="keeper")["mean_reward"] == 6
    assert "after about 6 decisions" in gdqn.notes
    # 1 / (1 - 0.8). As an ending, the limit would make it about 2.5.
    assert load_model("run").q_values(np.float32([[1, 0, 0]])).max() == pytest.approx(5, abs=0.3)

    assert train("quirk=recall", 12_000, "--set", "history=6", agent="keeper")["mean_reward"] == 1
    assert "time limit" not in gdqn.notes


def test_long_episodes_count_once_and_endless_ones_by_the_step(gdqn, train):
    few = ["--set", "n_final_episodes=16", "--set", "n_parallel=1"]
    result = train("quirk=long", 1000, *few)
    assert (result["success_rate"], result["mean_reward"]) == (1, pytest.approx(25))
    result = train("quirk=endless", 5000, *few)
    assert (result["success_rate"], result["reward_per_step"]) == (None, pytest.approx(0.01))


def test_a_resume_on_a_changed_game_ships_a_model_for_that_game(gdqn, train, probe_binary):
    train("")
    before = Path("run/best_model.zip").read_bytes()
    harder = game_flags(probe_binary, "agent=walker", "agents=8", "quirk=harder")
    result = gdqn("train", "--resume", "--timesteps", 32_000, *harder)
    assert "the game's arguments (from" in gdqn.notes
    # One episode in ten cannot be won.
    assert result["success_rate"] > 0.85 < gdqn("eval", "--env-path", probe_binary)["success_rate"]
    assert Path("run/best_model_before_16000.zip").read_bytes() == before
    gdqn("train", "--resume", "--timesteps", 33_000)
    assert "changed" not in gdqn.notes


def test_a_changed_binary_or_level_file_is_noticed(gdqn, probe_binary):
    for suffix in (".x86_64", ".pck"):
        shutil.copy(probe_binary.with_suffix(suffix), f"game{suffix}")
    gdqn("train", "smoke", "--env-path", "game", "--timesteps", 600)
    Path("game.pck").write_bytes(Path("game.pck").read_bytes().replace(b"Probe", b"Proof"))
    gdqn("train", "--resume")
    assert "the game's binary changed" in gdqn.notes

    Path("mine.tres").write_text("columns = 5")
    gdqn("train", "smoke", "--level", "mine.tres", "--timesteps", 600)
    Path("mine.tres").write_text("columns = 7")
    gdqn("train", "--resume", "--timesteps", 700)
    assert "the file mine.tres changed" in gdqn.notes


def test_a_model_plays_the_game_as_it_was_trained(gdqn, train, probe_binary):
    train("quirk=harder")
    game = ["--env-path", probe_binary]
    assert gdqn("eval", "run", *game)["success_rate"] > 0.8
    assert gdqn("eval", "run", *game, "--game-arg=--quirk=none")["success_rate"] < 0.3
    assert gdqn("eval", "run", *game, "--game-arg=--pay=10")["mean_reward"] > 5


@pytest.mark.parametrize("quirk", ["other_keys", "mirrored_twin"])
def test_agents_that_differ_get_a_policy_each(train, quirk):
    scores = train(f"quirk={quirk}", 32_000)["behaviors"]
    assert [score["success_rate"] >= 0.99 for score in scores.values()] == [True, True]


def test_with_no_model_the_latest_run_on_that_game_is_used(gdqn, probe_binary, playground_binary):
    probe, cart = ["--env-path", probe_binary], game_flags(playground_binary, "game=cart")
    with pytest.raises(GdqnError, match="No run that was started from this folder is on"):
        gdqn("eval", *probe)
    runs = {"a": probe, "far/b": ["--level", "tiny"], "c": cart, "d": ["--level", "classic"]}
    for folder, game in runs.items():
        gdqn("train", "smoke", "--timesteps", 100, "--run-dir", folder, *game)
    for folder, game in runs.items():
        for command in (["eval", "--episodes", 2], ["export-model", "--out", "p.json"]):
            gdqn(*command, *game)
            assert f"best model: {Path(folder, 'best_model.zip')}" in gdqn.notes


def test_is_success_as_text_is_read_or_named(gdqn, probe_binary):
    scores = [
        gdqn("eval", "random", *game_flags(probe_binary, "agent=walker", f"quirk={quirk}"))
        for quirk in ("none", "text")
    ]
    assert 0 < scores[0]["success_rate"] == scores[1]["success_rate"] < 1
    with pytest.raises(GdqnError, match="sent 'maybe' as is_success"):
        gdqn("eval", "random", *game_flags(probe_binary, "agent=walker", "quirk=riddle"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("agent=walker quirk=vector", r"'\(\d\.0, 0\.0\)' as element 1 of observation 'obs'"),
        ("agent=walker quirk=nested", "no array inside an array"),
        ("fault=bare_nan", "Agent 0 sent a reward that is NaN"),
        ("fault=reload", "reloads its scene or frees an agent"),
        ("fault=noisy", r"(?s)within 3 s\.\nFix the errors.*the save file is missing"),
    ],
)
def test_a_stock_games_fault_is_named(gdqn, probe_binary, arguments, message):
    game = game_flags(probe_binary, *arguments.split())
    with pytest.raises(GdqnError, match=message):
        gdqn("eval", "random", *game, "--set", "reply_timeout=3", "--set", "n_parallel=1")


def test_a_game_that_holds_its_messages_back_is_hurried_or_named(gdqn, probe_binary, monkeypatch):
    game = [*game_flags(probe_binary, "fault=nagle"), "--episodes", 40, "--set", "n_parallel=1"]
    gdqn("eval", "random", *game)
    assert "holds its messages back" not in gdqn.notes
    monkeypatch.setattr("gdqn.bridge.wire.QUICKACK", None)
    gdqn("eval", "random", *game)
    assert "set_no_delay" in gdqn.notes


def test_each_name_of_a_joint_action_says_its_key(probe_binary):
    with GodotVecEnv(probe_binary, game_args=["--kind=button"], n_parallel=1) as env:
        assert env.layout.action_names[7] == "dash=no jump=yes move=0 run=1"
        with pytest.raises(GdqnError, match="history=N"):
            Learner(VecFrameStack(env, 2))


def test_a_camera_that_has_stopped_drawing_stops_the_run(gdqn, probe_binary, display):
    game = game_flags(probe_binary, "kind=camera", "fault=covered")
    with pytest.raises(GdqnError, match="minimised or covered"):
        gdqn("train", *game, "--set", "n_parallel=1", "--set", "buffer_size=2000")


@pytest.mark.parametrize("arguments", ["kind=camera", "agent=walker quirk=other_keys pay=2"])
def test_every_suggested_command_works_as_printed(gdqn, probe_binary, display, arguments):
    game = map(str, game_flags(probe_binary, *arguments.split()))
    words = ["train", "smoke", *game, "--timesteps", "300", "--run-dir=-my run"]
    Path("policy.onnx").write_text("mine")
    printed = CliRunner().invoke(app, words, catch_exceptions=False).stdout
    commands = [shlex.split(line) for line in printed.split("Next:\n")[1].splitlines()]
    assert len(commands) >= 2
    for command in commands:
        assert gdqn(*command[1:])
    assert Path("policy.onnx").read_text() == "mine"


def test_our_learner_runs_over_the_stock_wrapper(gdqn, train, monkeypatch):
    from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv

    step, calls = StableBaselinesGodotEnv.step, []
    monkeypatch.setattr(StableBaselinesGodotEnv, "step", lambda *a: calls.append(1) or step(*a))
    assert train("quirk=button", 16_000, "--bridge", "godot-rl")["success_rate"] >= 0.99
    assert len(calls) >= 1000
    assert gdqn("train", "--resume", "--timesteps", 17_000)["success_rate"] >= 0.99
    gdqn("train", "smoke", "--bridge", "godot-rl", "--level", "tiny", "--set", "rewards.goal=3")
    assert load_model("logs/sb3/crosstheroad_dqn").metadata.level == "tiny"
    assert json.loads(Path("run/run.json").read_text())["changes"] == []
    with pytest.raises(GdqnError, match="The game stopped"):
        train("fault=crash", 100, "--bridge", "godot-rl", agent="guesser")
