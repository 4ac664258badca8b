"""Opening the inspector's page in Chromium.

Tests import this before it loads as a plugin: PYTEST_DONT_REWRITE
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from gdqn.inspector.page import Tab, render_page
from gdqn.inspector.subject import Subject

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
    pages, faults = [], []

    def go(path, place="", width=1280, **options):
        address = Path(path).resolve().as_uri()
        page = browser.new_page(viewport={"width": width, "height": 720}, **options)
        pages.append(page)
        allowed = (address, "data:")
        page.on("request", lambda x: x.url.startswith(allowed) or faults.append(x.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(address + place)
        page.wait_for_selector("#position:not(:empty)")
        return page

    yield go
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page_of(tmp_path):
    """Writes the page of these models, the first of which played the episodes."""

    def write(models, episodes):
        path = tmp_path / "page.html"
        tab = Tab("Test", [Subject.of_model(model) for model in models], episodes)
        path.write_text(render_page([tab]), encoding="utf-8")
        return path

    return write


def numbers(page, selector):
    return np.array(page.locator(selector).all_text_contents(), float)


def step_of(page):
    return int(page.inner_text("#position").split()[1])
