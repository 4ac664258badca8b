"""Kills at random moments. GDQN_KILLS=50 runs a longer trial."""

import itertools
import os
import random
import signal
import subprocess
import sys
import time

import psutil

from gdqn.dqn.loading import load_model
from support import saved_state

KILLS = [
    ("python", signal.SIGINT),
    ("python", signal.SIGKILL),
    ("game", signal.SIGKILL),
    ("python", signal.SIGTERM),
    ("game", signal.SIGINT),
]


def start(folder, *arguments):
    command = [sys.executable, "-m", "gdqn", "train", *map(str, arguments)]
    return psutil.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def games_of(trainer):
    return [child for child in trainer.children() if "--headless" in child.cmdline()]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_no_kill_loses_the_run(gdqn, game_binary, tmp_path):
    rng, saved_steps = random.Random(0), 0
    settings = ["--set", "checkpoint_seconds=0.1", "--set", "buffer_size=50_000"]
    gdqn("train", "smoke", "--run-dir", "run", "--set", "n_parallel=2", *settings)
    checkpoint = tmp_path / "run" / "checkpoint.pt"
    count = int(os.environ.get("GDQN_KILLS", len(KILLS)))
    for number, (victim, kind) in enumerate(itertools.islice(itertools.cycle(KILLS), count)):
        written = checkpoint.stat().st_mtime_ns
        trainer = start(tmp_path, "--resume", "--timesteps", "1e9")
        wait_for(lambda trainer=trainer: len(games_of(trainer)) == 2)
        is_training = number < len(KILLS) or rng.random() < 0.7
        if is_training:
            wait_for(lambda written=written: checkpoint.stat().st_mtime_ns > written)
        time.sleep(rng.uniform(0, 0.6 if is_training else 2))
        family = trainer.children(recursive=True)
        (trainer if victim == "python" else rng.choice(games_of(trainer))).send_signal(kind)
        said = trainer.communicate(timeout=60)[1]
        wait_for(lambda family=family: all(map(is_gone, family)))
        assert trainer.returncode != 0 and "Traceback" not in said, said
        if is_training and (victim, kind) != ("python", signal.SIGKILL):
            assert "gdqn train --resume --run-dir run" in said
        steps = saved_state(checkpoint)["timesteps"]
        assert steps > saved_steps if is_training else steps >= saved_steps
        assert load_model(tmp_path / "run").n_actions == 5
        saved_steps = steps
    result = gdqn("train", "--resume", "--timesteps", saved_steps + 160)
    assert result["timesteps"] == saved_steps + 160
    assert not list((tmp_path / "run").glob(".*"))


def test_a_game_that_has_not_connected_dies_with_its_trainer(probe_binary, tmp_path):
    game = ["--env-path", probe_binary, "--game-arg=--fault=no_link", "--set", "n_parallel=1"]
    trainer = start(tmp_path, *game)
    (process,) = wait_for(lambda: games_of(trainer))
    time.sleep(0.2)
    trainer.kill()
    trainer.communicate()
    assert wait_for(lambda: is_gone(process))
