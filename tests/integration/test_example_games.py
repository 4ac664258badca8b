"""The example games as they ship, and the addon's nodes inside the real editor."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from gdqn import paths
from gdqn.engine.export import parts
from gdqn.engine.steps import run
from gdqn.export.addon import install_addon

FOLDER = Path(__file__).parent
SCRIPT = FOLDER / "example_games.gd"
TESTS = re.findall(r"^func (test_\w+)", SCRIPT.read_text("utf-8"), re.MULTILINE)
PLUGIN = '[plugin]\nname="v"\ndescription=""\nauthor=""\nversion="1"\nscript="visit.gd"\n'
PROJECT = """config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/visit/plugin.cfg")
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The examples need nothing but the addon."""
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(paths.GODOT_PROJECT / "examples", folder / "examples")
    (folder / "project.godot").write_text(PROJECT)
    install_addon(folder)
    (folder / "addons/visit").mkdir()
    (folder / "addons/visit/plugin.cfg").write_text(PLUGIN)
    shutil.copy(FOLDER / "visit_examples.gd", folder / "addons/visit/visit.gd")
    return folder


@pytest.fixture(scope="module")
def editor_output(godot, project, tmp_path_factory):
    """This visit also imports the project."""
    home = str(tmp_path_factory.mktemp("home"))
    homes = ("HOME", "APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
    environment = os.environ | dict.fromkeys(homes, home)
    return run([godot.path, "--editor", "--headless", "--path", project], 400, environment)


@pytest.fixture(scope="module")
def outputs(godot, project, editor_output):
    command = [godot.path, "--headless", "--fixed-fps", "60", "--path", project, "--script"]
    output = run([*command, FOLDER.parent / "gdscript/runner.gd", "--", SCRIPT], 400)
    _, *pieces = re.split(r"^@@test .*::(.*)$", output, flags=re.MULTILINE)
    assert "@@test end" in output, output
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


@pytest.mark.parametrize("name", TESTS)
def test_game(outputs, name):
    assert "ERROR:" not in outputs[name], outputs[name]


def test_in_the_editor_sensors_draw_and_only_a_mistake_gets_a_warning(editor_output):
    assert "SCRIPT ERROR" not in editor_output, editor_output
    seen = json.loads(re.findall(r"^@@seen (.*)", editor_output, re.MULTILINE)[0])
    assert seen["lines"]["platformer: Player/Agent/Rays"] == 13
    assert seen["lines"]["tag: Hunter/Agent/Rays"] == 12
    assert seen["lines"]["tag: Runner/Agent/State"] == 1
    assert list(seen["warnings"]) == ["platformer: Player/Agent/Jump"]
    assert "'leap' is no action" in seen["warnings"]["platformer: Player/Agent/Jump"][0]


def test_add_child_node_can_list_every_class(project, editor_output):
    """Godot hides a class whose base it could not work out."""
    classes = (project / ".godot/global_script_class_cache.cfg").read_text()
    assert '"class": &"GdqnRayFan2D"' in classes
    assert '"base": &""' not in classes


def test_the_script_template_is_installed_and_compiles(godot, project, editor_output):
    template = "res://script_templates/GdqnAIController/agent.gd"
    assert (project / "script_templates/.gdignore").is_file()
    command = [godot.path, "--headless", "--path", project, "--check-only", "--script", template]
    assert "ERROR" not in run(command, 120)


def test_the_bundled_game_is_exported_without_the_examples(game_binary):
    assert b"examples/" not in parts(game_binary)[0].read_bytes()
