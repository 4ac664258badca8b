import json
from pathlib import Path

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from stable_baselines3 import DQN
from typer.testing import CliRunner

from browsing import numbers, step_of
from gdqn import paths
from gdqn.cli.app import app
from gdqn.dqn.loading import load_model
from gdqn.inspector import page as pages
from gdqn.inspector import reels
from gdqn.inspector.episodes import Episode, look_back
from gdqn.inspector.subject import Subject
from gdqn.tabular.table import QTable, save_table

pytest_plugins = ["browsing"]

HIGHWAY = paths.MODELS / "highway" / "best_model.zip"
MARKUP = '</script><img src=x onerror="document.title=1">{{7*7}}'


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


def test_200_episodes_are_small_and_score_as_eval_does(gdqn, visit, made, reckless):
    assert made[0].stat().st_size < 15_000_000
    page, score = visit(made[0]), gdqn("eval", reckless, "--episodes", 200)
    outcomes = page.locator(".outcome").all_text_contents()
    wins = score["outcomes"].get("goal", 0)
    assert len(outcomes) == 200 > wins
    assert [outcome == "goal" for outcome in outcomes] == [False] * (200 - wins) + [True] * wins
    expect(page.locator(".figures")).to_contain_text(f"{score['mean_reward']:.3f}")
    expect(page.locator(".finding").first).to_contain_text("overestimates")


def test_the_bars_and_maps_show_q_nets_values(visit, made, reckless):
    page, seen = visit(made[0]), torch.tensor(made[1]["observations"])
    both = [DQN.load(x, buffer_size=1).q_net(seen).detach().numpy() for x in (reckless, HIGHWAY)]
    for key in ("Home", "ArrowRight", "End"):
        page.keyboard.press(key)
        shown = numbers(page, "#q .value").reshape(5, 2).T
        errors = np.abs(np.stack(both, axis=1) - shown).max(axis=(1, 2))
        assert errors.min() < 1e-5
        inputs = page.evaluate("fields.map((field) => field.valueAsNumber)")
        np.testing.assert_allclose(inputs, seen[errors.argmin()], atol=1e-3)
        page.wait_for_selector(f'#footage[data-shows="0 {step_of(page) - 1}"]')
        for index, q in enumerate(shown):
            value = numbers(page, f".map >> nth={index} >> .current text")
            assert value == pytest.approx([q.max()], abs=0.051)
            effects = numbers(page, f".why >> nth={index} >> td:last-child")
            assert effects[-1] == pytest.approx(np.diff(np.sort(q))[-1], abs=1e-3)
            assert effects[:-1].sum() == pytest.approx(effects[-1], abs=0.01)


def test_compared_maps_have_numbers_that_can_be_read(visit, made):
    page = visit(made[0])
    page.wait_for_selector("#footage[data-shows]")
    size = "(x) => parseFloat(getComputedStyle(x).fontSize) * x.getScreenCTM().a"
    sizes = page.eval_on_selector_all(".map text", f"(texts) => texts.map({size})")
    assert len(sizes) > 50
    assert min(sizes) >= 9


def test_both_models_play_the_same_seeds_and_the_better_is_named(gdqn, visit, made, reckless):
    result, own = made[1], gdqn("eval", HIGHWAY, "--episodes", 200)
    for key in ("episodes", "success_rate", "mean_reward", "outcomes"):
        assert result["compared"][key] == pytest.approx(own[key])
    difference = result["difference"]
    assert difference["better"] == "B"
    assert difference["mean_reward"] == pytest.approx(result["mean_reward"] - own["mean_reward"])
    assert difference["success_interval"][0] < difference["success_rate"] < 0
    page = visit(made[0])
    expect(page.locator("#comparison")).to_contain_text("B is better")
    expect(page.locator("#comparison")).to_contain_text(f"{difference['reward_interval'][0]:+.3f}")
    rewards = f"A {result['mean_reward']:.3f}B {own['mean_reward']:.3f}mean reward"
    expect(page.locator(".figures")).to_contain_text(rewards)


def test_a_stock_game_deals_both_models_the_same_episodes(gdqn, probe_binary):
    DQN("MlpPolicy", "MountainCar-v0", buffer_size=1, seed=0).save("twin")
    arguments = ("twin", "--compare", "twin", "--env-path", probe_binary, "--episodes", 20)
    difference = gdqn("inspect", *arguments, "--html", "page.html")["difference"]
    assert (difference["better"], difference["reward_interval"]) == (None, [0, 0])


def test_keys_scrubber_and_jumps(visit, made):
    page = visit(made[0])
    lengths = numbers(page, ".length")
    longest = int(lengths.argmax())
    item = page.locator("#episodes li").nth(longest)
    item.locator(".fall").click()
    expect(item).to_have_attribute("aria-current", "true")
    fall, td_error = step_of(page), numbers(page, "#facts b >> nth=3")[0]
    assert td_error == pytest.approx(float(item.locator(".fall").inner_text()), abs=0.006)
    walk = {"End": lengths.max(), "ArrowLeft": lengths.max() - 1, "f": fall, "Home": 1}
    for key, step in (walk | {"ArrowRight": 2}).items():
        page.keyboard.press(key)
        assert step_of(page) == step
    page.wait_for_selector(f'#footage[data-shows="{longest} 1"]')
    board = page.inner_html("#board")
    page.fill("#scrubber", "3")
    assert step_of(page) == 4
    page.wait_for_selector(f'#footage[data-shows="{longest} 3"]')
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
    episode = Episode(
        seen, q, look_back(q, rewards, 0, 0.9), ending, reward_parts={MARKUP: rewards}
    )
    subject = Subject(Path(MARKUP), model, [MARKUP] * 5, [MARKUP] * width)
    text = pages.render_page([pages.Tab(MARKUP, [subject], [episode], MARKUP)])
    assert len(text) < 150_000
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "page.html")
    for place in (
        "h1",
        ".outcome",
        "#q td",
        ".why td",
        ".input",
        "#use td",
        "#parts td",
        ".outcomes td",
        "#facts b",
    ):
        expect(page.locator(place).first).to_have_text(MARKUP)
    assert page.locator("img, #board, .map").count() == 0
    expect(page.locator("#omitted")).to_contain_text("no Q bars")
    page.click("#fall")
    assert step_of(page) == 251


def test_successes_are_cut_short_before_failures(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(reels, "MAX_FRAMES", 50)
    subject = Subject.of_model(load_model(HIGHWAY))
    seen = np.zeros((40, len(subject.observation_names)), np.float32)
    q = subject.q_values(seen)
    endings = [{"is_success": won, "episode": {"r": 0, "l": 40}} for won in (True, False)]
    episodes = [Episode(seen, q, look_back(q, np.zeros(40), 0, 0.9), x) for x in endings]
    text = pages.render_page([pages.Tab("", [subject], episodes)])
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "page.html")
    expect(page.locator("#omitted")).to_be_empty()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#omitted")).to_contain_text("30 steps")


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
