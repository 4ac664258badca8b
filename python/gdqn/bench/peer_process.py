"""One peer's training run, as a user of stock godot-rl would write it. `peers.py` starts it.

It imports only what SBX's environment has too, and appends a line of JSON to `job["log"]` at
each evaluation, so that a run that is stopped at the time cap still has a learning curve.
"""

import contextlib
import itertools
import json
import math
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize

from gdqn.bench.stock_start import start_stock
from gdqn.bridge.decisions import Decisions
from gdqn.bridge.dqn_wrapper import DQNWrapper
from gdqn.bridge.episodes import Episodes
from gdqn.bridge.stock import stop_stock
from gdqn.bridge.vec_steps import as_decisions
from gdqn.scoring.quota import Quota
from gdqn.scoring.score import Score
from gdqn.scoring.stop_rule import StopRule

Job = dict[str, Any]
# The fewest episodes on which an evaluation may be cut short.
FIRST_ROUND = 32


class _MarkReachedError(Exception):
    """Ends `learn` between two rollouts."""


def main(job: Job) -> None:
    torch.set_num_threads(job["threads"])
    stock = start_stock(job["env_path"], job["n_parallel"], job["seed"], **job["launch"])
    with contextlib.ExitStack() as stack:
        stack.callback(stop_stock, stock)
        if job["policy"] == "MultiInputPolicy":
            stock.seed = lambda _seed=None: None  # The stock one raises.
            game: VecEnv = VecMonitor(stock)
        else:
            game = DQNWrapper(stock)
        env = VecNormalize(game, norm_reward=False) if job["normalize_observations"] else game
        model = _model(job, env)
        watch = _Evaluations(job, game)
        with contextlib.suppress(_MarkReachedError):
            model.learn(job["total_timesteps"], watch, log_interval=None)
            if job["eval_freq"]:
                watch.evaluate()
        speed = model.num_timesteps / watch.learning_seconds()
        _log(
            job, model, evaluate(model, game, job, {}) | {"steps_per_second": speed, "final": True}
        )


def evaluate(model: Any, game: VecEnv, job: Job, mark: dict[str, float]) -> dict[str, Any]:
    """By gdqn's rule: each agent has a fixed quota, and a clear miss of `mark` is cut short."""
    n_agents = game.num_envs
    first_count = min(job["episodes"], n_agents * math.ceil(FIRST_ROUND / n_agents))
    whole = Quota(job["episodes"], n_agents, horizon=sys.maxsize)
    first_round = Quota(first_count, n_agents, horizon=sys.maxsize)
    episodes = Episodes(limit=None)
    for decisions in _play(model, game, job["our_game"]):
        episodes.advance(decisions)
        whole.see(decisions, episodes)
        if whole.is_met:
            break
        if first_round.is_met:
            continue
        first_round.see(decisions, episodes)
        if first_round.is_met and StopRule(**mark).is_clearly_missed(_score(first_round)):
            return _headline(_score(first_round))
    return _headline(_score(whole))


def _play(model: Any, game: VecEnv, is_ours: bool) -> Iterator[Decisions]:
    normalizer = model.get_vec_normalize_env()
    observations = game.reset()
    yield Decisions(np.arange(game.num_envs), observations, np.zeros(game.num_envs))
    # A stock game reports its reset as an ending, and plays on before it listens again. As in
    # gdqn, its first episodes do not count.
    saw_episode_start = np.full(game.num_envs, is_ours)
    for step_number in itertools.count():
        seen = normalizer.normalize_obs(observations) if normalizer else observations
        step = game.step(model.predict(seen, deterministic=True)[0])
        decisions = as_decisions(step, masks=None)
        for ending in decisions.endings:
            ending.counts = bool(saw_episode_start[ending.agent])
            saw_episode_start[ending.agent] |= step_number > 0
        observations = decisions.observations
        yield decisions


def _score(quota: Quota) -> Score:
    return Score.of([ending.info for ending in quota.counted])


def _headline(score: Score) -> dict[str, Any]:
    return {"success_rate": score.success_rate, "mean_reward": score.mean_reward}


class _Evaluations(BaseCallback):
    """Evaluates in the training games, as gdqn does, which spares the peer starting more."""

    def __init__(self, job: Job, game: VecEnv) -> None:
        super().__init__()
        self._job, self._game = job, game
        self._due = job["eval_freq"] or float("inf")

    def learning_seconds(self) -> float:
        return time.monotonic() - self._started

    def evaluate(self) -> None:
        began = time.monotonic()
        score = evaluate(self.model, self._game, self._job, self._job["mark"])
        _log(self._job, self.model, score)
        self._started += time.monotonic() - began
        if StopRule(**self._job["mark"]).is_met(score["success_rate"], score["mean_reward"]):
            raise _MarkReachedError

    def _on_training_start(self) -> None:
        self._started = time.monotonic()

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        model: Any = self.model
        if model.num_timesteps < self._due:
            return
        self._due = model.num_timesteps + self._job["eval_freq"]
        self.evaluate()
        model._last_obs = model.env.reset()
        model._last_episode_starts[:] = True
        if normalizer := model.get_vec_normalize_env():
            model._last_original_obs = normalizer.get_original_obs()
        if buffer := getattr(model, "replay_buffer", None):  # No n-step return may span the gap.
            cut = buffer.dones[buffer.pos - 1] == 0
            buffer.dones[buffer.pos - 1, cut] = buffer.timeouts[buffer.pos - 1, cut] = 1


def _model(job: Job, env: VecEnv) -> Any:
    arguments = job["arguments"] | {"seed": job["seed"], "device": "cpu"}
    first, last = arguments.get("learning_rate"), job["final_learning_rate"]
    if job["algorithm"] != "sbx_dqn":
        if last is not None:
            arguments["learning_rate"] = lambda left: last + (first - last) * max(left, 0)
        algorithm = {"sb3_dqn": DQN, "sb3_ppo": PPO}[job["algorithm"]]
        return algorithm(job["policy"], env, **arguments)

    import optax
    import sbx

    if last is not None:  # SBX's DQN reads a schedule only once, but its optimiser can follow one.
        rollouts = job["total_timesteps"] // (env.num_envs * arguments["train_freq"])
        decay = optax.linear_schedule(first, last, rollouts * arguments["gradient_steps"])
        arguments["policy_kwargs"]["optimizer_class"] = lambda learning_rate: optax.adam(decay)
    return sbx.DQN(job["policy"], env, **arguments)


def _log(job: Job, model: Any, values: dict[str, Any]) -> None:
    line = values | {"timesteps": model.num_timesteps, "clock": time.time()}
    with Path(job["log"]).open("a") as log:
        print(json.dumps(line), file=log)
