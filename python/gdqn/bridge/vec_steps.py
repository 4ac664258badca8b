"""Between decisions and a Stable-Baselines3 VecEnv's steps, both ways."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvStepReturn

from gdqn.bridge.decisions import TRUNCATED, Decisions, Ending
from gdqn.bridge.declaration import SHARED
from gdqn.bridge.spaces import Observations, take, to_choices, to_joint
from gdqn.errors import GdqnError

# Marks the info of an episode that began before it was watched, and so belongs in no score.
PARTIAL = "partial_episode"
TERMINAL, TERMINAL_MASK = "terminal_observation", "terminal_mask"


def as_step(decisions: Decisions, previous: Observations) -> VecEnvStepReturn:
    """`decisions` must have every agent, in order."""
    rewards, dones = decisions.rewards.copy(), np.zeros(len(decisions.agents), bool)
    infos = decisions.infos or [{} for _ in dones]
    for ending in decisions.endings:
        agent = ending.agent
        if dones[agent]:  # An agent that ended its episode and then left.
            continue
        rewards[agent], dones[agent] = ending.reward, True
        infos[agent] = info = ending.info | {TRUNCATED: ending.is_truncated}
        # A stock game has already reset. The episode's last known observation stands in.
        info[TERMINAL] = take(previous, agent) if ending.observation is None else ending.observation
        if ending.mask is not None:
            info[TERMINAL_MASK] = ending.mask
        if not ending.counts:
            info[PARTIAL] = True
    return decisions.observations, rewards, dones, infos


def as_decisions(step: Sequence[Any], masks: np.ndarray | None) -> Decisions:
    observations, rewards, dones, infos = step
    decisions = Decisions(np.arange(len(dones)), observations, np.float32(rewards) * ~dones, masks)
    for agent in np.flatnonzero(dones).tolist():
        info = dict(infos[agent])
        last, mask = info.pop(TERMINAL, None), info.pop(TERMINAL_MASK, None)
        counts = not info.pop(PARTIAL, False)
        decisions.endings.append(Ending(agent, float(rewards[agent]), info, last, mask, counts))
    return decisions


def checked_choices(actions: Any, env: VecEnv) -> np.ndarray:
    """A VecEnv's actions as [agent, branch]."""
    sizes, space = branch_sizes_of(env), env.action_space
    limits = np.array([space.n] if isinstance(space, spaces.Discrete) else sizes)
    actions = np.asarray(actions)
    fits = actions.size == env.num_envs * len(limits) and actions.dtype.kind in "iu"
    if fits:
        actions = actions.reshape(env.num_envs, -1)
    if not fits or actions.min() < 0 or (actions >= limits).any():
        highest = ", ".join(map(str, limits - 1))
        has_axes = hasattr(env, "layout") and env.layout.axis_choices
        hint = " For a trained model, open the game with its action_bins." if has_axes else ""
        raise GdqnError(f"Give {env.num_envs} whole-number actions from 0 to {highest}.{hint}")
    return to_choices(actions[:, 0], sizes) if isinstance(space, spaces.Discrete) else actions


def as_actions(choices: np.ndarray, env: VecEnv) -> np.ndarray:
    is_joint = isinstance(env.action_space, spaces.Discrete)
    return to_joint(choices, branch_sizes_of(env)) if is_joint else choices


def branch_sizes_of(env: VecEnv) -> tuple[int, ...]:
    if layout := getattr(env, "layout", None):
        return tuple(layout.branch_sizes)
    if isinstance(env.action_space, spaces.MultiDiscrete):
        return tuple(env.action_space.nvec.tolist())
    if isinstance(env.action_space, spaces.Discrete):
        return (int(env.action_space.n),)
    raise GdqnError(f"Q-learning needs discrete actions, and these are {env.action_space}.")


class VecEnvGames:
    """Any VecEnv, as a source of decisions with one behaviour."""

    can_rest = False

    def __init__(
        self, env: VecEnv, name: str = SHARED, max_episode_steps: int | None = None
    ) -> None:
        self.sources = [self]
        self.agent_counts = {name: env.num_envs}
        self.max_episode_steps = max_episode_steps
        self._env, self._name = env, name
        self._actions: np.ndarray | None = None

    def ready(self, waiting: list[int], block: bool) -> list[int]:
        return waiting if block else []

    def start_reset(self, seed: int | None) -> None:
        if seed is not None:
            self._env.seed(seed)
        self._actions = None

    def receive(self) -> dict[str, Decisions]:
        """The step is made here, so that none is under way once the caller has had enough."""
        env = self._env
        if self._actions is None:
            step: Any = (env.reset(), np.zeros(env.num_envs), np.zeros(env.num_envs, bool), [])
        else:
            step = env.step(self._actions)
        return {self._name: as_decisions(step, getattr(env, "masks", None))}

    def send(self, choices: dict[str, np.ndarray]) -> None:
        self._actions = as_actions(choices[self._name], self._env)
