"""Stock godot-rl with the least that lets DQN start, for the benchmark's peers.

Nothing else of gdqn is imported: SBX runs this in an environment that lacks gdqn's dependencies.
"""

import atexit
import socket
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np
from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn


class StockEnv(StableBaselinesGodotEnv):
    """The stock wrapper on free ports. `launch` goes to it as it is."""

    def __init__(self, env_path: str, n_parallel: int, seed: int, **launch: Any) -> None:
        # Each process adds its number to the seed, so runs are spaced apart.
        super().__init__(env_path, n_parallel, seed * 64, port=_free_ports(n_parallel), **launch)

    def seed(self, seed: int | None = None) -> list[None]:
        """The stock one raises, which stops any algorithm that is given a seed."""
        return [None] * self.num_envs

    def close(self) -> None:
        """The stock one sleeps for a second per game, which a peer should not be charged for."""
        for game in self.envs:
            atexit.unregister(game._close)
            game.proc.kill()
            game.proc.wait()
            game.connection.close()


class Flattened(VecEnvWrapper):
    """A Box and a Discrete, where the stock wrapper has a Dict and a MultiDiscrete."""

    def __init__(self, env: StockEnv) -> None:
        actions = env.action_space
        if not isinstance(actions, spaces.MultiDiscrete):
            raise ValueError(f"The peers need discrete actions, and the game has {actions}.")
        self._sizes = actions.nvec.tolist()
        self._keys = list(env.observation_space.keys())
        boxes = spaces.Box(-np.inf, np.inf, (spaces.flatdim(env.observation_space),), np.float32)
        super().__init__(env, boxes, spaces.Discrete(int(np.prod(self._sizes))))

    def reset(self) -> np.ndarray:
        return self._flat(self.venv.reset())

    def step_async(self, actions: np.ndarray) -> None:
        self.venv.step_async(np.stack(np.unravel_index(actions, self._sizes), axis=1))

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        for agent in np.flatnonzero(dones):
            if "terminal_observation" in (info := infos[agent]):
                info["terminal_observation"] = self._flat(info["terminal_observation"])
        return self._flat(observations), rewards, dones, infos

    def _flat(self, parts: Any) -> np.ndarray:
        return np.concatenate([parts[key] for key in self._keys], axis=-1, dtype=np.float32)


def _free_ports(count: int) -> int:
    """The first of `count` free ports in a row, as the stock wrapper numbers its games so."""
    while True:
        with ExitStack() as held, suppress(OSError, OverflowError):
            first = held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for port in range(first + 1, first + count):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            return int(first)
