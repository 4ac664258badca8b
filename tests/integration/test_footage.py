"""The pictures and sketches on the inspector's page, and `gdqn play` in a user's game."""

import base64
import io
import shutil
import time
from pathlib import Path

import gymnasium
import numpy as np
import psutil
import pytest
import torch
from PIL import Image
from stable_baselines3 import DQN

from gdqn import paths
from gdqn.bridge.declaration import SHARED
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.dqn.evaluation import Evaluation
from gdqn.dqn.loading import load_model
from gdqn.engine import export_game
from gdqn.errors import GdqnError
from gdqn.export.addon import addon_files
from gdqn.inspector import footage as footages
from gdqn.inspector.episodes import record
from gdqn.inspector.footage import shoot
from gdqn.inspector.subject import Subject

pytest_plugins = ["browsing"]

GAMES = Path(__file__).parents[1] / "games"
FILMED = GAMES / "filmed"
CONNECT_FOUR = "res://examples/connect_four/connect_four.tscn"
# Of the view's width. One physics frame moves the square four times as far.
ACCURACY = 0.005


def untrained(path, inputs, actions):
    env = gymnasium.Env()
    env.observation_space = gymnasium.spaces.Box(-1, 1, (inputs,))
    env.action_space = gymnasium.spaces.Discrete(actions)
    DQN("MlpPolicy", env, buffer_size=1, seed=0).save(path)
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return untrained(tmp_path_factory.mktemp("model") / "model.zip", 1, 2)


@pytest.fixture(scope="module")
def binary(godot, tmp_path_factory):
    files = {f"addons/gdqn/{name}": content for name, content in addon_files().items()}
    files["json_link.gd"] = (GAMES / "probe" / "json_link.gd").read_bytes()
    return export_game(godot, tmp_path_factory.mktemp("a game é") / "filmed", FILMED, files)


def play_and_shoot(model, count, *arguments, **game):
    game_args = [f"--{argument}" for argument in arguments]
    with Fleet(GameOptions(**{"n_parallel": 1, "game_args": game_args} | game)) as fleet:
        fleet.connect()
        layout = fleet.layouts[SHARED]
        subject = Subject.of_model(load_model(model)).named_by(layout)
        actors = {SHARED: subject.model.greedy_actor(layout.branch_sizes)}
        episodes = record(Evaluation(fleet, actors, count, 0), SHARED, subject)
        return episodes, shoot(fleet, actors, SHARED, [subject], episodes)


def square_in(image):
    """Where the one red square is, as a fraction of the width."""
    red, green, _ = np.asarray(image.convert("RGB"), float).transpose(2, 0, 1)
    columns = np.flatnonzero((red - green > 100).any(axis=0))
    assert 0.04 < (np.ptp(columns) + 1) / image.width < 0.06
    return (columns.mean() + 0.5) / image.width


def place_in(picture):
    return square_in(Image.open(io.BytesIO(picture.webp)))


def assert_pictures_show_their_steps(footage, episodes):
    assert {episode.is_success for episode in footage.takes} == {True, False}
    failures = [episode for episode in episodes if not episode.is_success]
    assert all(map(footage.has_pictures, failures))
    for episode, take in footage.takes.items():
        assert episode in episodes
        assert sorted(take.pictures) == list(range(len(episode.q)))
        for step, picture in take.pictures.items():
            observed = episode.observations[step, 0]
            assert place_in(picture) == pytest.approx(observed, abs=ACCURACY)
            assert picture.mark[0] == pytest.approx(observed, abs=ACCURACY)


def floats(text, width):
    return np.frombuffer(base64.b64decode(text), "<f4").reshape(-1, width)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [(["lanes=2"], {"copies": 2, "n_parallel": 2}), (["lanes=3", "space=3d"], {})],
)
def test_a_picture_shows_its_own_agent_at_its_own_step(
    model, display, own_cache, arguments, options
):
    episodes, footage = play_and_shoot(model, 10, *arguments, project=FILMED, **options)
    assert (footage.note, footage.extra) == ("", [])
    assert len({episode.agent for episode in footage.takes}) >= 3
    assert_pictures_show_their_steps(footage, episodes)


def test_an_exported_stock_game_is_filmed_and_left_as_it_was(model, binary, display):
    files = {path: path.read_bytes() for path in binary.parent.iterdir()}
    episodes, footage = play_and_shoot(model, 8, "link=stock", "lanes=3", env_path=binary)
    assert (footage.note, footage.extra) == ("", [])
    assert_pictures_show_their_steps(footage, episodes)
    assert files == {path: path.read_bytes() for path in binary.parent.iterdir()}


@pytest.mark.parametrize("dice", ["early", "own"])
def test_a_game_that_does_not_repeat_gets_new_episodes(model, binary, display, dice):
    arguments = ["link=stock", "lanes=2", f"dice={dice}"]
    episodes, footage = play_and_shoot(model, 6, *arguments, env_path=binary)
    assert "count in no score" in footage.note
    assert footage.extra and not any(map(footage.has_pictures, episodes))
    for episode in footage.extra:
        shown = [place_in(picture) for picture in footage.takes[episode].pictures.values()]
        np.testing.assert_allclose(shown, episode.observations[:, 0], atol=ACCURACY)


