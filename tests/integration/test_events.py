"""`gdqn --events`, `--stop-file` and `--parent`, as another program uses them."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

from conftest import game_flags
from gdqn.cli import events
from gdqn.dqn.checkpoint import Checkpoint

GDQN = [sys.executable, "-m", "gdqn", "--events", "events.jsonl"]


def read_events(folder):
    path = folder / "events.jsonl"
    return [json.loads(x) for x in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


def kinds(told):
    return [event["event"] for event in told]


def test_a_run_is_saved_when_its_parent_is_killed(playground_binary, tmp_path):
    game = game_flags(playground_binary, "game=cart", "agents=4")
    train = ["train", *game, "--run-dir=run", "--minutes=10", "--set=n_parallel=1"]
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor,
        subprocess.Popen([*GDQN, f"--parent={editor.pid}", *train], cwd=tmp_path) as trainer,
    ):
        while kinds(read_events(tmp_path)).count("status") < 2 and trainer.poll() is None:
            time.sleep(0.05)
        games = psutil.Process(trainer.pid).children(recursive=True)
        editor.kill()
        assert trainer.wait(120) == 130
    assert games and not any(process.is_running() for process in games)

    told = read_events(tmp_path)
    assert told[0] == {"event": "start", "version": 1, "command": "train", "pid": trainer.pid}
    assert told[-1] == {"event": "end", "exit_code": 130}
    last = {event["event"]: event for event in told}
    assert last["training"]["run_dir"] == last["saved"]["run_dir"] == str(tmp_path / "run")
    saved = Checkpoint(tmp_path / "run" / "checkpoint.pt").history
    assert last["saved"]["timesteps"] == saved["timesteps"] >= last["status"]["timesteps"] > 0
    assert kinds(told).count("point") == len(saved["training"]) + len(saved["evaluations"])
    assert 0 < last["status"]["progress"] < 1 and 0 < last["status"]["seconds_left"] < 600


def test_a_result_is_what_json_prints_and_an_error_is_an_event(tmp_path):
    command = [*GDQN, "install-addon", ".", "--json"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    _, error, end = read_events(tmp_path)
    assert "has no project.godot" in error["message"] and end["exit_code"] == 1

    (tmp_path / "project.godot").touch()
    printed = subprocess.check_output(command, cwd=tmp_path)
    assert read_events(tmp_path)[1:] == [
        {"event": "result", "values": json.loads(printed)},
        {"event": "end", "exit_code": 0},
    ]


def test_another_file_is_not_overwritten(tmp_path):
    (tmp_path / "events.jsonl").write_text("mine")
    done = subprocess.run([*GDQN, "doctor"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and b"holds no events" in done.stderr
    assert (tmp_path / "events.jsonl").read_text() == "mine"


def test_no_event_is_lost_while_a_reader_keeps_the_writer_out(tmp_path, monkeypatch):
    def refuse(*_arguments, **_options):
        raise PermissionError

    monkeypatch.setattr(events, "RETRY_SECONDS", (0,))
    events.start(tmp_path / "events.jsonl", "train")
    with monkeypatch.context() as windows:
        windows.setattr(Path, "open", refuse)
        events.emit("note", message="held up")
    events.end(0)
    assert kinds(read_events(tmp_path)) == ["start", "note", "end"]
