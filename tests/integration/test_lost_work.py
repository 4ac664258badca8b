"""Whatever happens to a run, its network can be used, and no file of the user's is lost."""

import json
import shutil
from pathlib import Path

import pytest

from gdqn import GdqnError, load_model, paths
from gdqn.cli.training_bar import TrainingBar
from support import save_model


def test_ctrl_c_before_the_first_evaluation_leaves_a_whole_run(gdqn, monkeypatch):
    def interrupt(_bar, status):
        raise KeyboardInterrupt

    monkeypatch.setattr(TrainingBar, "show_status", interrupt)
    with pytest.raises(AssertionError):  # The exit code is not 0.
        gdqn("train", "smoke", "--run-dir", "run")
    assert load_model("run").timesteps > 0
    assert json.loads(Path("run/run.json").read_text())["evaluations"] == []
    assert Path("run/learning_curve.png").read_bytes().startswith(b"\x89PNG")
    assert gdqn("eval", "--episodes", 4)["episodes"] == 4
    assert "run/best_model.zip" in gdqn.notes


def test_every_command_takes_a_checkpoint_even_by_itself(gdqn):
    gdqn("train", "smoke", "--level", "tiny", "--set", "eval_freq=9999", "--run-dir", "run")
    shutil.copy("run/checkpoint.pt", "alone.pt")
    for command in (["eval"], ["play", "--headless"]):
        assert gdqn(*command, "alone.pt", "--episodes", 8) == gdqn(*command, "run", "--episodes", 8)
    for name, model in {"a.json": "alone.pt", "b.json": "run"}.items():
        gdqn("export-model", model, "--out", name)
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()


def test_a_run_whose_folder_is_deleted_is_saved_again(gdqn, monkeypatch):
    monkeypatch.setattr(TrainingBar, "show_evaluation", lambda *_: shutil.rmtree("run"))
    gdqn("train", "smoke", "--run-dir", "run")
    assert load_model("run").timesteps > 0
    assert gdqn("train", "--resume")["timesteps"] == 4000


def test_only_an_earlier_onnx_export_is_replaced(gdqn):
    for _ in range(2):
        gdqn("export-model", "--out", "agent.onnx")
    Path("other.onnx").write_bytes(b"\x08\x07\x12\x07pytorch")
    with pytest.raises(GdqnError, match="is not a gdqn export"):
        gdqn("export-model", "--out", "other.onnx")
    assert Path("other.onnx").read_bytes() == b"\x08\x07\x12\x07pytorch"


@pytest.mark.parametrize(
    "command",
    [
        "export-model --out file/p.json",
        "export-game --out file/game",
        "inspect --html file/page.html",
        "truth --plot file/truth.png",
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_the_work(gdqn, monkeypatch, command):
    for work in ("gdqn.bridge.fleet.Fleet._launch", "gdqn.engine.export.build"):
        monkeypatch.setattr(work, lambda *_, **__: pytest.fail("The work began."))
    monkeypatch.setattr("gdqn.export.policy_file.policy_file", pytest.fail)
    Path("file").touch()
    with pytest.raises(GdqnError, match=r"Cannot write.*is a file"):
        gdqn(*command.split())


def test_a_strangers_model_cannot_make_godot_run_a_script(gdqn):
    save_model("m.zip", load_model(paths.MODELS / "highway"), game_args=["--script", "evil.gd"])
    with pytest.raises(GdqnError, match="could make Godot run a file"):
        gdqn("eval", "m.zip")
