"""The addon in someone else's project: a stock-style game, exported with no filter."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from gymnasium import spaces
from stable_baselines3.dqn.policies import MlpPolicy

from gdqn import paths
from gdqn.bridge.spaces import observation_space
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.model import Model
from gdqn.engine import export
from gdqn.engine.steps import run
from gdqn.errors import GdqnError
from gdqn.export.addon import install_addon
from gdqn.export.policy_file import policy_file
from support import layout_of

SPACES = {
    "observation_space": {
        "speed": {"size": [2], "space": "box"},
        "gear": {"size": 3, "space": "discrete"},
    },
    "action_space": {
        "move": {"size": 1, "action_type": "continuous"},
        "jump": {"size": 2, "action_type": "discrete"},
    },
}
LAYOUT = layout_of(SPACES["action_space"], SPACES["observation_space"])


def make_model(metadata):
    torch.manual_seed(1)
    space = observation_space(LAYOUT)
    q_net = MlpPolicy(space, spaces.Discrete(6), lambda _: 0.0, net_arch=[9]).q_net
    for name, weights in q_net.named_parameters():
        torch.nn.init.normal_(weights, std=1.0 if "weight" in name else 0.01)
    return Model(Path("model.zip"), q_net, 0.9, 0, metadata)


MODEL = make_model(Metadata(layout=LAYOUT))


@pytest.fixture(scope="module")
def play(godot, tmp_path_factory):
    work = tmp_path_factory.mktemp("addon")
    project = shutil.copytree(Path(__file__).with_name("addon_project"), work / "my project")
    install_addon(project)
    good = policy_file(MODEL)
    files = {
        "policy.json": good,
        "repeat5.json": policy_file(make_model(Metadata(layout=LAYOUT, action_repeat=5))),
        "turns.json": policy_file(make_model(Metadata(layout=LAYOUT, action_repeat=0))),
        "plain.json": policy_file(make_model(None)),
        "flipped.json": good.replace(b'"weights": "', b'"weights": "AAAA'),
        "other.json": (paths.GODOT_PROJECT / "policies/highway.json").read_bytes(),
    }
    with pytest.MonkeyPatch.context() as patch:
        unfiltered = export.PRESET.replace('include_filter="*"', 'include_filter=""')
        assert unfiltered != export.PRESET
        patch.setattr(export, "PRESET", unfiltered)
        game = export.export_game(godot, work / "out/game", project, files)
    shutil.rmtree(project)

    def start(*arguments):
        command = [export.parts(game)[1], "--headless", "--fixed-fps", "60", "--quit-after", "60"]
        log = run([*command, "--", *arguments], 30, cwd=work)
        return json.loads(re.search(r"@@seen (.*)", log)[1]) | {"log": log}

    return start


def gaps(seen):
    return set(np.diff([frame for frame, _, _ in seen["decisions"]]))


@pytest.mark.parametrize("order", ["--first", "--last"])
@pytest.mark.parametrize("mode", ["TRAINING", "HUMAN", "ONNX_INFERENCE"])
def test_it_drives_stock_controllers_beside_a_sync_node_in_any_mode(play, mode, order):
    seen = play(f"--mode={mode}", order)

    counts = np.arange(len(seen["decisions"]))
    inputs = np.column_stack([np.eye(3)[counts % 3], np.sin(counts), np.cos(counts)])
    expected = [LAYOUT.actions[index] for index in MODEL.greedy(inputs.astype(np.float32))]
    assert len(set(map(str, expected))) > 1
    assert [action for _, action, _ in seen["decisions"]] == expected
    assert all(is_int for _, _, is_int in seen["decisions"])
    assert gaps(seen) == {3}, "with no action_repeat of its own, it takes the Sync node's"
    assert set(seen["returns"]) == {4}
    assert seen["agent"] == ["model", "ONNX_INFERENCE"]
    assert seen["person"] == ["human", 0]
    assert seen["sync"] == {"has_run": False, "action_repeat": 3}
    assert seen["time_scale"] == (1 if mode == "TRAINING" else 2)
    assert seen["bars"] == 2 + 3, "a bar for each choice of each branch"
    assert "ERROR" not in seen["log"]


@pytest.mark.parametrize(("name", "frames"), [("repeat5", 5), ("turns", 18)])
def test_it_keeps_the_trained_pace(play, name, frames):
    assert gaps(play(f"--policy=res://{name}.json")) == {frames}


def test_it_stands_aside_when_a_trainer_launches_the_game(play):
    seen = play("--port=1", "--env_seed=0")
    assert seen["sync"]["has_run"]
    assert seen["decisions"] == []


def test_a_shipped_game_may_have_a_port_of_its_own(play):
    seen = play("--port=7777")
    assert not seen["sync"]["has_run"]
    assert seen["decisions"] == play()["decisions"] != []


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("--policy=", "Pick its Policy File"),
        ("--policy=res://gone.json", "is missing"),
        ("--policy=res://flipped.json", "is damaged"),
        ("--policy=res://other.json", r'trained on .*"obs".* has .*"gear": "discrete 3"'),
        ("--policy=res://plain.json", "trained on one discrete action of size 6"),
        ("--nan", "Observation 4 is nan"),
    ],
)
def test_a_fault_shows_on_screen_and_once_in_the_log(play, argument, words):
    seen = play(argument)
    (message,) = seen["on_screen"]
    assert re.search(words, message)
    assert seen["log"].count(f"ERROR: {message}") == seen["log"].count("ERROR") == 1
    assert seen["decisions"] == []


@pytest.fixture
def project(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/project.godot").write_text("config_version=5\n")
    return tmp_path / "game"


def test_installing_twice_changes_nothing(gdqn, project):
    assert "policy_player.gd" in gdqn("install-addon", project)["written"]
    again = gdqn("install-addon", project / "project.godot")
    assert again["written"] == again["kept"] == again["removed"] == []


def test_an_update_loses_no_edit(project, tmp_path):
    source, target = tmp_path / "source", project / "addons/gdqn"
    source.mkdir()

    def write(folder, **files):
        for name, text in files.items():
            (folder / f"{name}.gd").write_bytes(text.encode())

    write(source, plain="1\n", crlf="1\n", edited="1", both="1", retired="1", retired_edited="1")
    install_addon(project, source)
    write(target, crlf="1\r\n", edited="mine", both="mine", retired_edited="mine", own="mine")
    write(source, plain="2", crlf="2", both="2")
    for path in source.glob("retired*"):
        path.unlink()

    done = install_addon(project, source)

    assert {path.name: path.read_text() for path in target.glob("*.gd*")} == {
        **dict.fromkeys(["plain.gd", "crlf.gd", "both.gd.new"], "2"),
        **dict.fromkeys(["edited.gd", "both.gd", "retired_edited.gd", "own.gd"], "mine"),
    }
    assert (done.kept, done.to_merge) == (["both.gd", "edited.gd"], ["both.gd.new"])
    (target / ".installed.json").write_text("broken")
    assert install_addon(project, source).kept == ["both.gd", "edited.gd"]


def test_a_folder_that_is_no_project_is_refused(gdqn, tmp_path):
    with pytest.raises(GdqnError, match=r"has no project\.godot"):
        gdqn("install-addon", tmp_path)
    assert not (tmp_path / "addons").exists()


def test_an_update_keeps_the_users_template_and_import_settings(tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    install_addon(tmp_path)
    theirs = ["script_templates/GdqnAIController/agent.gd", "addons/gdqn/icons/sensor.svg.import"]
    for name in theirs:
        assert (tmp_path / name).is_file()
        (tmp_path / name).write_text("theirs")
    done = install_addon(tmp_path)
    assert done.written == done.kept == done.to_merge == []
    assert [(tmp_path / name).read_text() for name in theirs] == ["theirs", "theirs"]
