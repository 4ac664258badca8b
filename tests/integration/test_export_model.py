"""Exported models compute what `q_net` does."""

import base64
import json
import pickle
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import onnxruntime
import pytest
import torch
from gymnasium import spaces
from stable_baselines3 import DQN

from gdqn import paths
from gdqn.bench.inference_speed import inference_speed
from gdqn.bridge.spaces import each, observation_space
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.dqn.loading import load_model
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.model import Model
from gdqn.dqn.network import policy_class
from gdqn.engine.export import parts
from gdqn.engine.steps import run
from gdqn.errors import GdqnError
from gdqn.export.shipped import POLICIES, shipped_policies
from support import layout_of, save_model

SHIPPED = paths.MODELS / "highway/best_model.zip"


@pytest.fixture(scope="module")
def observations():
    """1,000 states that the shipped agent meets."""
    model = load_model(SHIPPED)
    with GodotVecEnv(n_envs=40, n_parallel=1) as env:
        batches = [env.reset()]
        while len(batches) < 25:
            batches.append(env.step(model.greedy(batches[-1]))[0])
    return np.concatenate(batches)


@pytest.fixture
def in_gdscript(gdqn, godot, game_binary, tmp_path):
    def compute(model, inputs):
        policy = gdqn("export-model", model, "--format", "godot", "--out", "policy")["path"]
        (tmp_path / "in.json").write_text(json.dumps(inputs.tolist()))
        script = ["--script", Path(__file__).with_name("q_values.gd")]
        files = [policy, tmp_path / "in.json", tmp_path / "out.json"]
        run([godot.path, "--headless", "--main-pack", parts(game_binary)[0], *script, "--", *files])
        return json.loads((tmp_path / "out.json").read_text())

    return compute


def in_onnx(gdqn, model, inputs):
    path = gdqn("export-model", model, "--format", "onnx", "--out", "model")["path"]
    feed = inputs if isinstance(inputs, dict) else {"obs": inputs}
    return onnxruntime.InferenceSession(path).run(["q_values"], feed)[0]


def changed_model(path, change):
    model = load_model(SHIPPED)
    with torch.no_grad():
        change(model.q_net.q_net[-1])
    return save_model(path, model)


def plain_model(path, width, **policy_kwargs):
    env = gymnasium.Env()
    env.observation_space = spaces.Box(-np.inf, np.inf, (width,))
    env.action_space = spaces.Discrete(5)
    DQN("MlpPolicy", env, buffer_size=1, seed=0, policy_kwargs=policy_kwargs).save(path)
    return path


