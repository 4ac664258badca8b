"""The limit: every core plays a training run's recorded actions, with no learner and no wire."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from gdqn.bench.races import highway_settings
from gdqn.bench.setup import Runs, Setup
from gdqn.bench.task import Record
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import usable_cores
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.dqn.config import TrainConfig, resolve
from gdqn.dqn.training import FIRST_TRAINING_STREAM, Run
from gdqn.errors import GdqnError


def limit(setup: Setup) -> Runs:
    torch.set_num_threads(1)
    game = setup.game_with("replaying_crosser")
    return setup.in_turn({"limit": partial(_measure, setup, game)})


def _measure(setup: Setup, game: Path, seed: int) -> Record:
    chosen = {"env_path": game, "seed": seed, "n_parallel": usable_cores()}
    config = resolve(highway_settings(setup) | chosen)
    boards = (FIRST_TRAINING_STREAM << 32) + seed
    with GodotVecEnv(Fleet(config)) as env:
        actions, episodes = _record(config, env, boards)
        for agent, own in enumerate(actions.T):
            env.env_method("keep_actions", own.tobytes().hex(), indices=agent)
        env.seed(boards)
        env.reset()
        with ThreadPoolExecutor(len(env.envs)) as pool:
            started = time.monotonic()
            endings = list(pool.map(lambda game: sum(game.call("replay_actions")), env.envs))
            seconds = time.monotonic() - started
    if sum(endings) != episodes:
        raise GdqnError(
            f"The replay ended {sum(endings)} episodes where training ended {episodes}, so it is "
            "not the same work. Make replaying_crosser.gd follow crosser.gd."
        )
    return {
        "seconds": seconds,
        "timesteps": actions.size,
        "episodes": episodes,
        "steps_per_second": actions.size / seconds,
    }


def _record(config: TrainConfig, env: GodotVecEnv, boards: int) -> tuple[np.ndarray, int]:
    """The actions of a training run, a row per step, and how many episodes it ended."""
    learner = Run(config, env).learner
    env.seed(boards)
    actions, episodes = [], 0
    for step in learner.experience(config.total_timesteps):
        actions.append(step.actions)
        episodes += len(step.ended)
    return np.array(actions, np.uint8), episodes
