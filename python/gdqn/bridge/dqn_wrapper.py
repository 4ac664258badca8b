"""The wrapper that makes godot-rl's unmodified `StableBaselinesGodotEnv` fit for DQN."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn, VecEnvWrapper

from gdqn.bridge.checks import check_decisions
from gdqn.bridge.decisions import Decisions
from gdqn.bridge.declaration import read_layout
from gdqn.bridge.layout import Layout
from gdqn.bridge.observations import by_agent, read_columns, read_observations
from gdqn.bridge.rows import read_row
from gdqn.bridge.spaces import Observations, action_space, observation_space
from gdqn.bridge.stock_reset import LateStarts, observations_after_reset
from gdqn.bridge.vec_steps import as_step, checked_choices
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from godot_rl.core.godot_env import GodotEnv
    from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv


class DQNWrapper(VecEnvWrapper):
    """Gives `StableBaselinesGodotEnv` the flat observations and discrete actions of `GodotVecEnv`.

    A model that is trained through it therefore works in every gdqn command.
    """

    venv: StableBaselinesGodotEnv

    def __init__(self, env: StableBaselinesGodotEnv, action_bins: int = 3) -> None:
        self.layout = _layout_of(env.envs[0], action_bins)
        # [agent, choice]: what is legal now. None for a game with no `action_mask` key.
        self.masks: np.ndarray | None = None
        self._late_starts = LateStarts()
        super().__init__(env, observation_space(self.layout), action_space(self.layout))

    def seed(self, seed: int | None = None) -> Sequence[None]:
        """The stock one raises, which stops any algorithm that is given a seed."""
        return [None] * self.num_envs

    def reset(self) -> Observations:
        answered = by_agent(self.venv.reset())
        sent: list[Any] = []
        for game in self.venv.envs:
            own = answered[len(sent) : len(sent) + game.num_envs]
            sent += observations_after_reset(game.call, own)
        self._late_starts.reset(self.num_envs)
        first = read_observations(sent, self.layout, range(self.num_envs))
        nothing = [0] * self.num_envs
        self._observations = self._read(first, nothing, nothing, nothing).observations
        return self._observations

    def step_async(self, actions: np.ndarray) -> None:
        """The stock wrapper takes a column per branch, in the order that the game declared."""
        choices, columns = iter(checked_choices(actions, self).T), {}
        for part in self.layout.action_keys:
            branches = part.branches(self.layout.action_bins)
            columns[part.key] = [np.take(branch.values, next(choices)) for branch in branches]
        ordered = [column for key in self.layout.declared_order for column in columns[key]]
        is_discrete = isinstance(self.venv.action_space, spaces.MultiDiscrete)
        self.venv.step_async(np.stack(ordered, axis=1).astype(np.int64 if is_discrete else float))

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        decisions = self._read(
            read_columns(observations, self.layout), rewards, dones.tolist(), infos
        )
        step = as_step(decisions, self._observations)
        self._observations = step[0]
        return step

    def _read(self, *entries: Any) -> Decisions:
        decisions = read_row(self.layout, *entries)
        check_decisions(decisions, self.layout, may_lag=True)
        self._late_starts.mark(decisions)
        self.masks = decisions.masks
        return decisions


def _layout_of(game: GodotEnv, action_bins: int) -> Layout:
    kinds = zip(game.agent_policy_names, game.observation_spaces, game.action_spaces, strict=False)
    first, *others = kinds
    if any(kind != first for kind in others):
        raise GdqnError(
            "StableBaselinesGodotEnv gives all agents one policy, and this game's agents differ. "
            "Plain `gdqn train` gives each kind its own."
        )
    _, observed, actions = first
    declared = {
        "observation_space": {key: _declared(x, "space", "box") for key, x in observed.items()},
        "action_space": {k: _declared(x, "action_type", "continuous") for k, x in actions.items()},
    }
    return read_layout(declared, action_bins)


def _declared(space: spaces.Space, field: str, box_name: str) -> dict[str, Any]:
    """A Gymnasium space as the game declared it."""
    if isinstance(space, spaces.Discrete):
        return {field: "discrete", "size": int(space.n)}
    shape = list(space.shape or ())
    return {field: box_name, "size": shape[0] if len(shape) == 1 else shape}
