"""Steps per second of tabular Q-learning: ours beside the usual `env.step` and NumPy loop."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from gdqn.tabular.config import Config, load_config
from gdqn.tabular.problems import make_problem
from gdqn.tabular.training import train


def tabular_speed(episodes: int = 3_000, repeats: int = 3) -> dict[str, float]:
    """Both learn the slippery 4x4 lake by one recipe. Gives medians, with set-up included."""
    configs = [
        load_config(changes={"slippery": True, "episodes": episodes, "seed": seed})
        for seed in range(repeats)
    ]
    pairs = [(_speed(_our_loop, config), _speed(_usual_loop, config)) for config in configs]
    ours, usual = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
    return {"steps_per_second": ours, "usual_steps_per_second": usual, "speedup": ours / usual}


def _speed(loop: Callable[[Config], int], config: Config) -> float:
    started = time.perf_counter()
    steps = loop(config)
    return steps / (time.perf_counter() - started)


def _our_loop(config: Config) -> int:
    return int(train(make_problem(config).world, config).lengths.sum())


def _usual_loop(config: Config) -> int:
    """As tutorials write it. Plain argmax and a constant alpha only make its steps cheaper."""
    env: Any = gym.make("FrozenLake-v1", is_slippery=True)
    env.reset(seed=config.seed)
    env.action_space.seed(config.seed)
    rng = np.random.default_rng(config.seed)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    alpha, gamma, steps = config.alpha, config.gamma, 0
    for episode in range(config.episodes):
        epsilon = config.epsilon(episode)
        state, _ = env.reset()
        terminal = truncated = False
        while not (terminal or truncated):
            action = env.action_space.sample() if rng.random() < epsilon else np.argmax(q[state])
            next_state, reward, terminal, truncated, _ = env.step(action)
            td_target = reward + gamma * np.max(q[next_state])
            q[state, action] += alpha * (td_target - q[state, action])
            state = next_state
            steps += 1
    return steps
