"""One peer's training run, as a user of stock godot-rl would write it. `peers.py` starts it.

It imports only what SBX's environment has too, and appends a line of JSON to `job["log"]` at
each evaluation, so that a run that is stopped at the time cap still has a learning curve.
"""

import contextlib
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize

from gdqn.bridge.dqn_wrapper import DQNWrapper
from gdqn.bridge.stock import start_stock, stop_stock
from gdqn.confidence import mean_margin, rate_interval

Job = dict[str, Any]
# Its return, and its is_success if the game sends one.
Episode = tuple[float, bool | None]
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
    agents = game.num_envs
    quota = (job["episodes"] + np.arange(agents)) // agents
    first_round = np.minimum(quota, -(-FIRST_ROUND // agents))
    played: list[list[Episode]] = [[] for _ in range(agents)]
    counts = np.zeros(agents, int)
    for agent, episode in _episodes(model, game, job["our_game"]):
        played[agent].append(episode)
        counts[agent] += 1
        if (counts >= quota).all():
            break
        if mark and (counts >= first_round).all():
            score, upper = _score(played, first_round)
            if any(upper[key] < value for key, value in mark.items()):
                return score
            mark = {}
    return _score(played, quota)[0]


def _episodes(model: Any, game: VecEnv, is_ours: bool) -> Iterator[tuple[int, Episode]]:
    # A stock game reports its reset as an ending, and plays on before it listens again. As in
    # gdqn, its first episodes do not count.
    whole = np.full(game.num_envs, is_ours)
    returns, normalizer = np.zeros(game.num_envs), model.get_vec_normalize_env()
    observations, is_first = game.reset(), True
    while True:
        seen = normalizer.normalize_obs(observations) if normalizer else observations
        observations, rewards, dones, infos = game.step(model.predict(seen, deterministic=True)[0])
        returns += rewards
        for agent in np.flatnonzero(dones & whole).tolist():
            yield agent, (returns[agent], infos[agent].get("is_success"))
        whole |= dones & (not is_first)
        returns[dones], is_first = 0, False


def _score(played: list[list[Episode]], quota: np.ndarray) -> tuple[Job, dict[str, float]]:
    """The score of each agent's first episodes, and the top of its confidence interval."""
    episodes = [one for own, count in zip(played, quota, strict=True) for one in own[:count]]
    returns, successes = zip(*episodes, strict=True)
    mean, won = float(np.mean(returns)), sum(map(bool, successes))
    rate = won / len(episodes) if set(successes) != {None} else None
    return {"success_rate": rate, "mean_reward": mean}, {
        "success_rate": rate_interval(won, len(episodes))[1],
        "mean_reward": mean + float(mean_margin(returns)),
    }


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
        if any((score[key] or 0) >= mark for key, mark in self._job["mark"].items()):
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
