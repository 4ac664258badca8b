"""How long a run trains, and how much of that goes to evaluation."""

import itertools
import json
from pathlib import Path

import pytest

from conftest import game_flags
from gdqn.dqn.checkpoint import Checkpoint

RUN = ["--run-dir", "run", "--set", "n_parallel=2"]


@pytest.fixture
def walk(probe_binary):
    return game_flags(probe_binary, "agent=walker", "agents=16")


def history():
    return Checkpoint(Path("run/checkpoint.pt")).history


def test_with_no_budget_a_run_stops_once_it_no_longer_improves(gdqn, walk):
    result = gdqn("train", *walk, *RUN, "--set", "train_freq=64")
    assert result["success_rate"] == 1 and not result["still_improving"]
    assert 60_000 < result["timesteps"] < 400_000
    final = json.loads(Path("run/run.json").read_text())["result"]
    evaluated = history()["evaluation_steps"] + final["episodes"] * final["mean_length"]
    assert len(history()["evaluations"]) > 2
    assert evaluated <= 0.1 * (result["timesteps"] + evaluated)
    record = json.loads(Path("run/run.json").read_text())
    assert 0 < record["evaluation_seconds"] < record["seconds"]
    assert 1.2 * result["timesteps"] < gdqn("train", "--resume")["timesteps"] < 400_000
    assert history()["evaluation_seconds"] > record["evaluation_seconds"]


def test_agents_that_outlive_the_final_evaluation_are_scored_within_a_tenth(gdqn, probe_binary):
    game = game_flags(probe_binary, "agent=walker", "agents=16", "quirk=endless")
    quickly = ["--set", "train_freq=256"]
    result = gdqn("train", *game, "--timesteps", 60_000, *RUN, *quickly)
    assert result["reward_per_step"] == pytest.approx(0.01)
    final = json.loads(Path("run/run.json").read_text())["result"]
    # 7% of the run, for each of 32 agents.
    assert (final["mean_length"], history()["evaluation_steps"]) == (131, 0)

    # The training rewards have held up, so the last model needs no match against the best.
    resumed = gdqn("train", "--resume", "--timesteps", 64_000)
    final = json.loads(Path("run/run.json").read_text())["result"]
    assert final["best_model_timesteps"] == resumed["timesteps"]
    assert history()["evaluation_steps"] == 0 and not history()["changes"]


def test_a_run_that_reaches_the_cap_says_that_it_was_still_improving(gdqn, walk, monkeypatch):
    monkeypatch.setattr("gdqn.dqn.length.AUTO_STEP_CAP", 40_000)
    slowly = ["--set", "train_freq=64", "--set", "max_exploration_steps=null"]
    result = gdqn("train", *walk, *RUN, *slowly)
    assert (result["timesteps"], result["still_improving"]) == (40_000, True)


def test_minutes_are_a_budget_that_the_schedules_follow(gdqn, walk, monkeypatch):
    # A clock on which every look at it takes a fixed time.
    ticks = itertools.count(step=0.02)
    clock = type("Clock", (), {"monotonic": staticmethod(lambda: next(ticks))})
    for module in ("cli.train", "dqn.length", "dqn.progress", "dqn.training"):
        monkeypatch.setattr(f"gdqn.{module}.time", clock)
    result = gdqn("train", *walk, *RUN, "--minutes", 2)
    assert 100 < result["seconds"] <= 120 and result["success_rate"] > 0.95
    (state,) = Checkpoint(Path("run/checkpoint.pt")).behaviors.values()
    assert state["explored"] == 1

    more = gdqn("train", "--resume", "--minutes", 1)
    assert 45 < more["seconds"] <= 60
    assert more["timesteps"] > 1.3 * result["timesteps"]
    total = more["timesteps"] + 320
    assert gdqn("train", "--resume", "--timesteps", total)["timesteps"] == total


def test_exploration_does_not_fade_before_any_reward_is_found(gdqn, probe_binary):
    gdqn("train", *game_flags(probe_binary, "agent=walker", "pay=0"), "--timesteps", 4000, *RUN)
    (state,) = Checkpoint(Path("run/checkpoint.pt")).behaviors.values()
    assert state["explored"] == 0
