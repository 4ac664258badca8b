"""`gdqn record`: a model's play, and a person's with real key presses."""

import contextlib
import json
import subprocess
import sys
import time

import numpy as np
import pytest

from conftest import game_flags
from gdqn import paths
from gdqn.demos import read_demos
from gdqn.dqn.loading import load_model
from gdqn.dqn.metadata import Metadata
from gdqn.errors import GdqnError
from keyboard import Keyboard

HIGHWAY = paths.MODELS / "highway"
UP = 2
PATIENCE = 120
# A window that is quick to draw with no graphics card.
SMALL = ["--game-arg=--resolution", "--game-arg=160x90"]


def episodes_in(path):
    (episodes,) = read_demos(path).episodes().values()
    return episodes


@contextlib.contextmanager
def recording(folder, *arguments):
    """Gives the process, a keyboard, and a function that plays until gdqn has said a text."""
    log = folder / "notes.txt"
    command = [sys.executable, "-m", "gdqn", "record", "--json", *SMALL, *map(str, arguments)]

    def until(text, play=lambda: None):
        deadline = time.monotonic() + PATIENCE
        while True:
            is_running = process.poll() is None
            if text in log.read_text():
                return
            assert is_running and time.monotonic() < deadline, log.read_text()
            play()
            time.sleep(0.05)

    with (
        log.open("w") as notes,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=notes) as process,
        contextlib.closing(Keyboard()) as keyboard,
    ):
        try:
            until("Recording.")
            yield process, keyboard, until
        finally:
            process.kill()


def test_a_models_file_holds_the_episodes_that_eval_scores_and_can_be_added_to(gdqn):
    result = gdqn("record", "--model", HIGHWAY, "--episodes", 20, "--seed", 3)
    score = gdqn("eval", HIGHWAY, "--episodes", 20, "--seed", 3)
    assert {key: result[key] for key in ("mean_reward", "outcomes")}.items() <= score.items()
    model, episodes = load_model(HIGHWAY), episodes_in("play.demos")
    assert np.mean([x.rewards.sum() for x in episodes]) == pytest.approx(score["mean_reward"])
    for episode in episodes:
        assert (episode.choices[:, 0] == model.greedy(episode.observations)).all()
        assert episode.rewards[-1] == pytest.approx(1.09)  # The goal, a row, and a step.

    more = gdqn("record", "--model", HIGHWAY, "--episodes", 30, "--epsilon", 0.5)
    assert (more["episodes"], more["episodes_in_file"]) == (30, 50)
    demos = read_demos("play.demos")
    metadata = Metadata.model_validate(demos.metadata["shared_policy"])
    assert (metadata.game, metadata.level, demos.players) == (
        "CrossTheRoad",
        "highway",
        {"model": 50},
    )
    later = episodes_in("play.demos")[20:]
    assert any((x.choices[:, 0] != model.greedy(x.observations)).any() for x in later)


def test_masks_are_stored_history_is_not_and_another_game_is_refused(gdqn, playground_binary):
    nim = game_flags(playground_binary, "game=nim")
    settings = ["history=2", "total_timesteps=20", "n_parallel=1", "n_final_episodes=2"]
    gdqn("train", *nim, "--run-dir", "run", *(f"--set={x}" for x in settings))
    gdqn("record", *nim, "--model", "run", "--episodes", 20, "--epsilon", 1, "--set=n_parallel=1")
    for episode in episodes_in("play.demos"):
        stones = episode.observations.argmax(axis=1)
        assert episode.observations.shape[1] == 12
        assert (episode.masks == (stones[:, None] >= [1, 2, 3])).all()
        assert (episode.choices[:, 0] < stones).all()
        assert episode.rewards[-1] == (1 if episode.info["is_success"] else -1)
    with pytest.raises(GdqnError, match=r"recorded with \(observations stones\[12\].*obs\[34\]"):
        gdqn("record", "--model", HIGHWAY, "--episodes", 1)
    assert read_demos("play.demos").players == {"model": 20}


def test_a_person_crosses_the_road_and_a_kill_loses_no_episode(tmp_path, display, game_binary):
    (tmp_path / "lawn.tres").write_text("rows = grass grass")
    with recording(tmp_path, "--level", "lawn.tres") as (process, keyboard, until):
        until("Episode 1:", lambda: keyboard.tap("w"))
        process.kill()
    (episode,) = episodes_in(tmp_path / "play.demos")
    assert episode.choices.tolist() == [[UP]] * 3 and episode.info["outcome"] == "goal"
    assert episode.rewards == pytest.approx([0.09, 0.09, 1.09])
    assert read_demos(tmp_path / "play.demos").players == {"person": 1}


def test_a_person_runs_and_jumps_with_the_games_own_keys(tmp_path, display, own_cache):
    scene = ["--project", paths.GODOT_PROJECT, "--scene", "examples/platformer/platformer.tscn"]
    with recording(tmp_path, *scene, "--episodes", 2) as (process, keyboard, until):
        keyboard.press("Right")
        until("Episode 1:")
        until("Episode 2:", lambda: keyboard.tap("space"))
        assert json.loads(process.stdout.read())["episodes"] == 2 and process.wait() == 0
    running, jumping = episodes_in(tmp_path / "play.demos")
    # The branches are jump, then move. Nobody jumps the first gap in the first episode.
    assert running.info["outcome"] == "hurt" and (running.choices[-5:] == [0, 2]).all()
    assert running.rewards[-1] == pytest.approx(-0.5, abs=0.05)
    assert jumping.choices[:, 0].any()


def test_connect_four_waits_for_a_legal_move(tmp_path, display, own_cache):
    scene = ["--project", paths.GODOT_PROJECT, "--scene", "examples/connect_four/connect_four.tscn"]

    def drop_and_move_on():
        keyboard.tap("space")
        taps.append(None)
        if len(taps) % 12 == 0:  # The column has been full for a while.
            keyboard.tap("Right" if len(taps) <= 36 else "Left")

    with recording(tmp_path, *scene, "--episodes", 1, "--seed", 1) as (_, keyboard, until):
        taps = []
        until("Episode 1:", drop_and_move_on)
    (episode,) = episodes_in(tmp_path / "play.demos")
    assert episode.choices[0, 0] >= 3
    assert np.take_along_axis(episode.masks, episode.choices, axis=1).all()
    assert episode.rewards[-1] == {"won": 1, "draw": 0, "lost": -1}[episode.info["outcome"]]


def test_a_godot_rl_agents_game_tells_what_the_person_does(gdqn, display, probe_binary):
    game = game_flags(probe_binary, "headless", "agent=teacher")
    result = gdqn("record", *game, "--agent", 2, "--episodes", 5)
    assert (result["player"], result["episodes"], result["success_rate"]) == ("person", 5, 1)
    for episode in episodes_in("play.demos"):
        cells, flags = episode.observations.T
        assert (episode.choices[:, 0] == 1 + np.sign(flags - cells)).all()
    with pytest.raises(GdqnError, match="needs a set_action"):
        gdqn("record", *game_flags(probe_binary, "headless", "agent=walker"))
    with pytest.raises(GdqnError, match="Add GdqnInputAction nodes"):
        gdqn("record", *game_flags(probe_binary, "headless", "agent=walker", "link=gdqn"))
