"""The units and offsets of a game's numbers change nothing that is learned."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import DummyVecEnv

from gdqn import Learner
from gdqn.dqn.config import LearnerConfig, resolve
from gdqn.dqn.scaling import Scaling
from gdqn.dqn.value_scale import ValueScale

CELLS = 5
DEFAULTS = resolve({}, is_bundled=False).model_dump(include=set(LearnerConfig.model_fields))


class Chase(gym.Env):
    """Step towards a coin, which moves once it is taken. It never ends, so an offset of the
    rewards leaves the best policy as it is."""

    observation_space = gym.spaces.Box(-np.inf, np.inf, (2,), np.float32)
    action_space = gym.spaces.Discrete(2)

    def __init__(self, units, offsets):
        self.units, self.offsets = np.array(units), np.array(offsets)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.cell, self.coin = self.np_random.choice(CELLS, 2, replace=False)
        return self.seen(self.cell, self.coin), {}

    def seen(self, cell, coin):
        return np.float32(self.units[:2] * np.add([cell, coin], self.offsets[:2]))

    def step(self, action):
        self.cell = np.clip(self.cell + 2 * action - 1, 0, CELLS - 1)
        is_taken = self.cell == self.coin
        seen = self.reset()[0] if is_taken else self.seen(self.cell, self.coin)
        return seen, self.units[2] * (is_taken + self.offsets[2]), False, False, {}


units = st.integers(-6, 6).map(lambda power: 1.7 * 10.0**power)
offsets = st.sampled_from([0, 3, -40, 1000, -5000])


@settings(max_examples=12)
@given(st.tuples(units, units, units), st.tuples(offsets, offsets, offsets))
def test_the_default_settings_learn_a_game_in_any_units(tmp_path_factory, units, offsets):
    torch.set_num_threads(1)
    game = Chase(units, offsets)
    env = DummyVecEnv([lambda: Chase(units, offsets)] * 8)
    path = tmp_path_factory.mktemp("units") / "model"
    Learner(env, **DEFAULTS | {"gamma": 0.8, "learning_starts": 500}).learn(6000).save(path)

    places = [(cell, coin) for cell in range(CELLS) for coin in range(CELLS) if cell != coin]
    seen = torch.tensor(np.array([game.seen(*place) for place in places]))
    q = DQN.load(path).q_net(seen).detach().numpy()
    assert q.argmax(axis=1).tolist() == [int(coin > cell) for cell, coin in places]
    # A coin d cells away is worth 0.8^(d-1) (1 + 0.8 V), where V is the mean of that over places.
    nearness = np.array([0.8 ** (abs(cell - coin) - 1) for cell, coin in places])
    exact = nearness / (1 - 0.8 * nearness.mean())
    np.testing.assert_allclose(q.max(axis=1) / units[2] - offsets[2] / 0.2, exact, atol=0.5)


def scaled(values):
    values = np.float32(values)[:, None]
    scaling = Scaling.fitted(values, values.min(axis=0), values.max(axis=0))
    return scaling(torch.tensor(values))[:, 0].numpy()


@pytest.mark.parametrize("spikes", [1, 30])
def test_spikes_leave_an_input_its_resolution(spikes):
    found = scaled([*np.linspace(0, 1, 1000), *[1e9] * spikes])
    assert found[999] - found[0] > 3
    assert found[999] < found[-1] < 5


def test_a_rare_flag_is_neither_lost_nor_huge_and_a_constant_is_zero():
    found = scaled([0] * 5000 + [1])
    assert found[-1] - found[0] == pytest.approx(10)
    assert not scaled([7] * 10).any()


def test_the_value_scale_by_hand():
    # Episodes of one step pay 2 or 6.
    assert ValueScale.fitted(np.float32([2, 6]), np.zeros(2)) == ValueScale(4, 2, True)
    endless = ValueScale.fitted(np.float32([2, 6]), np.full(2, 0.6))
    assert (endless.mean, endless.spread) == pytest.approx((10, 2 / 0.8))
    assert not ValueScale.fitted(np.ones(9), np.full(9, 0.5)).is_known
