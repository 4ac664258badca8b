"""Godot games as one complete Stable-Baselines3 VecEnv."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.episodes import Episodes
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.bridge.spaces import Observations, action_space, observation_space
from gdqn.bridge.vec_steps import as_step, checked_choices
from gdqn.errors import GdqnError
from gdqn.settings import validated


class GodotVecEnv(VecEnv):
    """Every agent of every game process, in lock-step, with discrete actions and a flat `Box`.

    `env_path` is an exported game, by default the one that comes with gdqn. `options` are the
    fields of `GameOptions`.
    """

    render_mode = None

    def __init__(self, env_path: str | Path | None = None, **options: Any) -> None:
        self.fleet = Fleet(validated(GameOptions, {"env_path": env_path, **options}))
        try:
            self.fleet.connect(lock_step=True)
            self._name = only_behavior(self.fleet, "A VecEnv")
        except BaseException:
            self.close()
            raise
        self.layout = self.fleet.layouts[self._name]
        self.n_parallel = len(self.fleet.games)
        # [agent, choice]: what is legal now. None for a game with no masks.
        self.masks: np.ndarray | None = None
        self._next_seed: int | None = self.fleet.options.seed
        self._episodes: Episodes | None = None
        n_agents = self.fleet.agent_counts[self._name]
        super().__init__(n_agents, observation_space(self.layout), action_space(self.layout))

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Takes effect at the next reset. A stock game can be seeded only at launch."""
        self._next_seed = seed
        return [seed] * self.num_envs

    def reset(self) -> Observations:
        for source in self.fleet.sources:
            source.start_reset(self._next_seed)
        self._next_seed = None
        self._episodes = Episodes(self.fleet.max_episode_steps)
        self._observations = self._receive().observations
        return self._observations

    def step_async(self, actions: np.ndarray) -> None:
        """Returns while the games are still stepping."""
        if self._episodes is None:
            raise GdqnError("The environment was stepped before its first reset(). Call it first.")
        choices = checked_choices(actions, self)
        for source, agents in zip(self.fleet.sources, self._asked, strict=True):
            source.send({self._name: choices[agents]})

    def step_wait(self) -> VecEnvStepReturn:
        step = as_step(self._receive(), self._observations)
        self._observations = step[0]
        return step

    def close(self) -> None:
        self.fleet.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None) -> list[Any]:  # type: ignore[override]
        """Calls a GDScript method of the agents. Arguments need gdqn's trainer link."""
        return self.fleet.call(method_name, *args, agents=list(self._get_indices(indices)))

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The agents share this object's attributes."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _receive(self) -> Decisions:
        assert self._episodes
        parts = [source.receive()[self._name] for source in self.fleet.sources]
        self._asked = [part.agents for part in parts]
        decisions = Decisions.join(parts).in_order()
        self._episodes.advance(decisions)
        self.masks = decisions.masks
        return decisions


def only_behavior(fleet: Fleet, user: str) -> str:
    """The name of a game's one behaviour. `user` can drive only agents that step together."""
    name, *others = fleet.behaviors
    if others:
        raise GdqnError(
            f"{user} drives one kind of agent, and the game has {', '.join(fleet.behaviors)}. "
            "Plain `gdqn train` gives each a policy of its own."
        )
    if fleet.behaviors[name].on_demand:
        raise GdqnError(
            f"{user} needs all agents to decide together, and the game's have needs_decision(). "
            "Use plain `gdqn train`."
        )
    return name
