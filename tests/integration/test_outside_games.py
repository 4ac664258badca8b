"""Other people's games, played by tests/games/probe on real Godot."""

import numpy as np
import pytest
import torch
from stable_baselines3 import DQN

from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.dqn.evaluation import evaluate
from gdqn.dqn.learner import Learner
from gdqn.errors import GdqnError

LINKS = ["gdqn", "stock", "old"]


@pytest.fixture
def probe(probe_binary):
    def open_probe(*arguments, **options):
        game_args = [f"--{argument}" for argument in arguments]
        return GodotVecEnv(probe_binary, **{"n_parallel": 1, "game_args": game_args, **options})

    return open_probe


def first_action(observations):
    return np.zeros(len(observations), int)


@pytest.mark.parametrize("link", LINKS)
def test_a_reset_is_no_episode(probe, link):
    with probe(f"link={link}") as env:
        for _ in range(2):
            env.reset()
            steps = [env.step(np.zeros(4, int)) for _ in range(4)]
            assert [step[2].all() for step in steps] == [step[2].any() for step in steps]
            assert [step[2][0] for step in steps] == [False, False, False, True]
            assert min(step[1].min() for step in steps) >= 0


@pytest.mark.parametrize("link", LINKS)
def test_no_value_is_carried_across_a_reset(probe, link):
    with probe(f"link={link}") as env:
        learner = Learner(env, n_steps=3, gamma=0.5, learning_starts=1000)
        learner.learn(52)
    stored = learner.trainee.replay.get(np.arange(48))
    at_step = stored.observations[:, 1]
    assert (stored.discounts[at_step > 0] == 0).all()
    assert (stored.next_observations[at_step == 0, 1] == 3).all()


@pytest.mark.parametrize("link", ["gdqn", "stock"])
def test_get_info_reports_timeouts_and_success(probe, link):
    with probe(f"link={link}", "timeouts", "length=2") as env:
        env.reset()
        following, _, _, infos = [env.step(np.zeros(4, int)) for _ in range(2)][-1]
        assert (following[0, 1], infos[0]["terminal_observation"][1]) == (0, 2)
        assert infos[0]["TimeLimit.truncated"]
        score = evaluate(env, first_action, 8)
    assert (score.success_rate, score.outcomes) == (1.0, {"timeout": 8})


def test_every_agent_has_the_same_quota(probe):
    with probe("uneven", "length=2") as env:
        score = evaluate(env, first_action, 12)
    assert (score.mean_length, score.success_rate) == ((2 + 4 + 6 + 8) / 4, None)


def test_a_game_without_endings_can_be_scored(probe):
    with probe("length=0", max_episode_steps=7) as env:
        score = evaluate(env, first_action, 4)
    assert (score.mean_length, score.outcomes) == (7, {"max_episode_steps": 4})


@pytest.mark.parametrize("link", LINKS)
def test_several_keys_arrive_as_named(probe, link):
    with probe(f"link={link}", "kind=mixed", n_parallel=2) as env:
        assert env.layout.observation_names == ["cue=0", "cue=1", "cue=2", "far[0]", "far[1]"]
        np.testing.assert_array_equal(env.reset(), [[1, 0, 0, 1000, 0]] * 8)
        env.step(np.full(8, env.layout.action_names.index("aim=-1 jump=1 move=2")))
        (report,) = env.env_method("report", indices=6)
    assert report["last_action"] == {"move": 2, "jump": 1, "aim": [-1]}


def test_a_models_game_may_be_named_by_flag_or_by_setting(gdqn, probe_binary):
    gdqn("train", "smoke", "--env-path", probe_binary, "--timesteps", 600, "--run-dir", "run")
    with pytest.raises(GdqnError, match="trained on another game"):
        gdqn("eval", "run")
    game = ["--set", f"env_path={probe_binary}", "--set", "n_parallel=1"]
    assert gdqn("eval", "run", *game, "--episodes", 4)["episodes"] == 4


def test_our_link_repeats_each_action(probe):
    with probe("link=gdqn", action_repeat=5) as env:
        env.reset()
        before = env.env_method("report")[0]["frames"]
        env.step(np.zeros(4, int))
        assert env.env_method("report")[0]["frames"] == before + 5
        assert Learner(env, buffer_size=10).metadata.action_repeat == 5


def test_too_many_joint_actions_become_a_choice_per_branch(probe):
    with probe("kind=huge") as env:
        assert env.action_space.nvec.tolist() == [3] * 7
        with pytest.raises(GdqnError, match="use `gdqn train`"):
            Learner(env)
    with probe("kind=huge", action_bins=2) as env:
        assert env.action_space.n == 128


def test_unscaled_observations_train_with_the_defaults(gdqn, probe_binary, tmp_path):
    game = ["--env-path", probe_binary, "--game-arg=--scale=3000"]
    result = gdqn("train", *game, "--timesteps", 8000, "--set", "n_steps=1", "--run-dir", "run")
    assert result["mean_reward"] == 4 and result["success_rate"] is None
    cues = torch.tensor([[3000.0 * (5 + cue), 1] for cue in range(3)])
    assert DQN.load("run/best_model").q_net(cues).argmax(dim=1).tolist() == [0, 1, 2]
    assert gdqn("eval", *game)["mean_reward"] == 4
    with pytest.raises(GdqnError, match=r"another game\. Give it with --env-path"):
        gdqn("eval", "run")
    with pytest.raises(GdqnError, match=r"does not fit this game.*obs\[2\].*cue\[3\]"):
        gdqn("eval", "run", *game, "--game-arg=--kind=mixed")


def test_a_camera_needs_a_display(probe, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(GdqnError, match="xvfb-run"):
        probe("kind=camera")


@pytest.mark.parametrize("kind", ["camera", "camera_and_more"])
def test_cameras_train_with_a_cnn(probe, display, tmp_path, kind):
    with probe(f"kind={kind}", "agents=32") as env:
        seen = env.reset()
        picture = (seen if kind == "camera" else seen["view_2d"])[0]
        assert picture.shape == (3, 36, 40) and np.argwhere(picture).tolist() == [[1, 3, 7]]
        settings = {"gamma": 0, "learning_rate": 1e-3, "train_freq": 4, "buffer_size": 1000}
        learner = Learner(env, normalize_observations=True, **settings).learn(700)
        assert evaluate(env, learner.greedy, 32).mean_reward == 4
        seen = env.reset()
    learner.save(tmp_path / "model")
    loaded = DQN.load(tmp_path / "model")
    inputs = loaded.policy.obs_to_tensor(seen)[0]
    torch.testing.assert_close(loaded.q_net(inputs), learner.q_net(inputs), atol=1e-4, rtol=0)
