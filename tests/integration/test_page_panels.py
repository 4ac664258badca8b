"""Changed inputs, branches, masks, history, cameras and behaviours on the page."""

import base64
import io
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import expect
from stable_baselines3 import DQN

from browsing import numbers
from conftest import game_flags
from gdqn import paths
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.bridge.viewfinder import Picture
from gdqn.dqn.model_zip import ACTIVATIONS
from gdqn.inspector.filming import Take
from gdqn.inspector.footage import Footage, packed_to_fit
from gdqn.inspector.page import Tab, render_page
from gdqn.inspector.subject import Subject
from handmade import linear_model, played, random_model
from support import layout_of, save_model

pytest_plugins = ["browsing"]

HIGHWAY = paths.MODELS / "highway" / "best_model.zip"
JUMP = {"jump": {"size": 3, "action_type": "discrete"}}


def edited(page, observation, changes):
    """Types the changes into the page, and returns the observation with them."""
    observation = observation.copy()
    for index, value in changes.items():
        page.locator("#observation input").nth(index).fill(str(value))
        observation[index] = value
    return torch.tensor(observation[None])


def test_edited_inputs_give_q_nets_values_for_both_models(gdqn, visit):
    classic = paths.MODELS / "classic" / "best_model.zip"
    seen = np.random.default_rng(0).uniform(-1, 1, (2, 34)).astype(np.float32)
    np.save("seen.npy", seen)
    gdqn("inspect", HIGHWAY, "--compare", classic, "--obs", "seen.npy", "--html", "page.html")
    page = visit("page.html")
    before = numbers(page, "#q .value")
    inputs = edited(page, seen[0], {0: 0.123456, 3: -1, 20: 2.5})
    q = [DQN.load(x, buffer_size=1).q_net(inputs).detach()[0] for x in (HIGHWAY, classic)]
    shown = numbers(page, "#q .value")
    np.testing.assert_allclose(shown.reshape(5, 2).T, np.array(q), atol=1e-4, rtol=0)
    assert np.abs(shown - before).max() > 0.01
    expect(page.locator("#whatif")).to_contain_text(f"and is {q[0].max():.3f}. B ")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_have_text("Observation 1")
    page.click("#undo")
    assert numbers(page, "#q .value").tolist() == before.tolist()


def test_the_page_runs_each_activation_of_a_plain_sb3_zip(page_of, visit):
    model = random_model(layout_of(JUMP))
    page = visit(page_of([model], [played(model, np.zeros((1, 2), np.float32))]))
    inputs = torch.linspace(-6, 6, 49)
    for name in ACTIVATIONS:
        found = page.evaluate(f"(inputs) => inputs.map(ACTIVATIONS.{name})", inputs.tolist())
        np.testing.assert_allclose(found, getattr(torch.nn, name)()(inputs), atol=1e-5)


@pytest.mark.parametrize("joint_limit", [1024, 0], ids=["joint outputs", "a head per branch"])
def test_each_branch_has_its_bars_before_and_after_an_edit(page_of, visit, joint_limit):
    steer = {"steer": {"size": 2, "action_type": "continuous"}}
    model = random_model(layout_of(JUMP | steer, bins=9, joint_limit=joint_limit))
    seen, masks = np.float32([[0.3, -0.7]]), np.arange(21)[None] != 1

    def expected(inputs):
        q = model.q_net(inputs).detach().numpy()[0]
        if not joint_limit:
            q = (q[:3, None, None] + q[3:12, None] + q[12:]) / 3
        legal = q.reshape(3, 9, 9)[[0, 2]]
        return np.r_[legal.max((1, 2)), legal.max((0, 2)), legal.max((0, 1))]

    page = visit(page_of([model], [played(model, seen, masks=masks)]))
    assert page.locator("#q .branch").all_inner_texts() == ["jump", "steer[0]", "steer[1]"]
    for changes in ({}, {1: 4.5}):
        inputs = edited(page, seen[0], changes)
        np.testing.assert_allclose(numbers(page, "#q .value"), expected(inputs), atol=1e-4, rtol=0)
        assert page.inner_text("#q .masked").split() == ["1", "masked"]
        assert page.locator("#q .value.best").count() == 3


def test_a_history_has_a_column_for_each_age(page_of, visit):
    model = random_model(layout_of(JUMP, given_names=("x", "y"), history=3))
    page = visit(page_of([model], [played(model, np.arange(15, dtype=np.float32)[None])]))
    assert page.inner_text("#observation .ages").split("\n") == ["now", "1 ago", "2 ago"]
    row = page.locator("#observation > div").nth(2)
    assert row.inner_text() == "y"
    assert [field.input_value() for field in row.locator("input").all()] == ["1", "6", "11"]


def pixels_of(page, selector):
    content = base64.b64decode(page.get_attribute(selector, "src").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(content)))