@pytest.mark.parametrize("kind", ["shipped", "all negative", "tied", "tanh", "linear"])
def test_gdscript_and_onnx_agree_with_q_net(gdqn, in_gdscript, observations, tmp_path, kind):
    path, width = tmp_path / "m.zip", observations.shape[1]
    path = {
        "shipped": lambda: SHIPPED,
        "all negative": lambda: changed_model(path, lambda last: last.bias.sub_(20)),
        "tied": lambda: changed_model(
            path,
            lambda last: (last.weight.zero_(), last.bias.copy_(-torch.tensor([3, 1, 2, 1, 1]))),
        ),
        "tanh": lambda: plain_model(path, width, net_arch=[7, 13, 6], activation_fn=torch.nn.Tanh),
        "linear": lambda: plain_model(path, width, net_arch=[]),
    }[kind]()
    expected = load_model(path).q_values(observations)
    assert expected.shape == (1000, 5)
    assert kind != "all negative" or (expected.max() < 0 and expected.argmax(axis=1).any())

    found = in_gdscript(path, observations)

    np.testing.assert_allclose(found["q_values"], expected, atol=1e-4, rtol=0)
    assert found["greedy"] == np.argmax(found["q_values"], axis=1).tolist()
    assert kind != "tied" or set(found["greedy"]) == {1}
    np.testing.assert_allclose(in_onnx(gdqn, path, observations), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("also", [{}, {"obs": {"size": [3], "space": "box"}}])
def test_a_camera_model_exports_to_onnx_only(gdqn, tmp_path, also):
    declared = {
        "observation_space": {"camera_2d": {"size": [3, 36, 36], "space": "box"}, **also},
        "action_space": {"turn": {"size": 3, "action_type": "discrete"}},
    }
    layout = layout_of(declared["action_space"], declared["observation_space"])
    space = observation_space(layout)
    q_net = policy_class(space)(space, spaces.Discrete(3), lambda _: 0.0, net_arch=[8]).q_net
    save_model("m.zip", Model(tmp_path, q_net, 0.9, 0, Metadata(layout=layout)))
    space.seed(0)
    batch = each(lambda part: np.stack([part.sample() for _ in range(4)]), space)

    expected = load_model("m.zip").q_values(batch)
    np.testing.assert_allclose(in_onnx(gdqn, "m.zip", batch), expected, atol=1e-4, rtol=0)
    with pytest.raises(GdqnError, match=r"observes a camera.*--format onnx"):
        gdqn("export-model", "m.zip", "--format", "godot", "--out", "p.json")
    assert not Path("p.json").exists()


def test_each_shipped_policy_matches_its_model():
    found = {path: path.read_bytes() for path in POLICIES.glob("*.json")}
    levels = {path.stem for path in (paths.GODOT_PROJECT / "levels").glob("*.tres")}
    assert {path.stem for path in found} == levels
    stale = [path.name for path, content in shipped_policies().items() if found[path] != content]
    assert not stale, "Run `python -m gdqn.export.shipped`."


def test_the_game_names_a_plain_zips_actions(gdqn, game_binary, observations, tmp_path):
    plain_model(tmp_path / "m.zip", observations.shape[1])
    gdqn("export-model", "m", "--out", "p.json", "--env-path", game_binary)
    assert json.loads(Path("p.json").read_text())["action_names"][2] == "up"


def test_an_activation_that_gdscript_lacks_is_refused(gdqn, tmp_path):
    plain_model(tmp_path / "m.zip", 3, activation_fn=torch.nn.GELU)
    with pytest.raises(GdqnError, match=r"uses GELU.*--format onnx"):
        gdqn("export-model", "m.zip", "--out", "p.json")


def test_only_an_earlier_policy_is_replaced(gdqn):
    for _ in range(2):
        assert gdqn("export-model", "--out", ".")["path"].endswith("policy.json")
    Path("save.json").write_text('{"gold": 3}')
    with pytest.raises(GdqnError, match="is not a gdqn policy"):
        gdqn("export-model", "--out", "save.json")
    assert Path("save.json").read_text() == '{"gold": 3}'


def test_pickles_in_a_strangers_zip_are_never_run(gdqn, tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "unpickled",)

    with zipfile.ZipFile(SHIPPED) as source, zipfile.ZipFile("m.zip", "w") as copy:
        data = json.loads(source.read("data"))
        data["policy_class"] = {":serialized:": base64.b64encode(pickle.dumps(Marker())).decode()}
        for name in source.namelist():
            copy.writestr(name, json.dumps(data) if name == "data" else source.read(name))
    gdqn("export-model", "m.zip", "--out", "p.json")
    gdqn("export-model", "m.zip", "--out", "p.onnx")
    assert gdqn("play", "m.zip", "--headless", "--episodes", 1)["episodes"] == 1
    assert not (tmp_path / "unpickled").exists()


def test_the_benchmark_times_two_ways_to_the_same_values():
    figures = inference_speed()
    assert figures["largest_difference"] < 1e-4
    assert figures["speedup"] == figures["scalar_us"] / figures["network_us"]


def test_at_takes_the_last_snapshot_that_is_early_enough(gdqn, tmp_path):
    snapshots = tmp_path / "run" / "snapshots"
    snapshots.mkdir(parents=True)
    save_model(tmp_path / "run" / "best_model.zip", load_model(SHIPPED))
    with pytest.raises(GdqnError, match="no snapshots in"):
        gdqn("export-model", "run", "--at", 20_000, "--out", "policy")
    for steps, level in [(10_000, "tiny"), (15_000, "classic"), (100_000, "rush_hour")]:
        save_model(snapshots / f"{steps}_steps.zip", load_model(paths.MODELS / level))
    for steps in (15_000, 99_999):
        gdqn("export-model", "run", "--at", steps, "--out", "policy")
        assert (tmp_path / "policy.json").read_bytes() == (POLICIES / "classic.json").read_bytes()
    with pytest.raises(GdqnError, match="one of: 10000, 15000, 100000"):
        gdqn("export-model", "run", "--at", 9_999, "--out", "policy")
