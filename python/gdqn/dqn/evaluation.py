"""Scoring a policy without bias."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from gdqn.bridge.episodes import TRUNCATED
from gdqn.confidence import mean_margin, rate_interval
from gdqn.dqn.rollout import Policy, rollout
from gdqn.errors import GdqnError

# Fewer episodes than this say too little to end an evaluation early.
MIN_FIRST_ROUND = 16


@dataclass(frozen=True)
class Score:
    episodes: int
    # None for a game that sends no `is_success`.
    success_rate: float | None
    success_interval: tuple[float, float] | None
    mean_reward: float
    reward_interval: tuple[float, float]
    mean_length: float
    outcomes: dict[str, int]

    @classmethod
    def of(cls, endings: Sequence[dict[str, Any]]) -> "Score":
        """From the last info of each episode."""
        count = len(endings)
        returns = [info["episode"]["r"] for info in endings]
        mean, margin = float(np.mean(returns)), float(mean_margin(returns))
        reported = any("is_success" in info for info in endings)
        successes = sum(bool(info.get("is_success")) for info in endings)
        return cls(
            episodes=count,
            success_rate=successes / count if reported else None,
            success_interval=rate_interval(successes, count) if reported else None,
            mean_reward=mean,
            reward_interval=(mean - margin, mean + margin),
            mean_length=float(np.mean([info["episode"]["l"] for info in endings])),
            outcomes=dict(Counter(map(outcome_of, endings)).most_common()),
        )


def outcome_of(info: dict[str, Any]) -> str:
    if "outcome" in info:
        return str(info["outcome"])
    if info.get(TRUNCATED):
        return "timeout"
    return {True: "success", False: "failure", None: "done"}[
        bool(info["is_success"]) if "is_success" in info else None
    ]


def quotas(episodes: int, n_agents: int) -> list[int]:
    """Each agent's share. Counting the first episodes to end would favour short ones."""
    return [(episodes + agent) // n_agents for agent in range(n_agents)]


def evaluate(
    env: VecEnv,
    policy: Policy,
    episodes: int,
    seed: int | None = None,
    is_enough: Callable[[Score], bool] | None = None,
) -> Score:
    """`is_enough` sees the score of every agent's first episode, and may settle for it."""
    if episodes < 1:
        raise GdqnError(f"A score needs at least one episode, not {episodes}. Ask for more.")
    if seed is not None:
        env.seed(seed)
    left = quotas(episodes, env.num_envs)
    resting = getattr(env, "resting", np.zeros(env.num_envs, bool))
    endings: list[dict[str, Any]] = []
    firsts: dict[int, dict[str, Any]] = {}
    for step in rollout(env, policy):
        for agent in step.ended:
            if left[agent] and "episode" in step.infos[agent]:
                left[agent] -= 1
                endings.append(step.infos[agent] | {"terminal_observation": None})
                firsts.setdefault(agent, endings[-1])
            resting[agent] = not left[agent]
        if len(endings) == episodes:
            break
        if is_enough and len(firsts) == env.num_envs >= MIN_FIRST_ROUND:
            if is_enough(early := Score.of(list(firsts.values()))):
                return early
            is_enough = None
    return Score.of(endings)
