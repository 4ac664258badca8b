"""The limit: every core plays a training run's recorded actions, with no learner and no wire."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from gdqn.bench.races import highway_settings
from gdqn.bench.setup import Runs, Setup
from gdqn.bench.task import Record
from gdqn.bridge.cores import usable_cores
from gdqn.bridge.fleet import Fleet
from gdqn.dqn.config import TrainConfig, resolve
from gdqn.dqn.practice import Practice
from gdqn.dqn.training import FIRST_TRAINING_STREAM
from gdqn.errors import GdqnError


def limit(setup: Setup) -> Runs:
    torch.set_num_threads(1)
    game = setup.game_with("replaying_crosser")
    return setup.in_turn({"limit": partial(_measure, setup, game)})


def _measure(setup: Setup, game: Path, seed: int) -> Record:
    chosen = {"env_path": game, "seed": seed, "n_parallel": usable_cores()}
    config = resolve(highway_settings(setup) | chosen)
    boards = (FIRST_TRAINING_STREAM << 32) + seed
    with Fleet(config) as fleet:
        fleet.connect()
        actions, episodes = _record(config, fleet, boards)
        for agent, own in enumerate(actions.T):
            fleet.call("keep_actions", own.tobytes().hex(), agents=[agent])
        for source in fleet.sources:
            source.start_reset(boards)
            source.receive()
        with ThreadPoolExecutor(len(fleet.games)) as pool:
            started = time.monotonic()
            endings = list(pool.map(lambda game: sum(game.call("replay_actions")), fleet.games))
            seconds = time.monotonic() - started
    if sum(endings) != episodes:
        raise GdqnError(
            f"The replay ended {sum(endings)} episodes where training ended {episodes}, so it is "
            "not the same work. Make replaying_crosser.gd follow crosser.gd."
        )
    return {
        "seconds": seconds,
        "timesteps": actions.size,
        "episodes": episodes,
        "steps_per_second": actions.size / seconds,
    }


def _record(config: TrainConfig, fleet: Fleet, boards: int) -> tuple[np.ndarray, int]:
    """The actions of a training run, a row per step, and how many episodes it ended."""
    practice = Practice(config, fleet)
    (trainee,) = practice.trainees.values()
    actions, episodes = [], 0
    for reply in practice.rounds(boards, lambda: trainee.timesteps / config.step_budget):
        (decisions,) = reply.values()
        episodes += len(decisions.endings)
        if trainee.timesteps >= config.step_budget:
            break
        actions.append(decisions.choices[:, 0])
    return np.array(actions, np.uint8), episodes
