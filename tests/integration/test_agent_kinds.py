"""Masks, turns, branches, memory, roles and spawning, from training to the policy player."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from stable_baselines3 import DQN

from conftest import game_flags
from gdqn import GdqnError, GodotVecEnv, evaluate, load_model
from gdqn.bridge.decisions import Decisions, Ending
from gdqn.dqn.evaluation import Evaluation
from support import play_alone, saved_state

FEW_EPISODES = ["--set", "n_eval_episodes=64", "--set", "n_final_episodes=200"]


@pytest.fixture
def train(gdqn, playground_binary):
    """Trains a playground game into `run`. `train.game` then names that game."""

    def run(arguments, timesteps, *more):
        run.game = ["--env-path", playground_binary]
        game = game_flags(playground_binary, *arguments.split())
        options = ["--run-dir", "run", "--set", "n_parallel=2", *FEW_EPISODES, *more]
        return gdqn("train", *game, "--timesteps", timesteps, *options)

    return run


def success_rate(endings):
    return np.mean([ending["is_success"] for ending in endings])


def test_two_players_take_turns_and_learn_nim_with_no_illegal_move(gdqn, train, playground_binary):
    train("game=nim agents=8", 12_000)
    # The winning move leaves a multiple of four.
    stones = [1, 2, 3, 5, 6, 7]
    legal = np.array([[count >= take for take in (1, 2, 3)] for count in stones])
    moves = load_model("run").greedy(np.eye(12, dtype=np.float32)[stones], legal)
    assert (moves + 1).tolist() == [count % 4 for count in stones]

    assert gdqn("eval", "random", *game_flags(playground_binary, "game=nim"))["episodes"] == 100
    shown = gdqn("inspect", *train.game, "--html", "page.html")
    assert not np.all(shown["legal"])
    assert all(row[move] for row, move in zip(shown["legal"], shown["greedy"], strict=True))
    policy = gdqn("export-model", "--out", "nim.json")["path"]
    endings = play_alone(playground_binary, 200, "game=nim", f"policy={policy}")["ending"]
    assert len(endings) > 50 and {ending["reward"] for ending in endings} == {1, -1}


def test_a_mask_with_nothing_legal_is_an_error(gdqn, playground_binary, probe_binary):
    with pytest.raises(GdqnError, match="allows no choice of 'take'"):
        gdqn("eval", "random", *game_flags(playground_binary, "game=nim", "stuck"))
    with pytest.raises(GdqnError, match="allows no choice of 'move'"):
        gdqn("eval", "random", *game_flags(probe_binary, "agent=walker", "quirk=masked", "stuck"))


def test_the_stronger_model_of_a_contest_is_kept(gdqn, train, monkeypatch):
    """Self-play scores about 50% however well it plays, so here the weaker model scores higher."""
    score = Evaluation.score

    def flattering(evaluation, name=None):
        found = score(evaluation, name)
        return type(found)(**vars(found) | {"success_rate": next(rates)})

    rates = iter(np.linspace(0.6, 0.4, 1000).tolist())
    monkeypatch.setattr(Evaluation, "score", flattering)
    train("game=nim agents=8", 8000, "--set", "eval_freq=300", "--set", "learning_starts=1000")
    assert load_model("run").timesteps > 4000

    monkeypatch.setattr(Evaluation, "score", score)
    strong = Path("run/best_model.zip").read_bytes()
    ruin = ["learning_rate=5", "final_learning_rate=5", "eval_freq=5000", "n_eval_episodes=400"]
    ruin += ["weight_decay=0", "input_decay=0"]
    gdqn("train", "--resume", "--timesteps", 10_000, *(f"--set={key}" for key in ruin))
    assert Path("run/best_model.zip").read_bytes() == strong


def test_twelve_axes_train_and_ship(gdqn, train, playground_binary):
    assert train("game=arm agents=16", 30_000)["mean_reward"] > 0.95
    seen = np.random.default_rng(0).integers(-1, 2, (200, 12)).astype(np.float32)
    loaded = DQN.load("run/best_model")
    q = loaded.q_net(torch.from_numpy(seen)).detach().numpy()
    choices = loaded.predict(seen, deterministic=True)[0]
    assert q.shape == (200, 36) and (choices - 1 == seen).mean() > 0.95
    np.testing.assert_array_equal(load_model("run").greedy(seen), choices)

    onnx = gdqn("export-model", "--out", "arm.onnx")["path"]
    np.testing.assert_allclose(
        onnxruntime.InferenceSession(onnx).run(None, {"obs": seen})[0], q, atol=1e-4
    )
    shown = gdqn("inspect", *train.game, "--html", "page.html")
    assert np.shape(shown["greedy"]) == (50, 12) and shown["actions"][0] == "joints[0]=-1"
    assert len(gdqn("inspect", *train.game)["greedy"][0]) == 12
    policy = gdqn("export-model", "--out", "arm.json")["path"]
    endings = play_alone(playground_binary, 100, "game=arm", f"policy={policy}")["ending"]
    assert np.mean([ending["reward"] for ending in endings]) > 0.95


def test_only_a_history_opens_the_safe(gdqn, train, playground_binary):
    assert train("game=safe agents=8", 8000)["success_rate"] < 0.5
    assert train("game=safe agents=8", 12_000, "--set", "history=3")["success_rate"] > 0.95
    assert gdqn("eval", *train.game)["success_rate"] > 0.95
    assert gdqn("eval", "run/checkpoint.pt", *train.game)["success_rate"] > 0.95
    assert "digit[0]@t-2" in gdqn("inspect", *train.game, "--steps", 3)["observation_names"]
    arguments = ["--game=safe", "--agents=8"]
    with GodotVecEnv(playground_binary, game_args=arguments, action_bins="auto") as env:
        assert evaluate(env, load_model("run").greedy, 100).success_rate > 0.95
    with (
        GodotVecEnv(playground_binary, game_args=arguments) as env,
        pytest.raises(GdqnError, match="action_bins=9"),
    ):
        evaluate(env, load_model("run").greedy, 100)
    frames = saved_state("run/checkpoint.pt")["replay"]["steps"]["frames"]
    assert frames.shape[1] == 2 + 4 + 2 + 9, "one observation, and the action before it"


@pytest.mark.parametrize("levers", [1, 6], ids=["joint outputs", "a head per branch"])
def test_python_and_gdscript_choose_alike(gdqn, train, playground_binary, levers):
    train(f"game=safe agents=8 levers={levers}", 4000, "--set", "history=3")
    policy = gdqn("export-model", "--out", "safe.json")["path"]
    arguments = ("game=safe", f"levers={levers}", f"policy={policy}")
    decisions = play_alone(playground_binary, 2100, *arguments)["decision"][:1000]
    model = load_model("run")
    layout, mask = (
        model.metadata.layout,
        np.ones((1, sum(model.metadata.layout.branch_sizes)), bool),
    )
    assert layout.has_joint_outputs == (levers == 1)
    actor, chosen = model.greedy_actor(layout.branch_sizes), []
    for seen in decisions:
        inputs = np.float32([seen["obs"]["digit"] + seen["obs"]["levers"]])
        mask[0, :4] = seen["mask"]["dial"]
        endings = [Ending(0, 0, {})] * (seen["step"] == 0)
        made = Decisions(np.zeros(1, int), inputs, np.zeros(1), mask, endings)
        actor.act(made)
        chosen.append(layout.action(made.choices[0]))
    assert chosen == [seen["action"] for seen in decisions]
    assert len(chosen) == 1000 and len(set(map(str, chosen))) > 10


WITHOUT_GDQN = """
import sys
sys.modules["gdqn"] = None
from stable_baselines3 import DQN
print(DQN.load(sys.argv[1]).action_space.n)
"""


def test_two_roles_learn_a_policy_each_at_their_own_pace(gdqn, train, playground_binary):
    result = train("game=roles agents=8", 15_000)
    scores = result["behaviors"]
    assert [scores[name]["success_rate"] for name in ("caller", "sorter")] == [1, 1]
    assert [scores[name]["mean_length"] for name in ("caller", "sorter")] == [1, 3]
    sorter = "run/behaviors/sorter/best_model.zip"
    assert subprocess.check_output([sys.executable, "-c", WITHOUT_GDQN, sorter]) == b"2\n"

    assert gdqn("eval", *train.game, "--behavior", "Sorter")["mean_length"] == 3
    assert gdqn("eval", sorter, *train.game)["behaviors"]["caller"]["success_rate"] == 1
    assert gdqn("inspect", *train.game, "--behavior", "caller")["actions"][2] == "call=2"
    gdqn("inspect", sorter, *train.game, "--html", "page.html")
    assert gdqn("train", "--resume", "--timesteps", 16_000)["success_rate"] == 1
    with pytest.raises(GdqnError, match=r"caller, sorter\. Pick one with --behavior"):
        gdqn("export-model", "--out", "policy.json")
    caller, sorter = (gdqn("export-model", "--behavior", x, "--out", x)["path"] for x in scores)
    endings = play_alone(playground_binary, 200, "game=roles", f"policy={caller},{sorter}")[
        "ending"
    ]
    assert success_rate(endings) > 0.95
    assert {ending["role"] for ending in endings} == {"caller", "sorter"}

    frozen = Path(caller).read_bytes()
    alone = train(f"game=roles agents=8 frozen={caller}", 6000)
    assert alone["success_rate"] == 1 and "behaviors" not in alone
    assert load_model("run").action_names == ["sort=0", "sort=1"]
    assert Path(caller).read_bytes() == frozen


def test_a_kind_of_agent_that_comes_later_must_be_listed(train):
    with pytest.raises(GdqnError, match="Add its scene to Spawned Scenes"):
        train("game=roles guest", 3000)
    assert set(train("game=roles guest preview", 600)["behaviors"]) == {"caller", "sorter", "guest"}


def test_agents_that_are_spawned_and_freed_train(gdqn, train, playground_binary):
    assert train("game=nest agents=2", 5000)["success_rate"] == 1
    assert gdqn("eval", *train.game)["outcomes"] == {"fledged": 100}
    assert len(gdqn("inspect", *train.game, "--steps", 9)["greedy"]) == 2
    policy = gdqn("export-model", "--out", "nest.json")["path"]
    endings = play_alone(playground_binary, 200, "game=nest", f"policy={policy}")["ending"]
    assert len(endings) > 30 and success_rate(endings) == 1


def test_a_saved_config_repeats_the_run_whichever_game_answers_first(gdqn, train, monkeypatch):
    train("game=nest agents=2", 3000)
    rng = np.random.default_rng(0)

    def at_random(_fleet, waiting, block):
        return [rng.choice(waiting)] if block or rng.random() < 0.3 else []

    monkeypatch.setattr("gdqn.bridge.fleet.Fleet.ready", at_random)
    gdqn("train", "run/config.yaml", "--run-dir", "again")
    first, second = (load_model(name).q_net.state_dict() for name in ("run", "again"))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    assert json.loads(Path("again/run.json").read_text())["result"]["train_freq"] == 16


def test_a_vec_env_names_what_it_cannot_drive(playground_binary):
    for game, cause in {"roles": "caller, sorter", "nim": "needs_decision"}.items():
        with pytest.raises(GdqnError, match=cause):
            GodotVecEnv(playground_binary, game_args=[f"--game={game}"], n_parallel=1)


def test_a_continuous_axis_gets_finer_steps_by_default(gdqn, playground_binary):
    dial = game_flags(playground_binary, "game=dial", "agents=16")
    assert gdqn("train", *dial, "--timesteps", 12_000)["success_rate"] > 0.8
    assert gdqn("eval", *dial)["success_rate"] > 0.8
    coarse = gdqn("train", *dial, "--timesteps", 4_000, "--set", "action_bins=3")
    assert coarse["success_rate"] < 0.45
