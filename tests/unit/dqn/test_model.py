import base64
import dataclasses
import io
import json
import pickle
import zipfile
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN, PPO

from gdqn import paths
from gdqn.dqn.loading import load_model
from gdqn.errors import GdqnError
from support import layout_of


class Trap:
    """Creates a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return target


@pytest.fixture
def stranger(tmp_path):
    options = {"net_arch": [9, 7, 5], "activation_fn": torch.nn.Tanh}
    model = DQN("MlpPolicy", gym.make("CartPole-v1"), buffer_size=1, policy_kwargs=options)
    model.save(tmp_path / "stranger")
    return model


def test_a_plain_sb3_zip_gives_its_own_q_values(stranger, tmp_path):
    seen = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float32)
    expected = stranger.q_net(torch.from_numpy(seen)).detach().numpy()
    np.testing.assert_array_equal(load_model(tmp_path / "stranger").q_values(seen), expected)


def test_loading_runs_no_pickled_code(stranger, tmp_path):
    source, trap = tmp_path / "stranger.zip", Trap(tmp_path / "sprung")

    def with_trap(text):
        pickled = {":serialized:": base64.b64encode(pickle.dumps(trap)).decode()}
        return json.dumps(json.loads(text) | {"lr_schedule": pickled})

    assert load_model(rewritten(source, tmp_path / "a.zip", "data", with_trap)).n_actions == 2
    torch.save(trap, weights := io.BytesIO())
    with pytest.raises(GdqnError, match="only of weights"):
        load_model(
            rewritten(source, tmp_path / "b.zip", "policy.pth", lambda _: weights.getvalue())
        )
    assert not trap.path.exists()


def test_other_files_are_refused_by_name(tmp_path):
    shipped = paths.MODELS / "highway" / "best_model.zip"
    PPO("MlpPolicy", gym.make("CartPole-v1")).save(tmp_path / "ppo")
    (tmp_path / "cut.zip").write_bytes(shipped.read_bytes()[:5000])
    rewritten(shipped, tmp_path / "new.zip", "gdqn.json", lambda _: '{"format": 3}')
    for name, cause in {
        "ppo": "not a DQN",
        "cut": "damaged",
        "new": "newer",
        "no": "no model",
    }.items():
        with pytest.raises(GdqnError, match=cause):
            load_model(tmp_path / name)


def test_a_model_from_another_set_up_is_refused_naming_both():
    model = load_model(paths.MODELS / "highway")
    own = model.metadata.layout
    model.check_fits(own)
    spaces = {
        "observation_space": {"obs": {"size": [78], "space": "box"}},
        "action_space": {"move": {"size": 5, "action_type": "discrete"}},
    }
    with pytest.raises(GdqnError, match=rf"obs\[{own.width}\].*obs\[78\]"):
        model.check_fits(layout_of(spaces["action_space"], spaces["observation_space"]))
    with pytest.raises(GdqnError, match=r"'column' at index 0.*danger' there"):
        model.check_fits(dataclasses.replace(own, given_names=own.given_names[::-1]))


def test_a_zip_with_numpy_numbers_in_its_settings_loads(tmp_path):
    model = DQN("MlpPolicy", gym.make("CartPole-v1"), buffer_size=1, gamma=np.float32(0.9))
    model.num_timesteps = np.int64(70)
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert (loaded.gamma, loaded.timesteps) == (pytest.approx(0.9), 70)


@pytest.mark.parametrize("normalize_images", [True, False])
def test_an_mlp_on_images_gives_sb3s_q_values(tmp_path, normalize_images):
    env = gym.Env()
    env.observation_space = gym.spaces.Box(0, 255, (1, 6, 5), np.uint8, seed=0)
    env.action_space = gym.spaces.Discrete(3)
    options = {"normalize_images": normalize_images}
    model = DQN("MlpPolicy", env, buffer_size=1, policy_kwargs=options)
    model.observation_space.low_repr = model.observation_space.high_repr = None  # Gymnasium 1.4
    model.save(tmp_path / "model")
    seen = np.stack([env.observation_space.sample() for _ in range(8)])
    expected = model.q_net(torch.from_numpy(seen)).detach()
    found = load_model(tmp_path / "model").q_values(seen.reshape(8, -1))
    np.testing.assert_allclose(found, expected, atol=1e-4, rtol=0)
