"""`gdqn train --resume` on runs that are finished, damaged or edited."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gdqn.cli.app import app
from gdqn.confidence import rate_interval
from gdqn.dqn import judge, training
from gdqn.dqn.loading import load_model
from gdqn.errors import GdqnError

RUN = Path("run")
RESUME = ("train", "--resume", "--run-dir", RUN)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished") / "run"
    arguments = ["train", "smoke", "--timesteps", "1000", "--run-dir", str(folder)]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def _own_copy(gdqn, finished):
    shutil.copytree(finished, RUN)


def contents():
    return {path: path.read_bytes() for path in RUN.rglob("*") if path.is_file()}


def overwritten_in_the_middle(content):
    middle = len(content) // 2
    return content[:middle] + b"\1" * 400 + content[middle + 400 :]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("run.json", lambda x: x[:50], "run.json is missing or damaged"),
        ("run.json", lambda x: x.replace(b'"format": 2', b'"format": 3'), "newer gdqn"),
        ("config.yaml", lambda x: b"", "config.yaml has lost its key"),
        ("config.yaml", lambda x: x.replace(b"gamma", b"gama"), "config.yaml: unknown key"),
        ("config.yaml", lambda x: x.replace(b"net_arch: [", b"net_arch: [8, "), "net_arch = "),
        ("config.yaml", lambda x: x.replace(b"level: highway", b"level: tiny"), "level = highway"),
        ("checkpoint.pt", None, "no checkpoint.pt to carry on from"),
        ("checkpoint.pt", lambda x: x[:5000], "checkpoint.pt is damaged"),
        ("checkpoint.pt", overwritten_in_the_middle, "checkpoint.pt is damaged"),
        ("best_model.zip", lambda x: x[:5000], "Delete it and resume"),
    ],
)
def test_a_damaged_run_is_refused_and_left_as_it_is(gdqn, name, change, message):
    path = RUN / name
    if change:
        path.write_bytes(change(path.read_bytes()))
    else:
        path.unlink()
    before = contents()
    with pytest.raises(GdqnError, match=message):
        gdqn(*RESUME, "--timesteps", 2000)
    assert contents() == before


def test_a_deleted_best_model_is_saved_anew(gdqn):
    (RUN / "best_model.zip").unlink()
    gdqn(*RESUME)
    assert load_model(RUN).timesteps == 1008


def test_a_finished_run_is_only_scored_and_its_total_cannot_shrink(gdqn):
    assert gdqn(*RESUME)["timesteps"] == 1008
    assert "only scored again" in gdqn.notes
    with pytest.raises(GdqnError, match="already has 1,008 steps, and --timesteps is the new"):
        gdqn(*RESUME, "--timesteps", 500)


def test_the_final_score_comes_with_its_intervals():
    result = json.loads((RUN / "run.json").read_text())["result"]
    successes = result["outcomes"].get("goal", 0)
    assert result["success_interval"] == pytest.approx(rate_interval(successes, 16))
    assert result["reward_interval"][0] <= result["mean_reward"] <= result["reward_interval"][1]


def test_another_game_is_refused_naming_both(gdqn, probe_binary):
    with pytest.raises(GdqnError, match=r"trained on \(.*obs\[34\].*the game has \(.*obs\[2\]"):
        gdqn(*RESUME, "--env-path", probe_binary)


def test_a_save_that_fails_after_ctrl_c_is_reported(gdqn, monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    def fail(*_arguments):
        raise GdqnError("No space left")

    monkeypatch.setattr(judge, "Evaluation", interrupt)
    monkeypatch.setattr(training, "save_checkpoint", fail)
    with pytest.raises(GdqnError, match="No space left"):
        gdqn(*RESUME, "--timesteps", 1100)
