"""`gdqn train` against the exported game."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gdqn.dqn.checkpoint import Checkpoint
from gdqn.dqn.loading import load_model
from gdqn.dqn.metrics import Metrics
from gdqn.errors import GdqnError
from gdqn.scoring.score import Score
from gdqn.settings import read_values
from support import saved_state

RUN = Path("logs/sb3/crosstheroad_dqn")
WITHOUT_GDQN = """
import sys
sys.modules["gdqn"] = None
import torch
from stable_baselines3 import DQN
model = DQN.load("logs/sb3/crosstheroad_dqn/best_model")
print(model.q_net(torch.ones(1, *model.observation_space.shape))[0].tolist())
"""


def scalars(folder):
    events = EventAccumulator(str(Path(folder, "tensorboard"))).Reload()
    return {tag: events.Scalars(tag) for tag in events.Tags()["scalars"]}


def weights(folder):
    return torch.nn.utils.parameters_to_vector(load_model(folder).q_net.parameters())


def test_the_default_run_leaves_an_agent_that_crosses(gdqn):
    result = gdqn("train")
    assert Path(result["run_dir"]) == RUN and result["success_rate"] >= 0.99
    assert result["steps_per_second"] > 0 and result["seconds"] > 0
    assert gdqn("eval", "--seed", 1)["success_rate"] >= 0.99
    assert f"latest run's best model: {RUN}" in gdqn.notes

    record = json.loads((RUN / "run.json").read_text())
    assert record["versions"]["godot"].startswith("4.")
    assert record["result"]["episodes"] == 2000
    assert record["result"]["mean_reward"] not in [x["mean_reward"] for x in record["evaluations"]]
    assert "level: highway" in (RUN / "config.yaml").read_text()
    assert (RUN / "learning_curve.png").read_bytes().startswith(b"\x89PNG")
    assert set(scalars(RUN)) >= {
        *("rollout/ep_rew_mean", "rollout/ep_len_mean", "rollout/exploration_rate", "time/fps"),
        *("rollout/success_rate", "rollout/outcome/crash", "eval/mean_reward", "eval/success_rate"),
        *("train/loss", "train/learning_rate", "train/mean_q", "train/td_error"),
    }
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_GDQN], text=True)
    q_net = load_model(RUN).q_net
    assert json.loads(printed) == pytest.approx(
        q_net(torch.ones(1, q_net.features_dim))[0].tolist()
    )


def test_the_same_seed_gives_the_same_weights(gdqn):
    gdqn("train", "smoke", "--seed", 1)
    gdqn("train", RUN / "config.yaml", "--set", "n_parallel=3")
    assert f"The earlier run is now in {RUN}_1" in gdqn.notes
    gdqn("train", "smoke", "--seed", 2, "--run-dir", "other")
    assert torch.equal(weights(RUN), weights(f"{RUN}_1"))
    assert not torch.equal(weights(RUN), weights("other"))


@pytest.mark.parametrize("target", ["stop_success_rate=0.9", "stop_mean_reward=1.2"])
def test_a_run_stops_at_its_target(gdqn, game_binary, target):
    options = ["--level", "Tiny", "--timesteps", "2e5", "--set", "eval_freq=10_000"]
    result = gdqn("train", "--env-path", game_binary, *options, "--set", target)
    assert result["timesteps"] < 150_000 and result["success_rate"] > 0.8


def test_resuming_carries_everything_on(gdqn):
    gdqn("train", "smoke")
    before, earlier = saved_state(RUN / "checkpoint.pt"), Checkpoint(RUN / "checkpoint.pt").history
    result = gdqn("train", "--resume", "--timesteps", 6000, "--set", "exploration_fraction=1")
    after, history = saved_state(RUN / "checkpoint.pt"), Checkpoint(RUN / "checkpoint.pt").history
    assert result["timesteps"] == 6000 == (after["replay"]["steps"]["next"] >= 0).sum()
    for name in ("frames", "rewards"):
        kept = before["replay"]["steps"][name]
        assert torch.equal(after["replay"]["steps"][name][: len(kept)], kept)
    updates = [saved["learner"]["updates"] for saved in (before, after)]
    assert after["learner"]["optimizer"]["step"] == updates[1] < 2 * updates[0]
    epsilons = [x.value for x in scalars(RUN)["rollout/exploration_rate"] if x.step > 4000]
    assert max(epsilons) == pytest.approx(read_values(RUN / "config.yaml")["exploration_final_eps"])
    assert history["evaluations"][:2] == earlier["evaluations"]
    with pytest.raises(GdqnError, match=r"net_arch.*cannot change"):
        gdqn("train", "--resume", "--set", "net_arch=[8]")


def test_a_worse_evaluation_after_resuming_keeps_the_better_model(gdqn):
    gdqn("train", "--level", "tiny", "--timesteps", 60_000, "--set", "n_final_episodes=16")
    best = (RUN / "best_model.zip").read_bytes()
    ruin = ["--set", "learning_rate=5", "--set", "final_learning_rate=5"]
    assert gdqn("train", "--resume", "--timesteps", 65_000, *ruin)["success_rate"] > 0.9
    assert json.loads((RUN / "run.json").read_text())["evaluations"][-1]["success_rate"] < 0.9
    assert (RUN / "best_model.zip").read_bytes() == best


def test_a_full_disk_keeps_the_last_checkpoint(gdqn):
    gdqn("train", "smoke")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        with pytest.raises(GdqnError, match=r"Cannot write .*checkpoint\.pt.*disk space"):
            gdqn("train", "--resume", "--timesteps", 5000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved_state(RUN / "checkpoint.pt")["timesteps"] == 4000
    assert not list(RUN.glob(".*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "buffer_size=1e11", "--timesteps", "1e11"], "GB can be spared"),
        (["--level", "higway"], "does not exist. Choose from"),
        (["--resume", "--run-dir", "elsewhere"], "no run to resume in elsewhere"),
        (["logs"], "logs is a folder"),
        (["~no_such_user.yaml"], "no config at ~no_such_user.yaml"),
        (["--level", "~no_such_user.tres"], "does not exist. Choose from"),
        (["--set", "gama=0.9"], "Did you mean 'gamma'"),
    ],
)
def test_a_refused_run_leaves_the_earlier_one_in_place(gdqn, arguments, message):
    RUN.mkdir(parents=True)
    (RUN / "run.json").write_text('{"gdqn": 0}')
    with pytest.raises(GdqnError, match=message):
        gdqn("train", *arguments)
    assert list(Path().rglob("*.*")) == [RUN / "run.json"]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_failed_write_of_the_metrics_is_raised_where_it_happens(tmp_path):
    metrics = Metrics(tmp_path, 0)
    score = Score.of([{"episode": {"r": 1.0, "l": 2}}])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            metrics.log_evaluation("walker", score, 1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        metrics.close()


def test_our_game_is_learned_with_rewards_in_other_units(gdqn):
    rewards = "rewards={goal: 1e4, crash: -1e4, step: -100, progress: 1e3}"
    few = ["--set", "n_eval_episodes=200", "--set", "n_final_episodes=400"]
    result = gdqn("train", "--level", "classic", "--timesteps", "1e5", "--set", rewards, *few)
    assert result["success_rate"] > 0.97
