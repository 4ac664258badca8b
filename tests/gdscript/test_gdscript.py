"""Runs every test_*.gd beside this file in one Godot, against the exported game's scripts."""

import re
from pathlib import Path

import pytest

from gdqn.engine.export import parts
from gdqn.engine.steps import run

FOLDER = Path(__file__).parent
SCRIPTS = sorted(FOLDER.glob("test_*.gd"))
TESTS = [
    f"{script.name}::{name}"
    for script in SCRIPTS
    for name in re.findall(r"^func (test_\w+)", script.read_text("utf-8"), re.MULTILINE)
]


@pytest.fixture(scope="module")
def outputs(godot, game_binary):
    """What Godot printed during each test. The editor's binary reports what a release hides."""
    pack, _ = parts(game_binary)
    command = [godot.path, "--headless", "--fixed-fps", "60", "--main-pack", pack]
    output = run([*command, "--script", FOLDER / "runner.gd", "--", *SCRIPTS], 120)
    _, *pieces = re.split(r"^@@test (.*)$", output, flags=re.MULTILINE)
    return {"all": output, **dict(zip(pieces[::2], pieces[1::2], strict=True))}


@pytest.mark.parametrize("name", TESTS)
def test_script(outputs, name):
    assert name in outputs, f"The test did not run:\n{outputs['all']}"
    assert "ERROR:" not in outputs[name], outputs[name]
