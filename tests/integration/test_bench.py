import subprocess
import sys
from pathlib import Path

import pytest
import typer

from gdqn.bench.commands import CASES
from gdqn.bench.peers import read_peer, run_peer
from gdqn.bench.setup import Setup
from gdqn.bench.task import Task
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.cli.app import app
from gdqn.errors import GdqnError


def test_speed_and_its_limit_do_the_same_work(gdqn):
    Path("mine.md").write_text("mine")
    result = gdqn("bench", "speed", "limit", "--smoke", "--page", "mine.md")

    ours, peer = (result["suites"]["speed"]["runs"][name][0] for name in ("gdqn", "sb3_dqn"))
    limit = result["suites"]["limit"]["runs"]["limit"][0]
    assert ours["timesteps"] == peer["timesteps"] == limit["timesteps"] == 1024
    assert limit["episodes"] > 0
    assert 0 < ours["curve"][-1]["seconds"] < ours["seconds"]
    assert [row["target"] for row in result["targets"]] == ["3x", "70%"]
    assert "| SB3 DQN | 1 |" in Path(result["page"]).read_text()
    assert Path("mine.md").read_text() == "mine"


def test_a_peer_learns_and_stops_at_the_first_evaluation_on_the_mark(game_binary):
    small = {"n_parallel": 1, "n_envs": 64, "eval_freq": 2048}
    peer = read_peer("highway", "sb3_ppo").model_copy(update=small)
    record = run_peer(peer, Task(game_binary, "tiny", 128, 300, {"success_rate": 0.7}), 0)

    on_mark = [point["success_rate"] >= 0.7 for point in record["curve"]]
    assert on_mark == [False] * (len(on_mark) - 1) + [True]
    assert record["reached"]
    assert record["timesteps"] == record["curve"][-1]["timesteps"]
    assert record["success_rate"] > 0.55


def test_peers_load_the_public_wrapper_and_nothing_of_the_learner():
    script = "import sys, gdqn.bench.peer_process; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "gdqn.bridge.dqn_wrapper" in loaded
    assert not [name for name in loaded if name.startswith(("gdqn.dqn", "pydantic"))]


def test_the_padded_game_has_500_observations(tmp_path):
    game = Setup(tmp_path).game_with("padded_crosser")
    with GodotVecEnv(game, n_envs=2, n_parallel=1) as env:
        assert env.reset().shape == (2, 500)


@pytest.mark.parametrize("name", sorted(CASES.keys() - {"help"}))
def test_every_timed_command_line_parses(name):
    command, *arguments = CASES[name].arguments.split()
    with typer.main.get_command(app).commands[command].make_context(command, arguments) as parsed:
        assert not parsed.args


def test_a_command_is_timed_cold_and_warm(gdqn):
    result = gdqn("bench", "commands", "--smoke", "--only", "help")
    (record,) = result["suites"]["commands"]["runs"]["help"]
    assert record["reached"]
    assert {"cold_seconds", "seconds", "peak_mb"} <= record.keys()


def test_the_games_benchmark_scores_each_contender_and_can_be_continued(gdqn, playground_binary):
    # The peers pass no arguments, so a script stands in for a game that needs none.
    Path("games").mkdir()
    game = Path("games/Dial.x86_64")
    game.write_text(f'#!/bin/sh\nexec "{playground_binary}" "$@" --game=dial --agents=16\n')
    game.chmod(0o755)
    command = ["bench", "games", "--games", "games", "--smoke"]

    with pytest.raises(GdqnError, match="with a history"):
        gdqn(*command, "--set", "history=2")
    first = gdqn(*command, "--only", "gdqn")["suites"]["games"]["runs"]
    result = gdqn(*command)

    runs = result["suites"]["games"]["runs"]
    assert runs.items() > first.items()
    assert "gdqn, seed" not in gdqn.notes and "sb3_sac, seed" in gdqn.notes
    # Two even draws from -1 to 1 are 2/3 apart.
    assert runs["Dial/random"][0]["score"] == pytest.approx(-667, abs=60)
    assert runs["Dial/gdqn"][0]["curve"][0]["timesteps"] == 10_000
    assert runs["Dial/gdqn"][0]["curve"][0]["score"] > -300
    assert all(
        -1_000 < runs[f"Dial/{x}"][0]["curve"][-1]["score"] < 0 for x in ("sb3_ppo", "sb3_sac")
    )
    assert Path(result["page"]).with_name("images").joinpath("bench_games.png").is_file()
