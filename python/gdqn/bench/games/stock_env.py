"""A game through stock godot-rl, as the peers train on it and as every policy is scored."""

import contextlib
from collections.abc import Iterator

from stable_baselines3.common.vec_env import VecEnv

from gdqn.bench.stock_start import start_stock
from gdqn.bridge.stock import stop_stock

# A fixed time step frees the game from the clock, as it does for gdqn.
LAUNCH = {"framerate": 60, "speedup": 1}


@contextlib.contextmanager
def stock_env(env_path: str, n_parallel: int, seed: int) -> Iterator[VecEnv]:
    env = start_stock(env_path, n_parallel, seed, **LAUNCH)
    env.seed = lambda _seed=None: None  # The stock one raises.
    try:
        yield env
    finally:
        stop_stock(env)
