"""`gdqn play`, and the game in a window."""

import dataclasses
import json
import os
import shutil
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from gdqn import paths
from gdqn.dqn.loading import load_model
from gdqn.engine.export import parts
from gdqn.engine.steps import run
from gdqn.errors import GdqnError
from gdqn.export.editor import open_editor
from gdqn.export.play_request import Request
from support import save_model

# One drawn frame then covers most of a step, which spares a software renderer.
FEW_FRAMES = ["--fixed-fps", "4", "--disable-vsync", "--resolution", "160x90"]


def with_metadata(path, **changes):
    return save_model(path, load_model(paths.MODELS / "highway"), **changes)


@pytest.mark.parametrize(
    "arguments", [("--episodes", 2000), ("--episodes", 150, "--level", "rush_hour", "--seed", 7)]
)
def test_headless_play_has_the_episodes_of_eval(gdqn, arguments):
    played, evaluated = gdqn("play", "--headless", *arguments), gdqn("eval", *arguments)
    assert played.keys() == evaluated.keys() - {"game_errors"}
    assert played["episodes"] == arguments[1]
    # A near tie between two Q-values may fall the other way in an episode or two.
    assert played["success_rate"] == pytest.approx(evaluated["success_rate"], abs=0.005)
    assert played["mean_length"] == pytest.approx(evaluated["mean_length"], rel=0.002)
    assert played["mean_reward"] == pytest.approx(evaluated["mean_reward"], abs=0.005)


def test_a_model_plays_its_own_level_with_its_own_rewards(gdqn, tmp_path):
    rewards = {"goal": 50.0, "crash": 50.0, "timeout": 50.0, "step": 0.0, "progress": 0.0}
    model = with_metadata(tmp_path / "m.zip", level="classic", rewards=rewards)
    played = gdqn("play", model, "--headless", "--episodes", 9)
    assert played["mean_reward"] == 50
    assert played["mean_length"] == gdqn("eval", model, "--episodes", 9)["mean_length"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--headless", "--editor"], "do not go together"),
        (["--record", "clip.mp4"], "A clip is a GIF"),
        (["--headless", "--level", "hihgway"], "Did you mean 'highway'"),
        (["--headless", "--level", "gone.tres"], "does not exist"),
        (["--headless", "other.zip"], "another game.*--project or --env-path"),
    ],
)
def test_bad_requests_are_refused(gdqn, tmp_path, arguments, words):
    with_metadata(tmp_path / "other.zip", game=None, level=None)
    before = set(psutil.Process().children())
    with pytest.raises(GdqnError, match=words):
        gdqn("play", *arguments)
    assert set(psutil.Process().children()) <= before


def test_a_model_from_another_sensor_is_refused(gdqn, tmp_path):
    layout = load_model(paths.MODELS / "highway").metadata.layout
    renamed = dataclasses.replace(layout, given_names=("height", *layout.given_names[1:]))
    with pytest.raises(GdqnError, match=f"'height' as observation 0.*'{layout.given_names[0]}'"):
        gdqn("play", with_metadata(tmp_path / "m.zip", layout=renamed), "--headless")


def test_the_exported_game_plays_by_itself_from_an_empty_folder(game_binary, display, tmp_path):
    _, executable = (shutil.copy(part, tmp_path) for part in parts(game_binary))
    # The request names no level and no policy: it only asks to be told of the first episode.
    asked = {"quotas": [1], "seed": 0, "result": (tmp_path / "result.json").as_posix()}
    (tmp_path / "asked.json").write_text(json.dumps(asked))
    log = run([executable, *FEW_FRAMES], 60, {**os.environ, "GDQN_PLAY": "asked.json"}, tmp_path)
    assert "ERROR" not in log
    (ending,) = json.loads((tmp_path / "result.json").read_text())["endings"]
    assert ending["outcome"] == "goal"


def test_a_clip_shows_the_game_moving(gdqn, display):
    result = gdqn("play", "--record", "new folder/clip.gif", "--seconds", 0.3, "--seed", 1)
    with Image.open(result["path"]) as clip:
        assert (clip.size, clip.n_frames) == ((800, 450), 6)
        first = np.asarray(clip.convert("RGB"), int)
        clip.seek(5)
        last = np.asarray(clip.convert("RGB"), int)
    assert (first != last).any(axis=2).mean() > 0.01
    is_grass = last[..., 1] > last[..., [0, 2]].max(axis=2) + 30
    assert 0.1 < is_grass.mean() < 0.8


def test_watching_changes_nothing_in_training(gdqn, display):
    def weights(*more):
        trained = gdqn("train", paths.CONFIGS / "smoke.yaml", "--seed", 1, *more)
        return [x.tolist() for x in load_model(trained["run_dir"]).q_net.parameters()]

    assert weights("--run-dir", "seen", "--viz") == weights("--run-dir", "unseen")


def test_the_editor_gets_the_agent_without_a_write_to_the_project(tmp_path, monkeypatch):
    monkeypatch.setenv("GDQN_CACHE", str(tmp_path / "cache"))
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\ncp "$GDQN_PLAY" ../got.json\n')
    editor.chmod(0o755)
    (tmp_path / "project").mkdir()
    open_editor(editor, tmp_path / "project", Request("tiny", b"weights"))
    got = json.loads((tmp_path / "got.json").read_text())
    assert (got["level"], Path(got["policy"]).read_bytes()) == ("tiny", b"weights")
    assert not list((tmp_path / "project").iterdir())


def test_every_script_has_its_uid_file():
    """Else opening the project in the editor would leave new files in a checkout."""
    # Godot does not import a script template.
    scripts = [x for x in paths.GODOT_PROJECT.rglob("*.gd") if "script_templates" not in x.parts]
    assert scripts
    lacking = [path.name for path in scripts if not path.with_suffix(".gd.uid").is_file()]
    assert not lacking, "Run `godot --headless --import` in godot_project, and commit the result."


def test_no_script_gives_the_editor_a_warning(godot, game_binary, tmp_path):
    names = [
        x.relative_to(paths.GODOT_PROJECT).as_posix() for x in paths.GODOT_PROJECT.rglob("*.gd")
    ]
    not_exported = ("examples/", "addons/gdqn/editor/", "addons/gdqn/script_templates/")
    names = [name for name in names if not name.startswith(not_exported)]
    loads = "".join(f'\tload("res://{name}")\n' for name in names)
    script = tmp_path / "load.gd"
    script.write_text(
        f'extends SceneTree\nfunc _init() -> void:\n{loads}\tprint("done")\n\tquit()\n'
    )
    # Godot reports a script's warnings only while a debugger is attached.
    command = [godot.path, "--headless", "--debug", "--main-pack", parts(game_binary)[0]]
    log = run([*command, "--script", script], 30)
    assert "done" in log
    assert "WARNING" not in log
    assert "ERROR" not in log
