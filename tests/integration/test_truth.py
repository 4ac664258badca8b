import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from gdqn import paths
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.cli.app import app
from gdqn.errors import GdqnError
from gdqn.inspector import survey
from gdqn.inspector.truth import Truth


def test_the_table_and_the_network_both_find_the_optimal_actions(gdqn):
    result = gdqn("truth", "--plot", "truth.png")
    q_star = np.array(result["q_star"])
    assert len(q_star) > 200
    for name in ("table", "network"):
        chosen = q_star[np.arange(len(q_star)), np.argmax(result[name]["q_values"], axis=1)]
        share = (chosen > q_star.max(axis=1) - 1e-9).mean()
        assert result[name]["optimal_actions"] == share >= 0.99
        assert result[name]["mean_error"] < 0.01
    assert result["network"]["history"][0]["optimal_actions"] < 0.9
    assert Image.open("truth.png").width > 800


def test_the_listing_predicts_real_play_and_gives_values_worked_by_hand():
    rng = np.random.default_rng(0)
    with GodotVecEnv(level="tiny", n_envs=32, n_parallel=1) as env:
        listing = survey.list_states(env.fleet)
        seen, steps = env.reset(), []
        for actions in rng.choice(5, (45, 32), p=[0.15, 0.15, 0.4, 0.1, 0.2]):
            following, rewards, dones, _ = env.step(actions)
            steps.append((seen, actions, rewards, dones))
            seen = following
    mdp = listing.mdp
    assert mdp.reachable[:-1].all()

    def looking_like(observation, states):
        return [n for n in states if np.allclose(listing.observations[n], observation, atol=1e-4)]

    for agent in range(32):
        possible = np.flatnonzero(mdp.start)
        for seen, actions, rewards, dones in steps:
            possible = looking_like(seen[agent], possible)
            _, to, reward, ends = mdp.transitions[possible[0]][actions[agent]][0]
            assert (reward, ends) == (pytest.approx(rewards[agent]), dones[agent])
            possible = np.flatnonzero(mdp.start) if ends else [to]

    truth = Truth(listing, gamma=0.9)
    rows = listing.states[:, 1]
    # The goal pays 1, a row 0.1, and a step costs 0.01.
    assert truth.q[rows == rows.max(), 2] == pytest.approx(1.09)
    assert truth.q[rows == rows.max() - 1].max() == pytest.approx(0.09 + 0.9 * 1.09)
    found = truth.accuracy(truth.q + 0.25)
    assert (found.optimal_actions, found.overestimation) == (1, pytest.approx(0.25))
    assert truth.accuracy(-truth.q).optimal_actions == 0


def test_a_saved_model_is_checked_without_training():
    arguments = ["truth", str(paths.MODELS / "highway"), "--level", "tiny"]
    text = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    figures = {line.split()[0]: line.split()[2] for line in text.splitlines()[-2:]}
    assert figures["table"] == "100.0%"
    assert 0 < float(figures["network"].rstrip("%")) <= 100


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ("columns = 5", "new board. Set board_seed"),
        ("board_seed = 1", "does not repeat"),
        ("board_seed = 1\ncolumns = 40\nspeed_step = 0.25\nloop_length = 250", "the limit is"),
    ],
)
def test_a_level_that_cannot_be_listed_is_refused(gdqn, tmp_path, level, message):
    (tmp_path / "mine.tres").write_text(level)
    with pytest.raises(GdqnError, match=message):
        gdqn("truth", "--level", "mine.tres", "--set", "n_envs=1")
