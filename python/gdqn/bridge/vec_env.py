"""Godot games as one complete Stable-Baselines3 VecEnv."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from gdqn.bridge.episodes import Episodes
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.bridge.replies import Reply
from gdqn.bridge.spaces import FLAT_KEY, Observations, each, observation_space
from gdqn.errors import GdqnError
from gdqn.settings import validated


class GodotVecEnv(StableBaselinesGodotEnv):
    """Every agent of every game process, with a `Discrete` action and a flat `Box` observation.

    `env_path` is an exported game, by default gdqn's CrossTheRoad, or a `Fleet` that is already
    starting. `options` are the fields of `GameOptions`.
    """

    # The stock wrapper makes these read-only properties; VecEnv assigns them.
    num_envs: int = 0
    observation_space: spaces.Space = None  # type: ignore[assignment]
    action_space: spaces.Discrete = None  # type: ignore[assignment]
    render_mode = None

    def __init__(self, env_path: str | Path | Fleet | None = None, **options: Any) -> None:
        # The stock constructor is passed over: it starts games one by one on fixed ports, splits
        # paths at spaces, and leaves them running when it fails.
        if not isinstance(env_path, Fleet):
            env_path = Fleet(validated(GameOptions, {"env_path": env_path, **options}))
        self.fleet = env_path
        try:
            self.fleet.connect()
        except BaseException:
            self.close()
            raise
        self.envs = self.fleet.games
        self.n_parallel = len(self.envs)
        self.layout = self.envs[0].layout
        self._starts = [0, *itertools.accumulate(game.n_agents for game in self.envs)]
        self._next_seed: int | None = self.fleet.options.seed
        self._episodes: Episodes | None = None
        self._stepping = False
        # Set an agent's entry once nothing more is needed from it before the next reset. Games
        # with gdqn's link then skip it, and its observations and rewards mean nothing.
        self.resting = np.zeros(self._starts[-1], bool)
        actions = spaces.Discrete(self.layout.n_actions)
        VecEnv.__init__(self, self._starts[-1], observation_space(self.layout), actions)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Takes effect at the next reset. A stock game can be seeded only at launch."""
        self._next_seed = seed
        return [seed] * self.num_envs

    def reset(self) -> Observations:
        if self._stepping:
            self.step_wait()
        for game, start in zip(self.envs, self._starts, strict=False):
            game.start_reset(self._next_seed, start)
        self._next_seed = None
        self.resting[:] = False
        first = self._joined([game.finish_reset() for game in self.envs]).observations
        # After a reset, a stock game repeats its last action for a moment before it listens,
        # so each agent's first episode is left out of scores where that would show.
        whole = bool(self.envs[0].about) or not self._episodes or self._episodes.are_long()
        limit = np.inf if self.fleet.is_our_game else self.fleet.options.max_episode_steps
        self._episodes = Episodes(first, self.num_envs, limit, whole)
        return first

    def step(self, actions: np.ndarray) -> VecEnvStepReturn:
        return VecEnv.step(self, actions)

    def step_async(self, actions: np.ndarray) -> None:
        """Returns while the games are still stepping."""
        actions = np.asarray(actions).reshape(-1)
        if self._episodes is None:
            raise GdqnError("The environment was stepped before its first reset(). Call it first.")
        fits = len(actions) == self.num_envs and actions.dtype.kind in "iu"
        if not fits or actions.min() < 0 or actions.max() >= self.action_space.n:
            raise GdqnError(
                f"Give {self.num_envs} whole-number actions from 0 to {self.action_space.n - 1}."
            )
        for game, start in zip(self.envs, self._starts, strict=False):
            own = slice(start, start + game.n_agents)
            game.start_step(actions[own], self.resting[own])
        self._stepping = True

    def step_wait(self) -> VecEnvStepReturn:
        assert self._episodes
        self._stepping = False
        reply = self._joined([game.finish_step() for game in self.envs])
        return reply.observations, reply.rewards, *self._episodes.advance(reply)

    def close(self) -> None:
        self.fleet.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None) -> list[Any]:
        """Calls a GDScript method of the agents. Arguments need gdqn's trainer link."""
        if args and not self.envs[0].about:
            raise GdqnError("Godot RL Agents passes no arguments to a method. Leave them out.")
        wanted = list(self._get_indices(indices))
        returns: dict[int, Any] = {}
        for game, start in zip(self.envs, self._starts, strict=False):
            agents = [index - start for index in wanted if 0 <= index - start < game.n_agents]
            values = game.call(method_name, *args, agents=agents) if agents else []
            callees = agents if game.about else range(game.n_agents)
            returns |= {start + agent: value for agent, value in zip(callees, values, strict=False)}
        return [returns[index] for index in wanted]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The agents share this object's attributes."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _joined(self, replies: list[Reply]) -> Reply:
        """The games' replies as one, with every number checked."""
        parts = list(zip(self._starts, replies, strict=False))
        joined = Reply(
            each(lambda *rows: np.concatenate(rows), *(reply.observations for reply in replies)),
            np.concatenate([reply.rewards for reply in replies]),
            {start + n: info for start, reply in parts for n, info in reply.endings.items()},
            [info for reply in replies for info in reply.infos or ()],
        )
        self._check_finite(joined)
        return joined

    def _check_finite(self, reply: Reply) -> None:
        if not np.isfinite(reply.rewards).all():
            agent = np.flatnonzero(~np.isfinite(reply.rewards))[0]
            raise GdqnError(
                f"Agent {agent} sent a reward that is NaN, infinite or null. "
                "Look for a division by zero where the reward is worked out."
            )
        if not self.layout.width:
            return
        ended = [agent for agent, info in reply.endings.items() if "terminal_observation" in info]
        batches = [reply.observations, *(reply.endings[n]["terminal_observation"] for n in ended)]
        if self.layout.cameras:
            batches = [batch[FLAT_KEY] for batch in batches]
        finite = np.isfinite(np.concatenate(batches, axis=None))
        if not finite.all():
            row, index = divmod(int(finite.argmin()), self.layout.width)
            raise GdqnError(
                f"Agent {[*range(self.num_envs), *ended][row]} sent NaN, infinity or null as "
                f"observation {index} ({self.layout.observation_names[index]}). "
                "Look for a division by zero or a missing value in get_obs()."
            )
