import gymnasium as gym
import numpy as np
from stable_baselines3.common.vec_env import DummyVecEnv


class Corridor(gym.Env):
    """Step right three times for a reward of 1. The position is observed as 500 + 40 a cell."""

    observation_space = gym.spaces.Box(-np.inf, np.inf, (1,), np.float32)
    action_space = gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.cell = 0
        return np.array([500], np.float32), {}

    def step(self, action):
        self.cell = max(self.cell + (1 if action else -1), 0)
        won = self.cell == 3
        return np.array([500 + 40 * self.cell], np.float32), float(won), won, False, {}


def corridors(count):
    return DummyVecEnv([lambda: gym.wrappers.RecordEpisodeStatistics(Corridor())] * count)
