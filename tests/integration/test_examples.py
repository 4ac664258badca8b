import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv
from stable_baselines3 import DQN

from gdqn import paths
from gdqn.dqn.loading import load_model

EXAMPLES = Path(__file__).parents[2] / "python" / "examples"


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    return runpy.run_path(str(EXAMPLES / name), run_name="__main__")


def test_the_inspect_example_reads_what_the_train_example_saved(gdqn, monkeypatch, capsys):
    trained = run_example(monkeypatch, "train_dqn.py", "600")
    shown = run_example(monkeypatch, "inspect_q_values.py")
    expected = trained["model"].q_net(shown["obs_tensor"]).detach()
    np.testing.assert_array_equal(shown["q_values"], expected)
    assert f"{expected[0, 2]:.5f}" in capsys.readouterr().out
    inspected = gdqn("inspect", paths.DEFAULT_RUN)
    np.testing.assert_allclose(inspected["q_values"], expected, atol=1e-5, rtol=0)


def test_the_examples_use_and_keep_an_earlier_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(paths.MODELS / "highway", paths.DEFAULT_RUN)
    earlier = (paths.DEFAULT_RUN / "best_model.zip").read_bytes()
    shown = run_example(monkeypatch, "inspect_q_values.py")
    expected = load_model(paths.DEFAULT_RUN).q_values(shown["obs_tensor"].numpy())
    np.testing.assert_allclose(shown["q_values"], expected, atol=1e-5, rtol=0)
    trained = run_example(monkeypatch, "train_dqn.py", "32")
    assert (paths.DEFAULT_RUN / "best_model.zip").read_bytes() == earlier
    assert load_model(trained["folder"]).timesteps == 256


def test_sb3s_own_dqn_crosses_through_godot_rl_and_its_zip_works_everywhere(gdqn, monkeypatch):
    trained = run_example(monkeypatch, "train_dqn.py")
    assert type(trained["model"]) is DQN
    assert type(trained["env"].venv) is StableBaselinesGodotEnv
    assert trained["score"].success_rate >= 0.99
    assert gdqn("eval")["success_rate"] >= 0.99
    assert gdqn("play", "--headless", "--episodes", 200)["success_rate"] >= 0.98
    assert gdqn("inspect")["actions"][2] == "up"
    assert "latest run" in gdqn.notes
    for name in ("policy.json", "model.onnx"):
        assert Path(gdqn("export-model", "--out", name)["path"]).stat().st_size > 10_000
