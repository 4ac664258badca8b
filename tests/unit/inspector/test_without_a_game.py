import base64
import json
import pickle
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from stable_baselines3 import DQN
from typer.testing import CliRunner

from gdqn.cli.app import app
from gdqn.errors import GdqnError
from gdqn.tabular.table import QTable, save_table
from handmade import random_model
from support import layout_of, save_model

SEEN = np.random.default_rng(0).normal(size=(20_000, 4)).astype(np.float32)


@pytest.fixture
def stranger(gdqn):
    """A zip that gdqn did not train, in the folder where commands run."""
    options = {"net_arch": [9, 7], "activation_fn": torch.nn.Tanh}
    model = DQN("MlpPolicy", "CartPole-v1", policy_kwargs=options, buffer_size=1, seed=0)
    model.save("stranger")
    np.save("seen.npy", SEEN)
    np.save("one.npy", SEEN[0])
    return model.q_net(torch.from_numpy(SEEN)).detach().numpy()


@pytest.fixture
def table(gdqn):
    q = np.array([[1.0, 2.0], [0.0, 0.0], [-3.0, -np.inf]])
    save_table(QTable(q, np.array([1, 0, 1], bool), ["[red]go", "\x1b[2J"], "toy"), Path("q.json"))


def printed(*arguments):
    return CliRunner().invoke(app, ["inspect", *arguments], catch_exceptions=False).stdout


def test_json_values_equal_q_net(gdqn, stranger):
    result = gdqn("inspect", "stranger", "--obs", "seen.npy")
    assert result["actions"] == ["action 0", "action 1"]
    np.testing.assert_array_equal(np.float32(result["observations"]), SEEN)
    np.testing.assert_allclose(result["q_values"], stranger, atol=1e-5, rtol=0)
    assert result["greedy"] == np.argmax(result["q_values"], axis=1).tolist()


def test_printed_values_equal_q_net(stranger):
    rows = re.findall(r"action \d +(\S+) +(\S+)", printed("stranger", "--obs", "one.npy"))
    q = stranger[0]
    np.testing.assert_allclose([float(value) for value, _ in rows], q, atol=1e-5, rtol=0)
    assert rows[q.argmax()][1] == "greedy"
    assert float(rows[q.argmin()][1]) == pytest.approx(-np.ptp(q), abs=1e-5)


def test_many_rows_are_summed_up_for_two_models(gdqn, stranger):
    DQN("MlpPolicy", "CartPole-v1", buffer_size=1, seed=1).save("other")
    arguments = ("stranger", "--compare", "other", "--obs", "seen.npy")
    theirs = DQN.load("other").predict(SEEN, deterministic=True)[0]
    assert gdqn("inspect", *arguments)["compared"]["greedy"] == theirs.tolist()
    text = printed(*arguments)
    assert f"alike in {(theirs == stranger.argmax(axis=1)).mean():.1%}" in text
    assert len(text.splitlines()) < 40


def test_pickled_code_in_a_zip_never_runs(gdqn, stranger):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (Path("ran"),)

    with zipfile.ZipFile("stranger.zip") as old, zipfile.ZipFile("rigged.zip", "w") as new:
        data = json.loads(old.read("data"))
        data["policy_class"][":serialized:"] = base64.b64encode(pickle.dumps(Toucher())).decode()
        new.writestr("data", json.dumps(data))
        new.writestr("policy.pth", old.read("policy.pth"))
    torch.save(Toucher(), "rigged.pt")
    assert len(gdqn("inspect", "rigged.zip", "--obs", "one.npy")["q_values"]) == 1
    with pytest.raises(GdqnError, match="not a gdqn checkpoint"):
        gdqn("inspect", "rigged.pt", "--obs", "one.npy")
    assert not Path("ran").exists()


def test_a_table_is_inspected_by_state(gdqn, table):
    assert gdqn("inspect", "q.json")["q_values"] == [[1, 2], [0, 0], [-3, None]]
    Path("states.csv").write_text("2\n0\n")
    assert gdqn("inspect", "q.json", "--obs", "states.csv")["greedy"] == [0, 1]


@pytest.mark.parametrize("more", [(), ("--compare", "q.json"), ("--obs", "states.csv")])
def test_names_cannot_steer_the_terminal(table, more):
    Path("states.csv").write_text("2\n")
    text = printed("q.json", *more)
    assert "[red]go" in text
    assert "?[2J" in text
    assert "\x1b" not in text


def test_a_camera_model_needs_its_game(gdqn, stranger):
    eye = {"eye_2d": {"size": [3, 36, 36], "space": "box"}}
    save_model(
        "eyes.zip", random_model(layout_of({"go": {"size": 2, "action_type": "discrete"}}, eye))
    )
    with pytest.raises(GdqnError, match="--obs reads no images"):
        gdqn("inspect", "eyes.zip", "--obs", "one.npy")


def test_a_tables_ties_are_printed_as_ties(table):
    Path("states.csv").write_text("1\n")
    assert re.findall("tie|greedy", printed("q.json", "--obs", "states.csv")) == ["tie", "tie"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stranger --compare q.json", "network with 4 inputs and 2 actions, .* table of 3 states"),
        ("stranger --obs nowhere.csv", "no file at nowhere.csv"),
        ("stranger --obs one.npy --steps 3", "starts no game"),
        ("stranger --episodes 3", "Add --html"),
        ("stranger --html a.html -i", "whole episodes"),
        ("stranger --html stranger.zip", r"End it in \.html"),
        ("q.json --level tiny", "runs in no game"),
    ],
)
def test_what_cannot_work_is_refused(gdqn, stranger, table, arguments, message):
    with pytest.raises(GdqnError, match=message):
        gdqn("inspect", *arguments.split())