def test_attention_lies_where_the_network_looks(page_of, visit):
    eye = {"eye_2d": {"size": [3, 68, 68], "space": "box"}}
    model = random_model(layout_of(JUMP, eye))
    # The CNN ends in a 5x5 grid, of which only the top right cell is left connected.
    weight = model.q_net.features_extractor.linear[0].weight.data.view(-1, 64, 5, 5)
    weight[:, :, 1:] = weight[:, :, :, :-1] = 0
    seen = np.random.default_rng(0).integers(256, size=(4, 3, 68, 68), dtype=np.uint8)
    page = visit(page_of([model], [played(model, seen)]), "#episode=1&step=3")
    np.testing.assert_array_equal(pixels_of(page, ".image"), seen[2].transpose(1, 2, 0))
    is_lit = pixels_of(page, ".attention")[..., 0] > 128
    assert is_lit[:39, 29:].sum() == is_lit.sum() > 50
    np.testing.assert_allclose(numbers(page, "#q .value"), model.q_values(seen)[2], atol=1e-5)


def fitting_models(binary, *arguments):
    options = GameOptions(env_path=binary, game_args=[f"--{x}" for x in arguments], n_envs=1)
    with Fleet(options) as fleet:
        fleet.connect()
    return {name: random_model(x, behavior=name) for name, x in fleet.layouts.items()}


def test_a_camera_agent_is_inspected_in_its_game(gdqn, visit, probe_binary, display):
    (model,) = fitting_models(probe_binary, "kind=camera_and_more").values()
    save_model("eyes.zip", model, behavior=None)
    game = game_flags(probe_binary, "kind=camera_and_more")
    assert len(gdqn("inspect", "eyes.zip", *game, "--steps", 2)["q_values"]) == 2
    gdqn("inspect", "eyes.zip", *game, "--html", "page.html", "--episodes", 2)
    page = visit("page.html")
    assert np.argwhere(pixels_of(page, ".image")).tolist() == [[3, 7, 1]]
    expect(page.locator(".why")).to_contain_text("camera view_2d")
    assert page.locator("#observation input").count() == 2


def test_each_behaviour_has_a_tab(gdqn, visit, playground_binary):
    for name, model in fitting_models(playground_binary, "game=roles").items():
        Path("run/behaviors", name).mkdir(parents=True)
        save_model(f"run/behaviors/{name}/best_model.zip", model)
    game = game_flags(playground_binary, "game=roles")
    result = gdqn("inspect", "run", *game, "--html", "page.html", "--episodes", 4)
    assert [x["episodes"] for x in result["behaviors"].values()] == [4, 4]
    page = visit("page.html")
    expect(page.locator("#q")).to_contain_text("call=2")
    page.click("#behaviors >> text=sorter")
    expect(page.locator("#q")).to_contain_text("sort=1")
    page.wait_for_url("**#behavior=sorter&episode=1&step=*")


def test_two_runs_are_compared_behaviour_by_behaviour(gdqn, visit, playground_binary):
    for name, model in fitting_models(playground_binary, "game=roles").items():
        layout = model.metadata.layout
        for run, action in (("a", 0), ("b", 1)):
            Path(run, "behaviors", name).mkdir(parents=True)
            prefers_one = np.eye(layout.n_actions)[action]
            fixed = linear_model(layout, {}, prefers_one, behavior=name)
            save_model(f"{run}/behaviors/{name}/best_model.zip", fixed)
    arguments = [*game_flags(playground_binary, "game=roles"), "--episodes", 4]
    result = gdqn("inspect", "a", "--compare", "b", *arguments, "--html", "page.html")
    assert len(result["behaviors"]) == 2
    for name, values in result["behaviors"].items():
        assert (set(values["greedy"]), set(values["compared"]["greedy"])) == ({0}, {1})
        lead = values["mean_reward"] - values["compared"]["mean_reward"]
        assert values["difference"]["mean_reward"] == pytest.approx(lead)
        page = visit("page.html", f"#behavior={name}")
        expect(page.locator("header .b").first).to_be_visible()
        assert page.locator(f'header [title$="b/behaviors/{name}/best_model.zip"]').count() == 1


def test_a_finding_with_no_pictures_links_to_the_same_fault_with_them(tmp_path, visit):
    model = linear_model(layout_of(JUMP), {}, [1, 0, 0])
    scored, filmed = (played(model, np.zeros((30, 2), np.float32), is_success=False) for _ in "ab")
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "webp")
    take = Take(pictures={0: Picture(picture.getvalue(), [])})
    footage = packed_to_fit(Footage({filmed: take}, extra=[filmed]), 1)
    tab = Tab("", [Subject.of_model(model)], [scored], footage=footage)
    (tmp_path / "page.html").write_text(render_page([tab]), encoding="utf-8")
    page = visit(tmp_path / "page.html", "#episode=2&step=5")
    links = page.locator('[data-kind="stuck"] a')
    assert links.all_inner_texts() == ["Episode 2, step 1", "With pictures: episode 1, step 1"]
    links.last.click()
    page.wait_for_selector('#footage[data-shows="0 0"] #picture[src]')


def test_a_network_too_large_for_the_page_cannot_be_edited(tmp_path, visit):
    model = random_model(layout_of(JUMP), net_arch=(1024, 1024))
    episode = played(model, np.zeros((1, 2), np.float32))
    text = render_page([Tab("", [Subject.of_model(model)], [episode])])
    assert len(text) < 200_000
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "page.html")
    expect(page.locator(".seen h2")).to_contain_text("too large")
    expect(page.locator("#observation input").first).not_to_be_editable()
