"""One run of the Zoo check. Both sides share all of it but the line that builds the learner."""

import copy
import json
from typing import Any

import torch
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import BaseCallback, EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

# Far from the seeds of training.
PERIODIC_SEED, FINAL_SEED = 1_000_000, 2_000_000


class _KeepWeights(BaseCallback):
    weights: dict[str, Any]

    def _on_step(self) -> bool:
        self.weights = copy.deepcopy(self.model.policy.state_dict())
        return True


def main(job: dict[str, Any]) -> None:
    """Prints the scores of the last model and of the best one, both on fresh episodes."""
    torch.set_num_threads(job["threads"][job["side"]])
    model, best = _model(job), _KeepWeights()
    watch = EvalCallback(
        make_vec_env(job["env"], job["n_eval_episodes"], PERIODIC_SEED + job["seed"]),
        callback_on_new_best=best,
        n_eval_episodes=job["n_eval_episodes"],
        eval_freq=job["eval_freq"],
        verbose=0,
    )
    model.learn(job["total_timesteps"], watch)
    last = _final_score(model, job)
    model.policy.load_state_dict(best.weights)
    print(json.dumps({"last_reward": last, "mean_reward": _final_score(model, job)}))


def _model(job: dict[str, Any]) -> DQN:
    env, arguments = make_vec_env(job["env"], 1, job["seed"]), job["arguments"] | {"device": "cpu"}
    if job["side"] == "gdqn":
        from gdqn.dqn.learner import Learner

        return Learner(env, job["seed"], **arguments)
    network = {"net_arch": arguments.pop("net_arch")}
    return DQN("MlpPolicy", env, seed=job["seed"], policy_kwargs=network, **arguments)


def _final_score(model: DQN, job: dict[str, Any]) -> float:
    episodes = job["n_final_episodes"]
    env = make_vec_env(job["env"], episodes, FINAL_SEED + job["seed"] * episodes)
    return float(evaluate_policy(model, env, episodes)[0])  # type: ignore[arg-type]
