"""Episodes that end between two decisions, in tests/games/playground on real Godot."""

import shutil

import numpy as np
import pytest

from conftest import game_flags
from gdqn import GodotVecEnv
from support import play_alone, saved_state

LEFT, RIGHT = 0, 1
RANDOM_PLAY = ["--set", "learning_starts=1e6", "--set", "n_parallel=1", "--run-dir", "run"]
FEW_EPISODES = ["--set", "n_eval_episodes=8", "--set", "n_final_episodes=8"]


def cart_step(x, frames, action):
    """The cart's rules, a frame at a time: the reward, the outcome, and where it then is."""
    reward = 0
    for _ in range(8):
        x, frames, reward = x + (10 if action == RIGHT else -10), frames + 1, reward - 0.01
        # The physics server reports the touch at x = 190 one frame after the move.
        if x == 200:
            return reward + 1, "goal", (x, frames)
        if frames == 30:
            return reward, "timeout", (x, frames)
    return reward, None, (x, frames)


def test_the_carts_rules_by_hand():
    assert cart_step(0, 0, RIGHT) == (pytest.approx(-0.08), None, (80, 8))
    assert cart_step(160, 16, RIGHT) == (pytest.approx(0.96), "goal", (200, 20))
    assert cart_step(-240, 24, LEFT) == (pytest.approx(-0.06), "timeout", (-300, 30))


def test_training_stores_the_carts_true_rewards_endings_and_last_states(gdqn, playground_binary):
    game = game_flags(playground_binary, "game=cart", "agents=3")
    gdqn("train", *game, "--timesteps", 400, *RANDOM_PLAY, *FEW_EPISODES)
    steps = {
        key: x.numpy() for key, x in saved_state("run/checkpoint.pt")["replay"]["steps"].items()
    }
    outcomes = set()
    for row in np.flatnonzero(steps["next"] >= 0):
        x, _, frames = steps["frames"][row]
        assert (steps["ages"][row] == 1) == (frames == 0) and frames % 8 == 0
        reward, outcome, place = cart_step(x, frames, steps["choices"][row, 0])
        outcomes.add(outcome)
        assert steps["rewards"][row] == pytest.approx(reward, abs=1e-6)
        assert (steps["discounts"][row] == 0) == (outcome == "goal")
        if outcome != "goal":
            assert tuple(steps["frames"][steps["next"][row], [0, 2]]) == place
    assert outcomes == {None, "goal", "timeout"}


def test_a_vec_env_gives_each_cart_its_own_episodes(playground_binary):
    with GodotVecEnv(
        playground_binary, game_args=["--game=cart", "--agents=2"], n_parallel=1
    ) as env:
        assert env.reset().tolist() == [[0, 0, 0]] * 2
        steps = [env.step(np.array([RIGHT, LEFT])) for _ in range(6)]
    seen, rewards, dones, infos = map(list, zip(*steps, strict=True))
    np.testing.assert_allclose(np.array(rewards)[:, 0], [-0.08, -0.08, 0.96] * 2, atol=1e-6)
    np.testing.assert_allclose(np.array(rewards)[:4, 1], [-0.08] * 3 + [-0.06], atol=1e-6)
    assert np.argwhere(dones).tolist() == [[2, 0], [3, 1], [5, 0]]
    assert seen[2][0].tolist() == seen[3][1].tolist() == [0, 0, 0]
    assert infos[2][0]["terminal_observation"].tolist() == [200, 0, 20]
    assert infos[3][1]["terminal_observation"].tolist() == [-300, 0, 30]
    assert [infos[2][0]["TimeLimit.truncated"], infos[3][1]["TimeLimit.truncated"]] == [False, True]


def test_the_policy_player_plays_the_carts_episodes_as_in_training(gdqn, playground_binary):
    game = game_flags(playground_binary, "game=cart", "agents=3")
    assert gdqn("train", *game, "--timesteps", 4000, *FEW_EPISODES)["success_rate"] == 1
    policy = gdqn("export-model", "--out", "policy.json")["path"]
    endings = play_alone(playground_binary, 205, "game=cart", "agents=3", f"policy={policy}")[
        "ending"
    ]
    assert len(endings) == 3 * 10
    for ending in endings:
        assert (ending["outcome"], ending["reward"]) == ("goal", pytest.approx(0.8))
        assert ending["terminal_observation"] == {"obs": ["(200.0, 0.0)", 20]}


@pytest.mark.parametrize("then", ["nothing", "twice"])
def test_each_reward_goes_to_its_own_episode(playground_binary, then):
    arguments = ["--game=ticker", "--agents=3", f"--then={then}"]
    with GodotVecEnv(playground_binary, game_args=arguments, n_parallel=1) as env:
        env.reset()
        infos = [info for _ in range(30) for info in env.step(np.zeros(3, int))[3] if info]
    found = {(info["outcome"], info["episode"]["r"], info["episode"]["l"]) for info in infos}
    assert found == {("paid", 1, 3), ("unpaid", 0, 3)}


@pytest.mark.parametrize("then", ["twice", "reload", "fade", "free", "vanish"])
def test_it_trains_however_an_episode_ends(gdqn, playground_binary, then):
    game = game_flags(playground_binary, "game=ticker", f"then={then}")
    settings = ["--set", "learning_starts=300", "--set", "n_parallel=1", *FEW_EPISODES]
    gdqn("train", *game, "--timesteps", 1200, *settings)
    score = gdqn("eval", *game, "--episodes", 20, "--set", "n_parallel=1")
    # 20 frames at 0.1, and 1 in every second episode.
    assert (score["mean_reward"], score["mean_length"]) == (pytest.approx(2.5), 3)
    assert score["outcomes"] == (
        {"removed": 20} if then == "vanish" else {"paid": 10, "unpaid": 10}
    )


def test_a_games_errors_are_shown_counted_and_logged(gdqn, godot, playground_binary, tmp_path):
    quick = ["--timesteps", 100, *RANDOM_PLAY, *FEW_EPISODES]
    gdqn("train", *game_flags(playground_binary, "game=ticker", "then=complain"), *quick)
    assert "release build, which hides script errors" in gdqn.notes
    assert "The game reports: ERROR: the door is stuck" in gdqn.notes

    # The editor's binary is a debug build.
    shutil.copy(playground_binary.with_suffix(".pck"), "debug.pck")
    shutil.copy(godot.path, "debug.x86_64")
    result = gdqn("train", *game_flags("debug.x86_64", "game=ticker", "then=complain"), *quick)
    assert "release build" not in gdqn.notes
    assert gdqn.notes.count("the door is stuck, at _physics_process (res://ticker.gd:") == 1
    assert gdqn.notes.count("SCRIPT ERROR: Invalid access to property or key 'wrong_key'") == 1
    assert f"reported {result['game_errors']} errors" in gdqn.notes
    assert (tmp_path / "run/game.log").read_text().count("ERROR") == result["game_errors"] > 60


def test_a_level_given_as_an_argument_reaches_the_game(gdqn, playground_binary, tmp_path):
    game = game_flags(playground_binary, "game=ticker", "level=cave")
    gdqn("train", *game, "--timesteps", 10, *RANDOM_PLAY, *FEW_EPISODES)
    assert "@@level cave" in (tmp_path / "run/game.log").read_text()
