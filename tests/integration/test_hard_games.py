"""Starting from a model, lessons, demonstrations, curiosity and self-play, on real Godot."""

import json
from pathlib import Path

import numpy as np
import pytest
from stable_baselines3 import DQN

from conftest import game_flags
from gdqn import GdqnError, GodotVecEnv, load_model
from gdqn.dqn.checkpoint import Checkpoint
from gdqn.dqn.progress import Progress
from handmade import linear_model
from support import layout_of, save_model, saved_state

CODE = [2, 0, 1, 1, 0, 2, 2, 1, 0, 0, 1, 2]
POSITIONS = np.eye(13, dtype=np.float32)[:12]
SMALL = ["n_parallel=1", "net_arch=[32,32]", "batch_size=64", "train_freq=16"]
LESSONS = "curriculum=[{start: [9, 11]}, {start: [6, 9]}, {start: [3, 6]}, {start: [0, 3]}, {}]"


def settings(*pairs):
    return [word for pair in pairs for word in ("--set", pair)]


@pytest.fixture
def lock(playground_binary):
    return game_flags(playground_binary, "game=lock", "agents=16")


@pytest.fixture
def nim(playground_binary):
    return game_flags(playground_binary, "game=nim", "agents=8")


@pytest.fixture
def train(gdqn):
    def run(game, timesteps, *more):
        return gdqn(
            "train", *game, "--run-dir", "run", "--timesteps", timesteps, *settings(*SMALL), *more
        )

    return run


@pytest.fixture
def expert(tmp_path):
    """A model that is given the lock's code."""
    observations = {"obs": {"size": [13], "space": "box"}}
    layout = layout_of({"digit": {"size": 3, "action_type": "discrete"}}, observations)
    model = linear_model(layout, {(digit, place): 1 for place, digit in enumerate(CODE)}, [0] * 3)
    return save_model(tmp_path / "expert.zip", model)


def killed_after(monkeypatch, is_due):
    """The run ends as if by SIGKILL: nothing more is saved."""
    see = Progress.see

    def seeing(progress, reply):
        if is_due(progress._history):
            monkeypatch.setattr("gdqn.dqn.training.Run._save", lambda *_, **__: None)
            raise GdqnError("killed")
        see(progress, reply)

    monkeypatch.setattr(Progress, "see", seeing)
    return pytest.raises(GdqnError, match="killed")


def test_curiosity_opens_the_lock_and_its_values_are_in_the_games_own_reward(train, lock):
    assert train(lock, 20_000)["success_rate"] == 0
    assert train(lock, 20_000, *settings("curiosity=true"))["success_rate"] == 1
    values = load_model("run").q_values(POSITIONS)
    assert values[-1] == pytest.approx([0, 0, 1], abs=0.15)
    assert (values.max(axis=1) < 0.97 ** np.arange(11, -1, -1) + 0.1).all(), "no bonus is in them"


def test_lessons_open_the_lock_and_survive_a_kill(gdqn, train, lock, monkeypatch):
    with monkeypatch.context() as patch, killed_after(patch, lambda x: len(x.lesson_starts) == 2):
        train(lock, 12_000, *settings(LESSONS))
    starts = json.loads(Path("run/run.json").read_text())["lesson_starts"]
    assert len(starts) == 2
    assert gdqn("train", "--resume")["success_rate"] == 1
    assert "Lesson 4 of 5" in gdqn.notes and "Lesson 3 of 5" not in gdqn.notes
    record = json.loads(Path("run/run.json").read_text())
    assert record["lesson_starts"][:2] == starts
    assert record["result"]["mean_length"] == 12, "scored on the last lesson"


def test_a_lesson_out_of_reach_gives_way_and_a_wrong_one_is_refused(gdqn, train, lock):
    train(lock, 2000, *settings("curriculum=[{start: 11, mean_reward: 5}, {start: 10}]"))
    assert "Lesson 1 was not passed in its share of the run" in gdqn.notes
    assert load_model("run").metadata.parameters == {"start": 10}
    with pytest.raises(GdqnError, match=r"no parameter 'strat'.*start"):
        train(lock, 2000, *settings("curriculum=[{strat: 11}, {}]"))


def test_levels_are_lessons_too(gdqn):
    gdqn(
        "train",
        "smoke",
        "--run-dir",
        "run",
        *settings("curriculum=[{level: Highway}, {level: classic}]"),
    )
    assert "Lesson 2 of 2" in gdqn.notes
    assert load_model("run").metadata.level == "classic"


