"""The suites in which gdqn and the peers train on a Godot game."""

import dataclasses
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from gdqn.bench.ours import run_gdqn
from gdqn.bench.peers import PeerConfig, read_peer, run_peer
from gdqn.bench.setup import Runs, Setup
from gdqn.bench.task import Record, Task
from gdqn.bridge.executable import find_executable
from gdqn.dqn.config import TrainConfig, chosen_settings, resolve
from gdqn.engine import cached_game
from gdqn.errors import GdqnError

LEVEL = "highway"
OFFICIAL_CONFIG, QUICK_CONFIG = "official_cross_the_road", "highway_quick"
HIGHWAY_MARK, HIGHWAY_EPISODES, OFFICIAL_EPISODES = 0.99, 1_000, 256
SMOKE_STEPS, SMOKE_EPISODES = 1_024, 16
SMOKE = {"total_timesteps": SMOKE_STEPS, "learning_starts": 256, "n_parallel": 1}
# What SB3's DQN takes from gdqn's config in the `speed` suite.
SAME_KEYS = {"learning_rate", "buffer_size", "learning_starts", "batch_size", "tau", "gamma"}
SAME_KEYS |= {"target_update_interval", "exploration_fraction", "exploration_final_eps"}


def official(setup: Setup) -> Runs:
    settings = chosen_settings(setup.config or OFFICIAL_CONFIG, {}, setup.overrides)
    task = _outside_task(setup)
    ours = partial(run_gdqn, settings | (SMOKE if setup.smoke else {}), task)
    return setup.in_turn({"gdqn": ours} | _tuned_peers(setup, "official", task))


def tutorial(setup: Setup) -> Runs:
    """The recipe runs to its end, whatever the score."""
    task = dataclasses.replace(_outside_task(setup), mark={})
    peer = _sized(read_peer("official", "tutorial"), setup)
    return setup.in_turn({"tutorial": partial(run_peer, peer, task)})


def highway(setup: Setup) -> Runs:
    task = _highway_task(setup, {"success_rate": HIGHWAY_MARK})
    ours = partial(run_gdqn, highway_settings(setup, QUICK_CONFIG), task)
    return setup.in_turn({"gdqn": ours} | _tuned_peers(setup, LEVEL, task))


def speed(setup: Setup) -> Runs:
    """One whole run of gdqn's config, with no evaluation before its end."""
    task, settings = _highway_task(setup, {}), highway_settings(setup)
    config = resolve(settings)
    ours = partial(run_gdqn, settings | {"eval_freq": config.step_budget}, task)
    peer = same_work(config, _sized(read_peer(LEVEL, "sb3_dqn"), setup))
    return setup.in_turn({"gdqn": ours, "sb3_dqn": partial(run_peer, peer, task)})


def highway_settings(setup: Setup, config: str = LEVEL) -> dict[str, Any]:
    small = SMOKE | {"n_envs": 16} if setup.smoke else {}
    return chosen_settings(config, {}, setup.overrides) | small


def same_work(config: TrainConfig, tuned: PeerConfig) -> PeerConfig:
    """SB3's DQN with gdqn's arenas, network, batch and updates per transition."""
    # SB3 counts steps of all arenas at once, and gdqn counts transitions.
    updates, steps = config.gradient_steps * config.n_envs, config.update_interval
    shared = math.gcd(updates, steps)
    arguments = config.model_dump(include=SAME_KEYS) | {
        "train_freq": steps // shared,
        "gradient_steps": updates // shared,
        "policy_kwargs": tuned.arguments["policy_kwargs"] | {"net_arch": config.net_arch},
    }
    same = config.model_dump(include={"n_envs", "total_timesteps", "final_learning_rate"})
    return tuned.model_copy(
        update=same | {"arguments": arguments, "eval_freq": None, "normalize_observations": False}
    )


def _tuned_peers(setup: Setup, game: str, task: Task) -> dict[str, Callable[[int], Record]]:
    pythons = {"sb3_dqn": None, "sb3_ppo": None, "sbx_dqn": setup.sbx_python}
    if not setup.sbx_python:
        del pythons["sbx_dqn"]
        setup.tell("SBX is left out. Give its environment's Python with --sbx-python.")
    return {
        name: partial(run_peer, _sized(read_peer(game, name), setup), task, python=python)
        for name, python in pythons.items()
    }


def _sized(peer: PeerConfig, setup: Setup) -> PeerConfig:
    small = {"total_timesteps": SMOKE_STEPS, "n_parallel": 1, "n_envs": 16}
    return peer.model_copy(update=small if setup.smoke else {})


def _outside_task(setup: Setup) -> Task:
    if not setup.env_path:
        raise GdqnError("This suite needs an outside game. Give its binary with --env-path.")
    episodes = SMOKE_EPISODES if setup.smoke else OFFICIAL_EPISODES
    mark = {"mean_reward": setup.mark}
    return Task(find_executable(setup.env_path), None, episodes, setup.cap_seconds, mark)


def _highway_task(setup: Setup, mark: dict[str, float]) -> Task:
    episodes = SMOKE_EPISODES if setup.smoke else HIGHWAY_EPISODES
    return Task(cached_game(setup.godot, setup.tell), LEVEL, episodes, setup.cap_seconds, mark)
