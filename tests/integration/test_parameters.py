"""Parameters: fixed, drawn from a range, and changed while the game runs."""

from pathlib import Path

import numpy as np
import pytest

from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.cli.game_choice import game_options
from gdqn.dqn import baselines
from gdqn.dqn.loading import load_model
from gdqn.dqn.rollout import Rollout
from gdqn.errors import GdqnError
from gdqn.settings import parse_overrides, validated

LONE = Path(__file__).parents[1] / "games" / "lone"
TUNED = {"project": LONE, "scene": "tuned.tscn", "copies": 3, "n_parallel": 1}
# What tuned.tscn observes: speed, x, rain, coins and darkness.
DEFAULTS = [2.5, 0, 0, 3, 0]


def seen(fleet, rounds=3, seed=1):
    """[round, agent, input]"""
    ((name, layout),) = fleet.layouts.items()
    rollout = Rollout(fleet, {name: baselines.always(layout, "1")}, seed)
    return np.array([rollout.play_round()[name].in_order().observations for _ in range(rounds)])


def connected(**options):
    fleet = Fleet(GameOptions(**options))
    fleet.connect()
    return fleet


def test_values_hold_from_the_next_reset_and_then_give_way_to_the_defaults(own_cache):
    with connected(**TUNED, parameters={"x": 7}) as fleet:
        assert (seen(fleet) == [2.5, 7, 0, 3, 0]).all()
        fleet.set_parameters({"speed": 4, "weather": "rain", "coin-count": 9, "is_dark": True})
        assert (seen(fleet) == [4, 7, 1, 9, 1]).all()
        fleet.set_parameters({"x": 0})
        fleet.check_parameters({"speed": 9})
        assert (seen(fleet) == DEFAULTS).all()

        fleet.set_parameters({"speed": [1, 2], "coin_count": [4, 6]})
        drawn = seen(fleet, 20)
        speeds, coins = drawn[..., 0], drawn[..., 3]
        assert len(np.unique(speeds)) == 60 and 1 <= speeds.min() < 1.1 < 1.9 < speeds.max() <= 2
        assert set(coins.flat) == {4, 5, 6}
        assert (seen(fleet, 20) == drawn).all()
        assert (seen(fleet, 20, seed=2)[..., 0] != speeds).all()

        fleet.set_parameters({})
        for values, cause in [
            ({"sped": 1}, "no parameter 'sped'. Did you mean 'speed'"),
            ({"speed": "fast"}, "'speed' cannot be \"fast\". It takes a number"),
            ({"speed": [5, 11]}, "a number from 0.0 to 10.0"),
            ({"speed": [2, 1]}, r"range of numbers as \[low, high\]"),
            ({"coin_count": 1.5}, "'Coin Count' cannot be 1.5. It takes a whole number"),
            ({"is_dark": [0, 1]}, "true or false"),
            ({"weather": "snow"}, "one of: sun, rain"),
            ({"level": "beach"}, "takes its level only as it starts"),
            ({"is_wide": True}, "'Agent' has other observations or actions"),
        ]:
            with pytest.raises(GdqnError, match=cause):
                fleet.check_parameters(values)
        assert (seen(fleet) == [2.5, 7, 0, 3, 0]).all()
    assert fleet.log.errors() == []


def test_a_reloaded_scene_has_its_draw_before_it_is_ready(own_cache):
    options = {"parameters": {"speed": [5, 6], "is_dark": True}, "game_args": ["--reload"]}
    with connected(**TUNED, **options) as fleet:
        drawn = seen(fleet, 4)
    assert len(np.unique(drawn[..., 0])) == 12 and drawn[..., 0].min() >= 5
    assert drawn[..., 4].all() and fleet.log.errors() == []


def test_a_model_is_played_with_the_parameters_of_its_training(own_cache, gdqn):
    settings = ["parameters.speed=[1,2]", "parameters.x=5", "n_parallel=1", "total_timesteps=30"]
    game = ["--project", LONE, "--scene", "tuned.tscn", "--copies", 3]
    gdqn("train", *game, "--run-dir", "run", *(f"--set={x}" for x in settings))
    model = load_model("run")
    assert game_options(model, [], project=LONE).parameters == {"speed": [1, 2], "x": 5}
    changed = game_options(model, ["parameters.speed=3", "parameters.x="], project=LONE)
    assert changed.parameters == {"speed": 3}


def test_a_running_game_changes_its_level_to_what_a_new_one_plays():
    with connected(level="rush_hour", n_envs=4, n_parallel=1) as fleet:
        changed = {}
        for level in ("Tiny", "highway"):
            fleet.set_parameters({"level": level})
            changed[level] = seen(fleet, 60)
        with pytest.raises(GdqnError, match=r"does not exist\. Choose from classic"):
            fleet.check_parameters({"level": "motorway"})
        assert fleet.conditions({"level": "Tiny"}) == {"level": "tiny", "parameters": {}}
    for level, observations in changed.items():
        with connected(parameters={"level": level}, n_envs=4, n_parallel=2) as fleet:
            np.testing.assert_array_equal(seen(fleet, 60), observations)


@pytest.mark.parametrize("typed", ["parameters=3", "parameters.a=[1]", "parameters.a=.nan"])
def test_what_no_game_could_take_is_refused_before_one_starts(typed):
    with pytest.raises(GdqnError, match="In the settings: parameters: "):
        validated(GameOptions, parse_overrides([typed]))
