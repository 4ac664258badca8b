import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from playwright.sync_api import expect, sync_playwright
from stable_baselines3 import DQN
from typer.testing import CliRunner

from gdqn import paths
from gdqn.cli.app import app
from gdqn.dqn.loading import load_model
from gdqn.inspector import page as pages
from gdqn.inspector.episodes import Episode, look_back
from gdqn.inspector.subject import Subject
from gdqn.tabular.table import QTable, save_table

HIGHWAY = paths.MODELS / "highway" / "best_model.zip"
MARKUP = '</script><img src=x onerror="document.title=1">{{7*7}}'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium: these tests open the page in it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", *QUIET])


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if that logs anything or asks for anything but itself."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []

    def go(path):
        address = Path(path).resolve().as_uri()
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(address)
        page.wait_for_selector("#q tr")
        return page

    yield go
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def reckless(tmp_path_factory):
    """The shipped agent with a liking for `up`, so that it is sure to crash now and then."""
    model = DQN.load(HIGHWAY, buffer_size=1)
    model.q_net.q_net[-1].bias.data[2] += 1.5
    path = tmp_path_factory.mktemp("models") / "reckless.zip"
    model.save(path)
    return path


@pytest.fixture(scope="module")
def made(reckless):
    """A page of 200 episodes with two models, and the command's JSON."""
    path = reckless.with_name("page.html")
    arguments = ["inspect", reckless, "--compare", HIGHWAY, "--html", path, "--json"]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return path, json.loads(result.stdout)


def numbers(page, selector):
    return np.array(page.locator(selector).all_text_contents(), float)


def step_of(page):
    return int(page.inner_text("#position").split()[1])


def test_200_episodes_are_small_and_score_as_eval_does(gdqn, visit, made, reckless):
    assert made[0].stat().st_size < 5_000_000
    page, score = visit(made[0]), gdqn("eval", reckless, "--episodes", 200)
    outcomes = page.locator(".outcome").all_text_contents()
    wins = score["outcomes"].get("goal", 0)
    assert len(outcomes) == 200 > wins
    assert [outcome == "goal" for outcome in outcomes] == [False] * (200 - wins) + [True] * wins
    expect(page.locator(".figures")).to_contain_text(f"{score['mean_reward']:.3f}")
    expect(page.locator(".finding")).to_contain_text("overestimates")


def test_the_bars_and_maps_show_q_nets_values(visit, made, reckless):
    page, seen = visit(made[0]), torch.tensor(made[1]["observations"])
    both = [DQN.load(x, buffer_size=1).q_net(seen).detach().numpy() for x in (reckless, HIGHWAY)]
    for key in ("Home", "ArrowRight", "End"):
        page.keyboard.press(key)
        shown = numbers(page, "#q .value").reshape(5, 2).T
        errors = np.abs(np.stack(both, axis=1) - shown).max(axis=(1, 2))
        assert errors.min() < 1e-5
        np.testing.assert_allclose(
            numbers(page, "#observation dd"), seen[errors.argmin()], atol=1e-3
        )
        for index, q in enumerate(shown):
            value = numbers(page, f".map >> nth={index} >> text")
            assert np.abs(value - q.max()).min() < 0.0051
            effects = numbers(page, f".why >> nth={index} >> td:last-child")
            assert effects[-1] == pytest.approx(np.diff(np.sort(q))[-1], abs=1e-3)
            assert effects[:-1].sum() == pytest.approx(effects[-1], abs=0.01)
    assert page.locator("#board .ray").count() > 0


def test_keys_scrubber_and_jumps(visit, made):
    page = visit(made[0])
    lengths = numbers(page, ".open span:last-child")
    longest = int(lengths.argmax())
    item = page.locator("#episodes li").nth(longest)
    item.locator(".fall").click()
    expect(item).to_have_attribute("aria-current", "true")
    fall, td_error = step_of(page), numbers(page, "#facts b >> nth=2")[0]
    assert td_error == pytest.approx(float(item.locator(".fall").inner_text()), abs=0.006)
    walk = {"End": lengths.max(), "ArrowLeft": lengths.max() - 1, "f": fall, "Home": 1}
    for key, step in (walk | {"ArrowRight": 2}).items():
        page.keyboard.press(key)
        assert step_of(page) == step
    board = page.inner_html("#board")
    page.fill("#scrubber", "3")
    assert step_of(page) == 4
    assert page.inner_html("#board") != board
    page.click("#timeline", position={"x": 50, "y": 50})
    assert step_of(page) == 1
    page.keyboard.press("Space")
    page.wait_for_function("() => position >= 2")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    page.click(".open >> nth=1")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#episodes li").first).to_have_attribute("aria-current", "true")
    page.keyboard.press("Home")
    page.keyboard.press("d")
    best = numbers(page, "#q .value").reshape(5, 2).argmax(axis=0)
    assert best[0] != best[1]


def test_another_games_names_stay_text_and_long_episodes_keep_their_fall(
    visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(pages, "MAX_PACKED_BYTES", 40_000)
    model = load_model(HIGHWAY)
    width = len(model.observation_names)
    seen = np.random.default_rng(0).random((600, width), np.float32)
    q, rewards = model.q_values(seen), -99 * np.eye(600)[250]
    ending = {"outcome": MARKUP, "episode": {"r": -99, "l": 600}}
    episode = Episode(seen, q, look_back(q, rewards, 0, 0.9), ending)
    subject = Subject(Path(MARKUP), model, [MARKUP] * 5, [MARKUP] * width)
    text = pages.render_page(MARKUP, [subject], [episode], None)
    assert len(text) < 100_000
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "page.html")
    for place in (
        "h1",
        ".outcome",
        "#q td",
        ".why td",
        "dt",
        "#use td",
        "#outcomes td",
        "#facts b",
    ):
        expect(page.locator(place).first).to_have_text(MARKUP)
    assert page.locator("img, #board, .map").count() == 0
    expect(page.locator("#omitted")).to_contain_text("left out")
    page.click("#fall")
    assert step_of(page) == 251


def test_successes_are_cut_short_before_failures(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MAX_FRAMES", 50)
    subject = Subject.of_model(load_model(HIGHWAY))
    seen = np.zeros((40, len(subject.observation_names)), np.float32)
    q = subject.q_values(seen)
    endings = [{"is_success": won, "episode": {"r": 0, "l": 40}} for won in (True, False)]
    episodes = [Episode(seen, q, look_back(q, np.zeros(40), 0, 0.9), x) for x in endings]
    text = pages.render_page("", [subject], episodes, None)
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "page.html")
    expect(page.locator("#omitted")).to_be_empty()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#omitted")).to_contain_text("30 left out")


def test_a_table_has_a_page(gdqn, visit):
    q = np.array([[1.0, 2.0], [0.0, 0.0], [-3.0, -np.inf]])
    save_table(QTable(q, np.array([1, 0, 1], bool), ["go", "stay"], "toy"), Path("q.json"))
    gdqn("inspect", "q.json", "--html", "table.html")
    page = visit("table.html")
    assert numbers(page, "#q .value").tolist() == [1, 2]
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_have_text("State 2")
    assert numbers(page, "#q .value").tolist() == [-3]


def test_one_observation_from_a_file_has_a_page(gdqn, visit):
    np.save("one.npy", np.zeros(len(load_model(HIGHWAY).observation_names)))
    result = gdqn("inspect", HIGHWAY, "--obs", "one.npy", "--html", "one.html")
    shown = numbers(visit("one.html"), "#q .value")
    np.testing.assert_allclose(shown, result["q_values"][0], atol=1e-5, rtol=0)
