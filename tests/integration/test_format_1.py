"""What the first release stored, and a game with its addon. That release made the fixtures."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from gymnasium import spaces

from conftest import export_test_game, game_flags
from gdqn import load_model
from gdqn.dqn.replay import Replay
from gdqn.engine.export import parts
from gdqn.engine.steps import run
from support import saved_state

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format_1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
RUNS = ["bundled_run", "outside_run"]


@pytest.fixture(scope="module")
def old_game(godot, tmp_path_factory):
    with zipfile.ZipFile(FIXTURES / "addon.zip") as archive:
        addon = {name: archive.read(name) for name in archive.namelist()}
    return export_test_game(godot, "probe", tmp_path_factory.mktemp("old"), addon)


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize(
    ("file", "kind"), [("best_model.zip", "best"), ("checkpoint.pt", "latest")]
)
def test_a_model_gives_the_same_values_and_actions(name, file, kind):
    model, expected = load_model(FIXTURES / name / file), EXPECTED[name]
    seen, actions = np.float32(expected["observations"]), model.metadata.layout.actions
    outputs = [actions.index(action) for action in expected["actions"]]
    np.testing.assert_allclose(model.q_values(seen)[:, outputs], expected[kind], atol=1e-5)
    assert model.greedy(seen).tolist() == [outputs[n] for n in np.argmax(expected[kind], axis=1)]


@pytest.mark.parametrize("name", RUNS)
def test_every_stored_transition_is_kept(name):
    old = torch.load(FIXTURES / name / "checkpoint.pt", weights_only=True)["replay"]
    arrays = {key: array.numpy() for key, array in old["arrays"].items()}
    layout = load_model(FIXTURES / name).metadata.layout
    replay = Replay(1000, spaces.Box(0, 1, (layout.width,)), layout.branch_sizes, 0.9)
    replay.restore(saved_state(FIXTURES / name / "checkpoint.pt")["replay"])

    batch = replay.get(replay.complete_rows())

    order = np.roll(np.arange(len(arrays["actions"])), -old["position"])
    for key in ("observations", "returns", "discounts"):
        np.testing.assert_array_equal(getattr(batch, key), arrays[key][order])
    taken = [EXPECTED[name]["actions"][action] for action in arrays["actions"][order]]
    assert [layout.action(choices) for choices in batch.choices] == taken
    goes_on = batch.discounts > 0
    landed = arrays["next_observations"][arrays["landings"][order]]
    np.testing.assert_array_equal(batch.next_observations[goes_on], landed[goes_on])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes(gdqn, old_game, name):
    shutil.copytree(FIXTURES / name, "run")
    before = saved_state("run/checkpoint.pt")
    game = ["--env-path", old_game] if name == "outside_run" else []
    same = gdqn("train", "--resume", "--run-dir", "run", *game)
    assert same["mean_reward"] == pytest.approx(EXPECTED[name]["mean_reward"], rel=0.1)
    assert "changed" not in gdqn.notes

    longer = gdqn("train", "--resume", "--run-dir", "run", "--timesteps", before["timesteps"] + 400)
    assert longer["timesteps"] == before["timesteps"] + 400
    assert longer["mean_reward"] >= same["mean_reward"] - 0.5
    after = saved_state("run/checkpoint.pt")["learner"]
    assert after["optimizer"]["step"] == after["updates"] > before["learner"]["updates"]


def test_an_old_model_gets_the_arguments_of_its_run(gdqn, probe_binary):
    score = gdqn("eval", FIXTURES / "outside_run", "--env-path", probe_binary)
    assert score["mean_reward"] == pytest.approx(EXPECTED["outside_run"]["mean_reward"], rel=0.1)


def test_a_game_with_the_old_addon_still_trains(gdqn, old_game):
    game = game_flags(old_game, "link=gdqn", "agent=walker", "agents=8")
    assert (
        gdqn("train", *game, "--timesteps", 16_000, "--set", "n_parallel=2")["success_rate"] > 0.99
    )


def test_a_policy_file_gives_the_same_values(godot, game_binary, tmp_path):
    expected = EXPECTED["outside_run"]
    (tmp_path / "in.json").write_text(json.dumps(expected["observations"]))
    script = ["--script", Path(__file__).with_name("q_values.gd")]
    files = [FIXTURES / "policy.json", tmp_path / "in.json", tmp_path / "out.json"]
    run([godot.path, "--headless", "--main-pack", parts(game_binary)[0], *script, "--", *files])
    found = json.loads((tmp_path / "out.json").read_text())["q_values"]
    np.testing.assert_allclose(found, expected["best"], atol=1e-4)


def test_a_policy_file_still_plays(probe_binary):
    arguments = ["--kind=button", f"--policy={FIXTURES / 'policy.json'}"]
    log = run(
        [probe_binary, "--headless", "--fixed-fps", "60", "--quit-after", "2000", *arguments], 60
    )
    earned = [float(total) for total in re.findall(r"@@earned (.*)", log)]
    assert np.mean(earned) == pytest.approx(EXPECTED["outside_run"]["mean_reward"], rel=0.1)


def test_a_q_table_opens(gdqn):
    assert gdqn("inspect", FIXTURES / "table.json")["q_values"] == EXPECTED["table"]
