"""Which model is kept when a later one scores less."""

import dataclasses
from types import SimpleNamespace

import pytest

from gdqn import load_model, paths
from gdqn.dqn.best import BestModels
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.history import History
from gdqn.scoring.score import Score


def score_near(mean):
    return Score.of([{"episode": {"r": mean + noise, "l": 5}} for noise in (-1, 1) * 20])


@pytest.mark.parametrize(
    ("may_drift", "earlier_model_now", "kept", "its_reward"),
    [
        (False, None, "earlier", 10),
        (True, 1, "later", 5),  # The game has moved on to a harder level.
        (True, 5.1, "later", 5),
        (True, 9, "earlier", 9),
    ],
)
def test_a_higher_score_counts_only_if_it_holds_in_the_game_as_it_is_now(
    may_drift, earlier_model_now, kept, its_reward
):
    shipped = load_model(paths.MODELS / "tiny")
    models = {"earlier": shipped, "later": dataclasses.replace(shipped, timesteps=10**9)}
    history = History(4)
    history.evaluations.append({"timesteps": 100, "success_rate": None, "mean_reward": 10})
    best = BestModels(["agent"], TrainConfig(), history, may_drift)
    best.keep("agent", models["earlier"], score_near(10))

    def play(_actors):
        return SimpleNamespace(scores=lambda: {"agent": score_near(earlier_model_now)})

    best.consider({"agent": models["later"]}, {"agent": score_near(5)}, play)
    assert best.models["agent"].timesteps == models[kept].timesteps
    assert best.rank("agent") == pytest.approx((0, its_reward))


def test_a_rank_from_episodes_that_were_cut_short_does_not_cost_a_model_its_place():
    shipped = load_model(paths.MODELS / "tiny")
    history = History(4, has_partial_rank=True)
    best = BestModels(["agent"], TrainConfig(), history, may_drift=False)
    best.keep("agent", shipped, score_near(2))

    def play(_actors):
        return SimpleNamespace(scores=lambda: {"agent": score_near(10)})

    later = dataclasses.replace(shipped, timesteps=10**9)
    best.consider({"agent": later}, {"agent": score_near(5)}, play)
    assert best.models["agent"].timesteps == shipped.timesteps
    assert best.rank("agent") == pytest.approx((0, 10)) and not history.has_partial_rank
