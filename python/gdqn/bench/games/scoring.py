"""The scorer's process: one rule for every contender's policies, off the clock.

A score is the reward per 1,000 decisions of one agent, from the start of a newly launched game.
"""

import json
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from gdqn.bench.games.stock_env import stock_env
from gdqn.bridge.cores import keep_to_share
from gdqn.bridge.dqn_wrapper import DQNWrapper
from gdqn.dqn.model_zip import read_zip

PROCESSES = 2
# No run trains with this seed.
SEED = 9_000
# Each agent plays its share of the job's decisions, within these bounds.
FEWEST_DECISIONS, MOST_DECISIONS = 300, 1_000

Policy = Callable[[Any], np.ndarray]


def main(job: dict[str, Any]) -> None:
    """A policy of None is random play."""
    torch.set_num_threads(1)
    keep_to_share(os.getpid(), *job["scorer"])  # Its games inherit that.
    scores = []
    for path in job["policies"]:
        with stock_env(job["env_path"], PROCESSES, SEED + job["seed"]) as stock:
            share = np.clip(job["decisions"] // stock.num_envs, FEWEST_DECISIONS, MOST_DECISIONS)
            scores.append(score(*_player(path, stock), min(int(share), job["decisions"])))
            is_continuous = isinstance(stock.action_space, spaces.Box)
    Path(job["out"]).write_text(json.dumps({"scores": scores, "is_continuous": is_continuous}))


def score(env: VecEnv, policy: Policy, decisions: int) -> float:
    observations, total = env.reset(), 0.0
    for step in range(decisions + 1):
        observations, rewards, _, _ = env.step(policy(observations))
        if step:  # A stock game's first reward may hold what it earned before the reset.
            total += float(np.mean(rewards))
    return 1000 * total / decisions


def _player(path: str | None, stock: Any) -> tuple[VecEnv, Policy]:
    if path is None:
        space = stock.action_space
        space.seed(SEED)
        return stock, lambda _seen: np.array([space.sample() for _ in range(stock.num_envs)])
    if path.endswith(".zip"):
        model = read_zip(Path(path))
        assert model.metadata
        return DQNWrapper(stock, model.metadata.layout.action_bins), model.greedy
    # The peer's process has just written both files.
    kind, arguments, weights = torch.load(path, weights_only=False)
    normalizer = pickle.loads(Path(path).with_suffix(".normalizer").read_bytes())
    policy = kind(**arguments | {"lr_schedule": lambda _left: 0.0})
    policy.load_state_dict(weights)
    return stock, lambda seen: policy.predict(normalizer.normalize_obs(seen), deterministic=True)[0]
