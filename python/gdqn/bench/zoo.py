"""gdqn's learner against SB3's DQN on Gymnasium tasks, with RL Baselines3 Zoo's settings."""

import json
import sys
from functools import partial

from gdqn.bench.peers import PEERS, module_command
from gdqn.bench.setup import Runs, Setup
from gdqn.bench.stopwatch import time_command
from gdqn.bench.task import Record
from gdqn.settings import read_values

SMOKE = {"total_timesteps": 1_300, "eval_freq": 1_300, "n_final_episodes": 2}


def zoo(name: str, setup: Setup) -> Runs:
    return setup.in_turn({side: partial(_run, name, setup, side) for side in ("gdqn", "sb3_dqn")})


def _run(name: str, setup: Setup, side: str, seed: int) -> Record:
    job = read_values(PEERS / "zoo" / f"{name}.yaml") | (SMOKE if setup.smoke else {})
    job |= {"side": side, "seed": seed}
    command = module_command(sys.executable, "gdqn.bench.zoo_process", job)
    timing = time_command(side, command, setup.folder, setup.cap_seconds)
    scores = {} if timing.capped else json.loads(timing.output)
    return timing.figures() | scores | {"reached": not timing.capped}
