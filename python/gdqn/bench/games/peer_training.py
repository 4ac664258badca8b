"""A peer's process: SB3 on stock godot-rl for a fixed time, saving its policy along the way."""

import time
from pathlib import Path
from typing import Any

import torch
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecNormalize

from gdqn.bench.games.stock_env import stock_env

ALGORITHMS = {"sb3_ppo": PPO, "sb3_sac": SAC}
# The shares of its time at which a peer's policy is saved.
MARKS = (1 / 8, 1 / 4, 1 / 2, 1)


def main(job: dict[str, Any]) -> None:
    torch.set_num_threads(job["threads"])
    torch.set_flush_denormal(True)
    clock = _Clock(job["launched"], job["seconds"], Path(job["folder"]))
    arguments = job["arguments"] | {"seed": job["seed"], "device": "cpu"}
    first, last = arguments["learning_rate"], job["final_learning_rate"]
    arguments["learning_rate"] = lambda _left: first + (last - first) * clock.progress()
    with stock_env(job["env_path"], job["n_parallel"], job["seed"]) as stock:
        rollout_key = "n_steps" if job["algorithm"] == "sb3_ppo" else "train_freq"
        arguments[rollout_key] = max(round(job["rollout_steps"] / stock.num_envs), 1)
        if job["algorithm"] == "sb3_sac":  # The same updates a transition, whatever the rounding.
            share = arguments[rollout_key] * stock.num_envs / job["rollout_steps"]
            arguments["gradient_steps"] = max(round(share * arguments["gradient_steps"]), 1)
        env = VecNormalize(stock, gamma=arguments["gamma"], **job["normalize"])
        ALGORITHMS[job["algorithm"]]("MultiInputPolicy", env, **arguments).learn(10**12, clock)


class _Clock(BaseCallback):
    def __init__(self, launched: float, seconds: float, folder: Path) -> None:
        super().__init__()
        self._launched, self._seconds, self._folder = launched, seconds, folder
        self._marks = list(MARKS)

    def progress(self) -> float:
        return min((time.time() - self._launched) / self._seconds, 1)

    def _on_step(self) -> bool:
        if self.progress() < self._marks[0]:
            return True
        self._marks = [mark for mark in self._marks if mark > self.progress()]
        path = self._folder / f"{self.num_timesteps}.policy"
        normalizer = self.model.get_vec_normalize_env()
        assert normalizer
        normalizer.save(str(path.with_suffix(".normalizer")))
        _save_policy(self.model.policy, path)
        return bool(self._marks)


def _save_policy(policy: Any, path: Path) -> None:
    """Without its schedule, which holds the clock."""
    arguments = policy._get_constructor_parameters() | {"lr_schedule": None}
    torch.save((type(policy), arguments, policy.state_dict()), path)