def test_an_agent_ends_better_than_its_demonstrations_which_a_resume_keeps(
    gdqn, train, lock, expert
):
    clumsy = ["--model", expert, "--epsilon", 0.15, "--seed", 0, "--episodes", 20]
    gdqn("record", *lock, *clumsy, "--out", "clumsy.demos")
    assert train(lock, 2000, "--demos", "clumsy.demos")["success_rate"] == 1
    assert "20 episodes by a model" in gdqn.notes
    shown = saved_state("run/checkpoint.pt")["demos"]["replay"]["steps"]["rewards"].tolist()
    assert 0 < sum(shown) < 12

    gdqn("train", "--offline", "--demos", "clumsy.demos", "--timesteps", 8000, "--run-dir", "alone")
    values = load_model("alone").q_values(POSITIONS)
    assert values.argmax(axis=1).tolist() == CODE
    assert values.max() < 1.3, "no untried action is overvalued"

    Path("clumsy.demos").unlink()
    gdqn("train", "--resume", "--run-dir", "run", "--timesteps", 2500)
    assert saved_state("run/checkpoint.pt")["demos"]["replay"]["steps"]["rewards"].tolist() == shown
    assert (
        gdqn("train", "--resume", "--run-dir", "alone", "--timesteps", 10_000)["timesteps"]
        == 10_000
    )


def test_a_godot_rl_agents_file_teaches_without_rewards(gdqn, train, lock, nim):
    episode = [[*POSITIONS.tolist(), POSITIONS[0].tolist()], [[digit] for digit in CODE]]
    Path("stock.json").write_text(json.dumps([episode]))
    assert train(lock, 1500, "--demos", "stock.json")["success_rate"] == 1
    with pytest.raises(GdqnError, match=r"recorded with \(.*13.*the game has \(.*12"):
        train(nim, 1500, "--demos", "stock.json")
    with pytest.raises(GdqnError, match="has no rewards"):
        gdqn("train", "--offline", "--demos", "stock.json")


def test_a_run_starts_from_a_model_though_a_sensor_was_added(gdqn, lock, expert, playground_binary):
    more = [*lock, "--game-arg=--ray", "--run-dir", "run", "--timesteps", 1500]
    assert gdqn("train", *more, "--from", expert)["success_rate"] == 1
    assert "New inputs: a_ray[0]." in gdqn.notes

    with GodotVecEnv(playground_binary, game_args=["--game=lock"], n_parallel=1) as env:
        plain = DQN("MlpPolicy", env, buffer_size=10, seed=0)
    plain.save("plain.zip")
    frozen = settings("learning_starts=5000")
    gdqn("train", *lock, "--run-dir", "run", "--timesteps", 100, "--from", "plain.zip", *frozen)
    wanted = load_model("plain.zip").q_values(POSITIONS)
    assert load_model("run").q_values(POSITIONS) == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("kind", ["true", "board_game"])
def test_self_play_learns_nim_and_a_kill_loses_no_rating(gdqn, train, nim, kind, monkeypatch):
    with monkeypatch.context() as patch, killed_after(patch, lambda x: x.timesteps > 5000):
        train(nim, 10_000, *settings(f"self_play={kind}", "eval_freq=1000", "n_eval_episodes=32"))
    before = Checkpoint(Path("run/checkpoint.pt")).league
    assert len(before["snapshots"]) >= 3
    (rating,) = gdqn("train", "--resume")["elo"].values()
    after = Checkpoint(Path("run/checkpoint.pt")).league
    assert after["results"][: len(before["results"])] == before["results"]
    assert set(before["snapshots"]) < set(after["snapshots"])
    assert rating > 50

    stones = [1, 2, 3, 5, 6, 7]
    legal = np.array([[count >= take for take in (1, 2, 3)] for count in stones])
    moves = load_model("run/checkpoint.pt").greedy(np.eye(12, dtype=np.float32)[stones], legal)
    assert (moves + 1).tolist() == [count % 4 for count in stones]
    match = gdqn("eval", "run", *nim[:2], "--opponent", "random", "--episodes", 400)
    assert match["success_rate"] > 0.85 and match["opponent"]["success_rate"] < 0.3


def test_self_play_is_refused_where_it_cannot_work(train, playground_binary):
    with pytest.raises(GdqnError, match="two sides of equal size"):
        train(game_flags(playground_binary, "game=lock"), 100, *settings("self_play=true"))
    with pytest.raises(GdqnError, match="both players for a move at once"):
        pair = game_flags(playground_binary, "game=lock", "agents=2")
        train(pair, 100, *settings("self_play=board_game"))
