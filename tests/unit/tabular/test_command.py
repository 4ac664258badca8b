"""`gdqn tabular`, with the files that people give it."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from gdqn.cli.app import app
from gdqn.errors import GdqnError
from gdqn.paths import CONFIGS
from gdqn.tabular.config import load_config
from gdqn.tabular.gym_world import GymWorld
from gdqn.tabular.maps import read_map
from gdqn.tabular.table import QTable, load_table
from gdqn.tabular.text import policy_text


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    arguments = ["tabular", *shlex.split(line), "--json"]
    return json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)


def test_the_default_run_needs_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "gdqn", "tabular"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "torch" not in {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    for part in ["0.7738", "H → → G", "Final epsilon 0.05", "100.0%", "Distance from Q*"]:
        assert part in done.stdout


@pytest.mark.parametrize("env", ["frozen_lake", "maximization_bias", "Blackjack-v1"])
def test_a_saved_table_scores_the_same_and_is_drawn(env):
    learned = run(f"--env {env} --episodes 300 --save t.json --plot pictures")
    loaded = run("--load t.json")
    for key in ("success_rate", "mean_reward", "q_table", "distance"):
        assert loaded[key] == learned[key]
    for name in ("learning", "values"):
        with Image.open(f"pictures/{name}.png") as picture:
            assert len(picture.getcolors()) > 20


def test_a_comparison_names_each_variant():
    found = run("--env dyna_maze --compare planning_steps=0,5 --seeds 3 --episodes 9 --plot .")
    none, five = (found["results"][f"planning_steps={n}"]["curve"] for n in (0, 5))
    assert len(five) == 9
    assert five[-1] < none[-1]
    assert Path("comparison.png").stat().st_size > 5_000


def test_the_policy_marks_landmarks_and_unvisited_cells():
    q, visited = np.array([[-2.0, -1.0]] * 4), np.array([True, False, False, False])
    table = QTable(q, visited, ["left", "down"], "lake", ["SH", "FG"])
    assert policy_text(table) == "↓ H\n? G\nH hole, G goal, ? never visited"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffsfh\r\nffg\r\n",
        "\n S F H \n\n F\tF\tG\n\n",
        "S,F,H\nF,F,G\n,,\n",
        '["SFH", "FFG"]',
    ],
)
def test_maps_as_people_type_them(text):
    Path("map.txt").write_bytes(text.encode())
    assert read_map(Path("map.txt")) == ["SFH", "FFG"]


@pytest.mark.parametrize("rows", ["lake.txt", "[sfh, ffg]", "|\r\n  s f h\r\n  f f g", "SFH FFG"])
def test_configs_as_people_type_them(rows):
    Path("mine").mkdir()
    Path("mine/lake.txt").write_text("SFH\nFFG")
    text = f"\ufeffEnv: frozenlake\r\n\r\nAlgo: Double Q\r\nLearning-Rate: 1e-1\r\nmap: {rows}\r\n"
    Path("mine/c.yaml").write_bytes(text.encode())
    config = load_config(Path("mine/c.yaml"))
    assert (config.algo, config.alpha, config.map) == ("double_q", 0.1, ["SFH", "FFG"])
    assert load_config(Path("mine/c.yaml"), {"alpha": 0.3}).alpha == 0.3


@pytest.mark.parametrize("path", sorted((CONFIGS / "tabular").glob("*.yaml")), ids=lambda p: p.stem)
def test_every_shipped_config_runs(path):
    assert run(f"{shlex.quote(str(path))} --episodes 3 --set time_limit=5")["mean_length"] <= 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SFF\n\nFG", "ragged: line 3 has 2 cells"),
        ("FF\nFG", "no start"),
        ("SF\nFF", "no goal"),
        ("SH\nHG", "no reachable goal"),
        ("SX\nFG", "'X' on line 1"),
        ("\n", "empty"),
        ("S" + "F" * 70 + "G", "within 64x64"),
    ],
)
def test_a_bad_map_names_its_fault(text, cause):
    Path("map.txt").write_text(text)
    with pytest.raises(GdqnError, match=cause):
        run("--map map.txt")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--env cart_pole --set bins=100", "100,000,000 states x 2 actions, about 30,000 MB"),
        ("--env cart_pole --set bins=[2,2]", "observes 4 numbers"),
        ("--env cart_pole --set bounds=null", "no finite range"),
        ("--env Pendulum-v1", "needs Discrete"),
        ("--env taxy", "Did you mean 'taxi'"),
        ("--env taxi --slippery", "Only FrozenLake"),
        ("--algo ppo", "sarsa"),
        ("--episodes 0", "episodes"),
        ("--compare alfa=1,2", "Did you mean 'alpha'"),
        ("--save .", "not a Q-table"),
        ("--load missing.json", "no Q-table at"),
    ],
)
def test_bad_options_name_their_fault(line, cause):
    with pytest.raises(GdqnError, match=cause):
        run(line)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"version": 2}, "Upgrade gdqn"),
        ({"format": "other"}, "its format"),
        ({"q": [[1.0]]}, "rows do not match"),
        ({"map": ["SG"]}, "one cell per state"),
        ({"visited": 3}, "'visited'"),
        ({"config": {"env": "module:Game-v0"}}, "imports Python code"),
        ({"config": {"env": "taxi"}}, "does not fit"),
    ],
)
def test_a_damaged_table_is_refused(damage, cause):
    run("--episodes 1 --save t.json")
    path = Path("t.json")
    assert load_table(path).map == ["SFFF", "FHFH", "FFFH", "HFFG"]
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(GdqnError, match=cause):
        run("--load t.json")


def test_each_combination_of_bins_is_one_state():
    env = gym.make("CartPole-v1").unwrapped
    env.observation_space = gym.spaces.Dict(
        b=gym.spaces.Box(0, 1, (1,)), a=gym.spaces.Discrete(3, start=-1)
    )
    world = GymWorld(env, load_config(changes={"bins": 2}), 1, lasting_wins=False)
    states = [world.state_of({"b": [b], "a": a}) for a in (-1, 0, 1) for b in (-9, 0.4, 0.6)]
    assert states == [0, 0, 1, 2, 2, 3, 4, 4, 5]
