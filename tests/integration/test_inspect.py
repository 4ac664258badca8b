import json
import re

import numpy as np
import pytest
import torch
from stable_baselines3 import DQN
from typer.testing import CliRunner

from gdqn import paths
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.cli.app import app
from gdqn.dqn.loading import load_model
from gdqn.errors import GdqnError

HIGHWAY = paths.MODELS / "highway" / "best_model.zip"


def test_a_live_episode_shows_q_nets_values_and_reads_back_from_its_json(gdqn, tmp_path):
    result = gdqn("inspect", HIGHWAY, "--steps", 4)
    assert result["actions"] == ["left", "right", "up", "down", "wait"]
    q = DQN.load(HIGHWAY, buffer_size=1).q_net(torch.tensor(result["observations"])).detach()
    assert len(q) == 4
    np.testing.assert_allclose(result["q_values"], q, atol=1e-5, rtol=0)
    (tmp_path / "seen.json").write_text(json.dumps(result))
    assert gdqn("inspect", HIGHWAY, "--obs", "seen.json") == result


def test_stepping_by_hand_takes_the_typed_actions():
    arguments = ["inspect", str(HIGHWAY), "-i"]
    result = CliRunner().invoke(app, arguments, input="WAIT\nwiat\n3\n\nq\n")
    assert result.exit_code == 0, result.output
    greedy = re.findall(r"(\w+) +\S+ +greedy", result.stdout)
    assert re.findall(r"Took (\w+)", result.stdout) == ["wait", "down", greedy[2]]
    assert "Did you mean 'wait'?" in result.stderr
    assert result.stdout.count("@") == len(greedy) == 4
    assert all(name in result.stdout for name in load_model(HIGHWAY).observation_names)


def test_a_checkpoint_equals_the_model_saved_at_the_same_step(gdqn):
    gdqn("train", "smoke", "--timesteps", 1500, "--set", "eval_freq=9999", "--run-dir", "run")
    result = gdqn("inspect", "run", "--compare", "run/checkpoint.pt", "--steps", 3)
    np.testing.assert_allclose(result["compared"]["q_values"], result["q_values"], atol=1e-5)


def test_a_plain_sb3_zip_gets_its_names_from_the_game_or_is_refused(gdqn):
    with GodotVecEnv(n_envs=1) as env:
        DQN("MlpPolicy", env, buffer_size=1).save("plain")
    assert gdqn("inspect", "plain")["observation_names"] == env.layout.observation_names
    DQN("MlpPolicy", "CartPole-v1", buffer_size=1).save("pole")
    with pytest.raises(GdqnError, match="does not fit this game"):
        gdqn("inspect", "pole")