def test_the_page_keeps_pictures_in_step_and_they_change_no_score(
    gdqn, model, binary, display, monkeypatch, visit
):
    game = [model, "--env-path", binary, "--episodes", 4, "--set", "n_parallel=1"]
    filmed = gdqn("inspect", *game, "--html", "filmed.html")
    page = visit("filmed.html")
    page.keyboard.press("Home")
    shown = []
    for step in range(6):
        page.wait_for_selector(f'#footage[data-shows="0 {step}"]')
        webp = base64.b64decode(page.get_attribute("#picture", "src").partition(",")[2])
        shown.append(square_in(Image.open(io.BytesIO(webp))))
        page.keyboard.press("ArrowRight")
    episodes = np.reshape(filmed["observations"], (4, 6))
    assert np.abs(episodes - shown).max(axis=1).min() < ACCURACY
    last_decision = page.get_attribute("#picture", "src")
    page.click("#show-ending")
    assert page.get_attribute("#picture", "src") != last_decision

    monkeypatch.delenv("DISPLAY")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    assert gdqn("inspect", *game, "--html", "plain.html") == filmed
    assert "xvfb-run" in visit("plain.html").inner_text("#footage-note")


def test_a_game_that_cannot_be_filmed_still_gets_its_page(model, binary, display, tmp_path):
    wrapper = tmp_path / "start.sh"
    wrapper.write_text(f'#!/bin/sh\nexec "{binary}" "$@"\n')
    wrapper.chmod(0o755)
    episodes, footage = play_and_shoot(model, 2, env_path=wrapper)
    assert len(episodes) == 2 and not footage.is_shown
    assert "is not a binary that Godot exported" in footage.note


def test_the_value_map_holds_the_q_values_of_the_steps_played(monkeypatch):
    """Over several episodes an agent and two processes, and thinned out to fit a small page."""
    monkeypatch.setattr(footages, "MAX_BYTES", 150_000)
    highway = paths.MODELS / "highway"
    episodes, footage = play_and_shoot(highway, 12, level="rush_hour", n_envs=4, n_parallel=2)
    assert set(footage.takes) == set(episodes) and not footage.is_filmed and not footage.note
    assert 100_000 < sum(map(len, footage.packed.values())) <= 150_000
    for episode, take in footage.takes.items():
        sketches = [take.sketches[step] for step in range(len(episode.q))]
        here = [sketch["values"][0]["states"][sketch["current"]] for sketch in sketches]
        np.testing.assert_allclose(here, episode.q.max(axis=1), atol=0.006)
        greedy = [sketch["values"][0]["greedy"][sketch["current"]] for sketch in sketches]
        assert greedy == episode.q.argmax(axis=1).tolist()


def test_connect_four_has_a_value_above_each_column(own_cache, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    model = untrained(tmp_path / "model.zip", 84, 7)
    episodes, footage = play_and_shoot(model, 6, project=paths.GODOT_PROJECT, scene=CONNECT_FOUR)
    q_net = DQN.load(model, buffer_size=1).q_net
    for episode in episodes:
        q = q_net(torch.tensor(episode.observations)).detach().numpy()
        for step, sketch in footage.takes[episode].sketches.items():
            assert [area[0] for area in sketch["actions"]] == list(range(7))
            shown = np.array([entry["q"] for entry in sketch["values"][0]["actions"]], float)
            expected = np.where(episode.masks[step], q[step], np.nan)
            np.testing.assert_allclose(shown, expected, atol=1e-5)
            discs = floats(sketch["shapes"], 10)[1:43]
            assert (discs[:, 1] > 0.5).sum() == episode.observations[step].sum()


def test_an_error_in_a_sketch_is_told_with_its_line(gdqn, model, own_cache, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    project = shutil.copytree(FILMED, tmp_path / "game")
    with (project / "drifter.gd").open("a") as script:
        script.write("\n\nfunc draw_sketch(sketch, _action):\n\tsketch.triangle()\n")
    arguments = ["--episodes", 1, "--set", "n_parallel=1", "--html", "page.html"]
    gdqn("inspect", model, "--project", project, *arguments)
    assert "triangle" in gdqn.notes and "res://drifter.gd:" in gdqn.notes


def test_play_runs_at_the_games_own_speed_until_it_is_closed(gdqn, model, binary, display):
    started = time.monotonic()
    played = gdqn("play", model, "--env-path", binary, "--game-arg=--quit-at=120")
    # 120 frames are two seconds, and hold seven episodes at most. No machine makes that less.
    assert time.monotonic() - started > 2
    assert 1 <= played["episodes"] <= 7 and played["mean_length"] == 6
    assert not [child for child in psutil.Process().children() if "filmed" in child.name()]


def test_a_clip_follows_the_agent_at_20_frames_a_second(gdqn, model, own_cache, display):
    arguments = ["--project", FILMED, "--game-arg=--lanes=2", "--seconds", 0.5]
    clip = Image.open(gdqn("play", model, *arguments, "--record", "clip.gif")["path"])
    places = []
    for frame in range(clip.n_frames):
        clip.seek(frame)
        places.append(400 * square_in(clip))
    assert (clip.size, len(places), clip.info["duration"]) == ((800, 200), 10, 50)
    # Three frames of 8 pixels, and one hop.
    assert np.median(np.diff(places) % 340).round() in (44, 64)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--project", FILMED, "--headless"], "gdqn eval"),
        (["--project", FILMED, "--editor"], "Leave it out"),
        (["--game-arg=--x"], "Add --project or --env-path"),
    ],
)
def test_play_refuses_options_of_the_other_kind_of_game(gdqn, arguments, words):
    with pytest.raises(GdqnError, match=words):
        gdqn("play", *arguments)
