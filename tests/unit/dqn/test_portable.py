import base64
import json
import zipfile

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from stable_baselines3 import DQN
from stable_baselines3.common.save_util import data_to_json, json_to_data

from gdqn import Learner
from gdqn.dqn.portable import portable

FLAT = spaces.Box(np.float32([-np.inf, 0.1]), np.float32([np.inf, 0.3]))
IMAGE = spaces.Box(0, 255, (3, 4, 5), np.uint8)


@pytest.mark.parametrize(
    "space", [FLAT, IMAGE, spaces.Discrete(3, start=1), spaces.Dict([("z", IMAGE), ("a", FLAT)])]
)
def test_a_space_comes_back_the_same(space):
    back = json_to_data(data_to_json({"space": portable(space)}))["space"]
    assert (back, repr(back)) == (space, repr(space))


def test_a_saved_model_names_no_private_module_of_numpy(tmp_path):
    env = gym.make("CartPole-v1")
    Learner(env, buffer_size=100).save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model.zip") as archive:
        data = json.loads(archive.read("data")).values()
    pickles = [x[":serialized:"] for x in data if isinstance(x, dict) and ":serialized:" in x]
    assert pickles and not [text for text in pickles if b"numpy." in base64.b64decode(text)]
    assert DQN.load(tmp_path / "model").observation_space == env.observation_space
