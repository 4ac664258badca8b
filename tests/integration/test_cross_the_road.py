"""Our exported game behind the VecEnv, and behind the unmodified godot-rl wrapper."""

import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv
from gymnasium import spaces
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.vec_env import VecMonitor

from gdqn import paths
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.engine.project import read_sources, write_sources
from gdqn.errors import GdqnError

UP, WAIT = 2, 4


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def play(env, steps=40):
    actions = np.random.default_rng(0).integers(5, size=(steps, env.num_envs))
    return np.array([env.reset(), *(env.step(row)[0] for row in actions)])


def test_spaces_names_and_both_integer_types():
    with GodotVecEnv(n_envs=3, n_parallel=1) as env:
        assert env.action_space == spaces.Discrete(5)
        assert env.layout.action_names == ["left", "right", "up", "down", "wait"]
        assert env.observation_space.shape == (len(set(env.layout.given_names)),)
        assert env.observation_space.contains(env.reset()[0])
        for dtype in (np.int32, np.int64):
            _, rewards, dones, _ = env.step(np.full(3, WAIT, dtype))
            assert rewards == pytest.approx([-0.01] * 3) and not dones.any()
        with pytest.raises(GdqnError, match="3 whole-number actions from 0 to 4"):
            env.step(np.array([0, 1, 5]))


def test_a_timeout_is_a_truncation_with_the_true_last_observation():
    with GodotVecEnv(level="classic", n_envs=8, rewards={"step": -1, "timeout": -7}) as env:
        env.reset()
        for _ in range(50):
            following, _, dones, infos = env.step(np.full(8, 1))
    assert dones.all()
    for info in infos:
        assert info["TimeLimit.truncated"] and not info["is_success"]
        assert (info["outcome"], info["episode"]["r"], info["episode"]["l"]) == ("timeout", -57, 50)
        assert info["terminal_observation"][0] == pytest.approx(6 / 7)  # The last of 7 columns.
    assert (following[:, 0] < 0.8).any()


def test_a_seed_fixes_the_episodes_however_many_processes_play_them():
    with GodotVecEnv(n_envs=7, n_parallel=1, seed=4) as one:
        first = play(one)
        assert not np.array_equal(first, play(one))
        one.seed(5)
        assert not {row.tobytes() for row in play(one)[0]} & {row.tobytes() for row in first[0]}
    with GodotVecEnv(n_envs=7, n_parallel=3, seed=4) as three:
        np.testing.assert_array_equal(first, play(three))


def test_the_stock_wrapper_drives_the_game_and_sees_the_same(game_binary, tmp_path):
    stock = StableBaselinesGodotEnv(str(game_binary), port=free_port())
    try:
        first = stock.reset()["obs"]
        following, rewards, *_ = stock.step(np.full((16, 1), UP))
    finally:
        stock.close()
    assert stock.envs[0].proc.wait(10) == 0
    with GodotVecEnv(n_parallel=1) as env:
        np.testing.assert_allclose(env.reset(), first, atol=1e-6)
        ours = env.step(np.full(16, UP))
    np.testing.assert_allclose(ours[0], following["obs"], atol=1e-6)
    np.testing.assert_allclose(ours[1], rewards, atol=1e-6)


def test_plain_sb3_trains_on_it_with_seeds_and_callbacks(tmp_path):
    weights = []
    with GodotVecEnv(n_envs=4, n_parallel=1) as env, GodotVecEnv(level="tiny", n_envs=2) as other:
        env = VecMonitor(env)
        for _ in range(2):
            model = DQN("MlpPolicy", env, seed=1, buffer_size=1000).learn(600)
            weights.append(model.policy.parameters_to_vector())
        callback = EvalCallback(VecMonitor(other), eval_freq=32, best_model_save_path=tmp_path)
        PPO("MlpPolicy", env, n_steps=32, n_epochs=1).learn(128, callback)
    np.testing.assert_array_equal(*weights)
    assert (tmp_path / "best_model.zip").exists()


@pytest.mark.parametrize(("baseline", "most"), [("random", 0.05), ("always:up", 0.15)])
def test_highway_is_hard_for_baselines(gdqn, baseline, most):
    score = gdqn("eval", baseline, "--episodes", 1000)
    assert score["success_rate"] <= most
    assert sum(score["outcomes"].values()) == score["episodes"] == 1000


def test_a_scripted_player_does_well_on_highway_but_far_from_a_trained_one(gdqn):
    assert 0.85 < gdqn("eval", "scripted", "--episodes", 500)["success_rate"] < 0.95


@pytest.mark.parametrize(
    ("level", "least"), [("classic", 0.999), ("highway", 0.995), ("rush_hour", 0.98)]
)
def test_the_shipped_agents_reach_their_marks(gdqn, level, least):
    assert gdqn("eval", "--level", level)["success_rate"] >= least
    assert f"shipped {level} agent" in gdqn.notes


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_level_file_as_people_type_it(tmp_path, line_end):
    clean = (paths.GODOT_PROJECT / "levels" / "highway.tres").read_text()
    typed = clean.replace("max_steps = 100", "\n Max_Steps=1_00").replace("0.25", "25E-2")
    typed = typed.replace("right left trees", "Right, LEFT,  trees").replace("\n", line_end)
    (tmp_path / "my level.tres").write_text(typed, "utf-8-sig", newline="")
    with GodotVecEnv(level=str(tmp_path / "my level.tres")) as mine, GodotVecEnv() as shipped:
        np.testing.assert_array_equal(play(mine), play(shipped))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("colums = 5", "line 1: unknown key 'colums'"),
        ("\nmin_speed = 0,3", "line 2: min_speed is '0,3'"),
        ("o\x01\vd = 1", r"unknown key 'o\?\?d'"),
        ("board_seed = 1e30", "whole number of at most 1000000"),
        ("c\0o\0l\0", "not UTF-8"),
        ("min_gap = 1", "min_gap must be at least 1.45"),
        (None, "does not exist. Choose from classic, highway"),
    ],
)
def test_a_faulty_level_names_the_cause(tmp_path, text, cause):
    if text:
        (tmp_path / "level.tres").write_text(text)
    with pytest.raises(GdqnError, match=cause):
        GodotVecEnv(level=str(tmp_path / "level.tres"), n_parallel=1)


def test_the_game_names_its_rewards():
    with pytest.raises(GdqnError, match=r"no reward 'gaol'\. Choose from: goal, crash"):
        GodotVecEnv(rewards={"gaol": 1}, n_parallel=1)


def test_the_editor_and_the_trainer_start_in_either_order(godot, tmp_path):
    port, sources = free_port(), read_sources(paths.GODOT_PROJECT)
    link = b"action_repeat = 0\n"
    sources["game/main.tscn"] = sources["game/main.tscn"].replace(
        link, link + b"port = %d\n" % port
    )
    write_sources(sources, tmp_path)
    run = [godot.path, "--headless", "--path", tmp_path]
    subprocess.run([*run, "--import"], check=True, capture_output=True)

    def train():
        with GodotVecEnv(editor=True, port=port, n_envs=5, level="classic") as env:
            return play(env)

    with GodotVecEnv(n_envs=5, level="classic") as exported:
        expected = play(exported)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(train)
        subprocess.run(run, check=True, capture_output=True, timeout=60)
        np.testing.assert_array_equal(waiting.result(), expected)
    with subprocess.Popen(run, stdout=subprocess.DEVNULL) as game:
        with pytest.raises(subprocess.TimeoutExpired):
            game.wait(2)
        np.testing.assert_array_equal(train(), expected)
        assert game.wait(10) == 0
