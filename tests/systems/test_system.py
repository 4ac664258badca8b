"""What each system does in its own way. These need no Godot, and run on Windows and macOS too."""

import json
import os
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path

import psutil
import pytest

from checkout import Checkout
from gdqn import atomic
from gdqn.bridge.process import GameProcess, Program
from gdqn.engine.steps import exclusively
from gdqn.shell import command_line

PYTHON = Path(sys.executable)
HOLDS_LOCK = """
import pathlib, sys
from gdqn.engine.steps import exclusively
with exclusively(pathlib.Path(sys.argv[1])):
    print("locked", flush=True)
    sys.stdin.read()
"""
FROZEN_GAME = """
import os, pathlib, sys, time
pathlib.Path("started").write_text(str(os.getpid()))
pathlib.Path("started").rename("game.pid")
time.sleep(300)
"""
TRAINER = """
import pathlib, sys
from gdqn.bridge.process import GameProcess, Program
game = GameProcess(Program(pathlib.Path(sys.executable)), ["-c", sys.argv[1]])
print("started", flush=True)
sys.stdin.read()
"""


def start(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([PYTHON, *arguments], text=True, **pipes, **options)


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def frozen_game_in(folder):
    wait_until((folder / "game.pid").exists)
    return psutil.Process(int((folder / "game.pid").read_text()))


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_run_py_sets_up_once_while_a_second_waits_and_returns_the_exit_code(tmp_path):
    checkout = Checkout(tmp_path / "my clone")
    (checkout.root / "pause").touch()
    with checkout.start("train", "a b") as first:
        checkout.wait_until_paused()
        with checkout.start("fail") as second:
            assert "Waiting" in second.stderr.readline()
            (checkout.root / "pause").unlink()
            assert "['train', 'a b']" in first.communicate(timeout=180)[0]
            assert second.wait(180) == 3
    assert checkout.installs() == 1


def test_a_lock_is_waited_for_and_is_free_once_its_holder_is_killed(tmp_path):
    with start("-c", HOLDS_LOCK, tmp_path / "lock") as holder:
        assert holder.stdout.readline() == "locked\n"
        with exclusively(tmp_path / "lock", on_wait=holder.kill):
            assert holder.wait(60) != 0


def test_a_frozen_game_ends_when_its_trainer_is_killed(tmp_path):
    with start("-c", TRAINER, FROZEN_GAME, cwd=tmp_path) as trainer:
        assert trainer.stdout.readline() == "started\n"
        game = frozen_game_in(tmp_path)
        trainer.kill()
        wait_until(lambda: has_ended(game))


def test_stopping_a_game_ends_what_it_started(tmp_path):
    launcher = "import subprocess, sys; subprocess.call([sys.executable, '-c', sys.argv[1]])"
    process = GameProcess(Program(PYTHON, folder=tmp_path), ["-c", launcher, FROZEN_GAME])
    game = frozen_game_in(tmp_path)
    process.stop(0)
    wait_until(lambda: has_ended(game))


def test_the_shell_reads_a_suggested_command_as_it_was_meant():
    words = [r"C:\My Games (x86)\a.exe", "cat&mouse", "it's", "my run\\", "a^b", "", "é", 'a "b"']
    script = "import json, sys; print(json.dumps(sys.argv[1:]))"
    printed = subprocess.check_output(command_line(PYTHON, "-c", script, *words), shell=True)
    assert json.loads(printed) == words


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    path = tmp_path / "model.zip"
    path.write_bytes(b"old")
    reader = path.open("rb")
    letting_go = threading.Timer(0.1, reader.close)
    letting_go.start()
    atomic.write_bytes(path, b"new")
    letting_go.join()
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [(path.name, b"new")]


@pytest.fixture
def mock_game(tmp_path):
    line = command_line(PYTHON, Path(__file__).with_name("mock_game.py"))
    game = tmp_path / "game.cmd"
    game.write_text(f"@{line} %*\n" if os.name == "nt" else f'#!/bin/sh\nexec {line} "$@"\n')
    game.chmod(0o755)
    return game


def test_a_run_is_stopped_and_resumed_with_the_command_that_it_prints(mock_game, tmp_path):
    train = ["train", "smoke", "--env-path", mock_game, "--run-dir", "my run & more"]
    endless = ["--timesteps", "10000000", "--set", "eval_freq=400"]
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE}
    with start("-m", "gdqn", "--stop-file", "stop", *train, *endless, **options) as trainer:
        best = tmp_path / "my run & more/best_model.zip"
        wait_until(lambda: best.exists() or trainer.poll() is not None)
        (tmp_path / "stop").touch()
        notes = trainer.communicate(timeout=180)[1]
    assert trainer.returncode == 130, notes

    (resume,) = [line for line in notes.splitlines() if "--resume" in line]
    search = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    printed = subprocess.check_output(
        f"{resume} --set stop_mean_reward=1 --json",
        shell=True,
        cwd=tmp_path,
        env={**os.environ, "PATH": search},
    )
    assert json.loads(printed)["mean_reward"] == 1
