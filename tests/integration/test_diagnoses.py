"""Each diagnosis, on an agent that was built to have that fault, in a real game."""

import numpy as np
import pytest

from conftest import game_flags
from gdqn import load_model, paths
from gdqn.inspector.footage import Footage
from handmade import linear_model
from support import layout_of, save_model

pytest_plugins = ["browsing"]

HIGHWAY = paths.MODELS / "highway" / "best_model.zip"
LEFT, RIGHT, UP, DOWN, WAIT = range(5)
ORCHARD = layout_of({"act": {"size": 2, "action_type": "discrete", "names": ["walk", "pick"]}})


@pytest.fixture(autouse=True)
def _no_footage(monkeypatch):
    """No finding depends on it, and it would start each game a second time."""
    monkeypatch.setattr("gdqn.inspector.footage.shoot", lambda *_: Footage())


@pytest.fixture
def findings_of(gdqn):
    def run(model, *more, episodes=50):
        save_model("agent.zip", model)
        result = gdqn("inspect", "agent.zip", "--html", "page.html", "--episodes", episodes, *more)
        return {found["kind"]: found["sentence"] for found in result["findings"]}

    return run


def on_the_highway(weights, biases):
    metadata = load_model(HIGHWAY).metadata
    return linear_model(metadata.layout, weights, biases, game=metadata.game, level=metadata.level)


def test_nothing_is_found_in_the_shipped_agent(gdqn):
    assert gdqn("inspect", HIGHWAY, "--html", "page.html")["findings"] == []


def test_an_agent_that_only_waits_is_stuck_and_never_sees_another_row(findings_of):
    found = findings_of(on_the_highway({}, np.eye(5)[WAIT]), episodes=6)
    assert "stuck in 6 of 6 episodes: it repeats “wait” for 100 steps" in found["stuck"]
    assert "“row”" in found["constant_input"]
    assert "dithering" not in found


def test_an_agent_that_turns_back_at_every_step_dithers_and_its_link_shows_that(findings_of, visit):
    column = load_model(HIGHWAY).observation_names.index("column")
    found = findings_of(on_the_highway({(LEFT, column): 1}, [0.01, 0, -9, -9, -9]), episodes=6)
    assert "switches between “left” and “right”" in found["dithering"]
    assert "stuck" not in found
    page = visit("page.html")
    page.click("[data-kind=dithering] a")
    page.wait_for_function("() => byId('link').hash === location.hash")
    taken = []
    for _ in range(12):
        taken.append(page.inner_text("#facts b >> nth=0"))
        page.keyboard.press("ArrowRight")
    assert taken[-4:] in (["left", "right"] * 2, ["right", "left"] * 2)


def test_an_ignored_input_an_unused_action_and_inflated_values_are_each_named(findings_of):
    model = load_model(HIGHWAY)
    layers = model.q_net.q_net
    layers[0].weight.data[:, model.observation_names.index("behind.velocity")] = 0
    layers[-1].bias.data += 10
    layers[-1].bias.data[DOWN] -= 5
    found = findings_of(model)
    assert "ignores “behind.velocity”:" in found["ignored_input"]
    assert "never takes “down” in" in found["unused_action"]
    assert "Q-values reach 11." in found["inflated_values"]
    assert "constant_input" not in found


@pytest.mark.parametrize(
    ("weights", "biases", "words"),
    [
        ({}, [0, 1], "never succeeds, but collects 6 of it"),
        ({(1, 1): 1}, [0.5, 0], "pays 1: it comes to +6 in a failure and +0 in a success"),
    ],
    ids=["always picks", "picks when hungry"],
)
def test_apples_outweigh_the_gate(findings_of, playground_binary, visit, weights, biases, words):
    game = game_flags(playground_binary, "game=orchard")
    found = findings_of(linear_model(ORCHARD, weights, biases), *game, episodes=8)
    assert "“apples” outweighs the goal" in found["outweighed_goal"]
    assert words in found["outweighed_goal"]
    page = visit("page.html", "#episode=1&step=10")
    assert page.inner_text("#parts tr >> nth=1").split() == ["apples", "+0.200", "+2.000", "+6.000"]
    assert "+6.000" in page.inner_text(".earnings")
