"""How the page looks and handles, on a laptop and on a phone."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import numbers, step_of
from gdqn.inspector import reels
from gdqn.tabular.table import QTable, save_table
from handmade import linear_model, played, random_model
from support import layout_of

pytest_plugins = ["browsing"]

MOVE = {"move": {"size": 2, "action_type": "discrete", "names": ["left", "right"]}}
LAYOUT = layout_of(MOVE)
# The pairs of neighbouring cells whose texts are less than 3 pixels apart.
CROWDED = """() => [...document.querySelectorAll("td + td, .open > span + span")].filter((cell) => {
  const [before, own] = [cell.previousElementSibling, cell].map((node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  });
  return before.width && own.width && own.left - before.right < 3;
}).map((cell) => cell.parentElement.innerText)"""


def noise(steps, width=2):
    return np.random.default_rng(0).normal(size=(steps, width)).astype(np.float32)


@pytest.fixture
def plain_page(page_of):
    model = random_model(LAYOUT)
    return page_of([model], [played(model, noise(40), -1, is_success=False) for _ in range(60)])


@pytest.mark.parametrize("width", [1280, 390])
def test_large_inputs_and_long_names_keep_their_columns_apart(page_of, visit, width):
    names = tuple(f"distance_to_the_nearest_enemy_behind_the_player.{axis}" for axis in "xy")
    move = {"move": MOVE["move"] | {"names": ["run_as_fast_as_possible_to_the_left", "right"]}}
    layout = layout_of(move, given_names=names)
    models = [linear_model(layout, {(0, 0): sign, (1, 1): -1}, [0, 0]) for sign in (1, -1)]
    seen = np.float32([[-98765.43, 21000.5], [210, -110], [-45678.9, -87654.3]])
    page = visit(page_of(models, [played(models[0], seen, -54321)]), width=width)
    for _ in seen:
        assert page.evaluate(CROWDED) == []
        page.keyboard.press("ArrowRight")
    expect(page.locator(".why").first).to_contain_text("-87654")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate("fields.every((field) => field.scrollWidth <= field.clientWidth)")


@pytest.mark.parametrize("start", ["#timeline", "#scrubber"])
def test_a_swipe_only_scrolls_and_a_tap_seeks(plain_page, visit, start):
    page = visit(plain_page, "#episode=1&step=26", width=390, has_touch=True, is_mobile=True)
    box = page.locator(start).bounding_box()
    x, y = box["x"] + box["width"] / 3, box["y"] + box["height"] / 2
    session = page.context.new_cdp_session(page)
    for kind, moved in [("Start", 0), *(("Move", n) for n in range(5, 200, 15)), ("End", None)]:
        points = [] if moved is None else [{"x": x + moved / 10, "y": y - moved}]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_function("() => scrollY > 50")
    assert step_of(page) == 26
    page = visit(plain_page, "#episode=1&step=26", width=390, has_touch=True, is_mobile=True)
    page.tap("#timeline", position={"x": 66, "y": 40})
    expect(page.locator("#position")).to_have_text("Step 1 of 40")


def test_going_down_the_list_leaves_the_player_on_the_screen(plain_page, visit):
    page = visit(plain_page)
    for _ in range(35):
        page.keyboard.press("ArrowDown")
    expect(page.locator("#episodes li").nth(35)).to_have_attribute("aria-current", "true")
    assert page.evaluate("scrollY") == 0
    expect(page.locator("#episodes li").nth(35)).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#timeline")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("grid", [["SF", "FG"], None])
def test_a_tables_ties_are_no_choices_and_its_states_can_be_clicked(gdqn, visit, grid):
    q = np.array([[0, 0, 0, 0], [0.25, 0.75, 0, 0], [0, 0, 0.5, 0], [0, 0, 0, 0]])
    actions, visited = ["left", "down", "right", "up"], np.array([1, 1, 1, 0], bool)
    save_table(QTable(q, visited, actions, "toy", grid), Path("q.json"))
    gdqn("inspect", "q.json", "--html", "table.html")
    page = visit("table.html")
    assert page.locator("#q td:last-child").all_inner_texts() == ["tie"] * 4
    expect(page.locator(".states [aria-current]")).to_have_attribute("data-state", "0")
    if grid:
        assert page.inner_text(".states").split() == [
            "tie",
            "0.00",
            "↓",
            "0.75",
            "→",
            "0.50",
            "goal",
        ]
    else:
        assert numbers(page, ".states .greedy").tolist() == [0.75, 0.5]
    page.click(".states >> text=0.75")
    expect(page.locator("#position")).to_have_text("State 1")
    expect(page.locator(".states [aria-current]")).to_have_attribute("data-state", "1")
    assert numbers(page, "#q .best.value").tolist() == [0.75]
    assert page.locator("#use .share").all_inner_texts() == ["8.3%", "41.7%", "41.7%", "8.3%"]


def test_a_and_b_differ_by_more_than_colour(page_of, visit):
    models = [random_model(LAYOUT, seed=seed) for seed in (0, 1)]
    page = visit(page_of(models, [played(models[0], noise(9))]))

    def style(selector, name):
        return page.locator(selector).first.evaluate(f"(x) => getComputedStyle(x).{name}")

    assert page.locator("#q .tag").all_inner_texts() == ["A", "B"] * 2
    assert style("#timeline .a", "strokeDasharray") != style("#timeline .b", "strokeDasharray")
    assert style("#q .track.a i", "backgroundImage") != style("#q .track.b i", "backgroundImage")
    assert style(".means", "stroke") == style("#timeline .a", "stroke")


def test_a_long_episode_keeps_every_step_and_disagreement(page_of, visit, monkeypatch):
    monkeypatch.setattr(reels, "MAX_FRAMES", 30)
    models = [linear_model(LAYOUT, {(1, 0): weight}, [0.5, 0]) for weight in (0, 1)]
    seen = np.zeros((3000, 2), np.float32)
    seen[[1234, 2345], 0] = 1
    page = visit(page_of(models, [played(models[0], seen, 1)]), "#episode=1&step=1")
    expect(page.locator("#omitted")).to_contain_text("2,970 steps")
    for step in (1235, 2346):
        page.keyboard.press("d")
        assert step_of(page) == step
        expect(page.locator("#facts")).to_contain_text("A took leftB would take right")
    expect(page.locator("#q")).to_be_hidden()
    page.click("#cut a")
    expect(page.locator("#q")).to_be_visible()
    assert step_of(page) > 2900


def test_only_unnamed_inputs_get_the_hint(plain_page, page_of, visit):
    expect(visit(plain_page).locator("#naming")).to_contain_text("get_obs_names()")
    named = random_model(layout_of(MOVE, given_names=("x", "y")))
    assert visit(page_of([named], [played(named, noise(3))])).locator("#naming").count() == 0


def test_an_episode_and_step_can_be_linked_to(plain_page, visit):
    page = visit(plain_page, permissions=["clipboard-read", "clipboard-write"])
    page.click(".open >> nth=4")
    expect(page.locator("#episodes li").nth(4)).to_have_attribute("aria-current", "true")
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**#episode=5&step=2")
    page.click("#link")
    expect(page.locator("#link")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.reload()
    expect(page.locator("#position")).to_have_text("Step 2 of 40")
    expect(page.locator("#episodes li").nth(4)).to_have_attribute("aria-current", "true")
    assert step_of(visit(plain_page, "#episode=999&step=-4&behavior=nobody")) == 1


def test_space_presses_a_focused_button(plain_page, visit):
    page = visit(plain_page, "#episode=1&step=1")
    page.focus("#forward")
    page.keyboard.press("Space")
    assert step_of(page) == 2
    expect(page.locator("#play")).to_have_text("Play")
