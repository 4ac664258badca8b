"""Reading a user's project, and keeping its copies. A stand-in counts Godot's imports."""

import os
import shutil
from pathlib import Path

import pytest

from gdqn.bridge.options import GameOptions
from gdqn.engine import project_cache, project_copy
from gdqn.engine.godot import Godot
from gdqn.engine.project_index import ProjectIndex
from gdqn.engine.shared_state import kept_to_own_copy
from gdqn.engine.user_project import UserProject
from gdqn.errors import GdqnError
from gdqn.settings import validated

SETTINGS = """config_version=5
[application]
run/main_scene="uid://main"
config/features=PackedStringArray("4.2", "C#")
[autoload]
Score="*res://score.gd"
Maths="*res://maths.gd"
"""
FILES = {
    "project.godot": SETTINGS,
    "levels/My Level.tscn": '[gd_scene format=3 uid="uid://main"]\n[ext path="res://hero.gd"]\n',
    "hero.gd": "extends Node\nvar sword: Sword\nfunc hit():\n\tScore.points += Maths.twice(1)\n",
    "sword.gd": "class_name Sword\n# get_tree().root\nstatic var count := 0\n",
    "menu.gd": "func play():\n\tScore.points = 0\n",
    "score.gd": "extends Node\nvar points := 0\n",
    "maths.gd": "extends Node\nfunc twice(x):\n\tvar y = 2 * x\n\treturn y\n",
    "hero.png": "pixels",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "game", FILES)


@pytest.fixture
def imports(tmp_path, monkeypatch):
    folders = []

    def run(_command, _seconds, _environment, folder):
        folders.append(folder)
        write(folder, {".godot/global_script_class_cache.cfg": '"class": &"Sword"'})

    monkeypatch.setattr(project_copy, "run", run)
    monkeypatch.setenv("GDQN_CACHE", str(tmp_path / "cache"))
    return folders


def opened(project, copies=None):
    return UserProject(project, None, copies, Godot(Path(__file__), "4.6.3.stable"), print)


def copy_of(project):
    copy = opened(project)
    copy.release()
    return copy.folder


def test_what_is_no_part_of_the_game_is_left_out(project):
    others = [".git/HEAD", "logs/sb3/a/checkpoint.pt", "art/.gdignore", "art/big.psd"]
    others += ["run/run.json", "run/config.yaml", "run/tensorboard/events", "hero.gd.tmp"]
    others += ["venv/pyvenv.cfg", "build/game.exe", "build/game.pck", "demo/project.godot"]
    write(project, dict.fromkeys([*others, "run/mine.gd", "levels.pck"], ""))
    (project / "levels" / "loop").symlink_to(project)
    assert set(ProjectIndex(project).files) == {*FILES, "run/mine.gd", "levels.pck"}


@pytest.mark.parametrize(
    "typed",
    [
        *("res://levels/My Level.tscn", "uid://main", "levels\\My Level.tscn"),
        *("game/levels/My Level.tscn", "./LEVELS/my level.tscn", "levels/My Level"),
    ],
)
def test_a_scene_is_found_however_it_is_typed(project, monkeypatch, typed):
    monkeypatch.chdir(project.parent)
    options = GameOptions(project="game/project.godot", scene=typed)
    assert ProjectIndex(options.project).scene(options.scene) == "levels/My Level.tscn"


def test_settings_saved_on_windows_are_read(project):
    write(project, {"project.godot": "\ufeff" + SETTINGS.replace("\n", "\r\n")})
    assert ProjectIndex(project).scene(None) == "levels/My Level.tscn"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"project.godot": "config_version=4\n"}, "Godot 3 project"),
        ({"project.godot": "config_version=5\n"}, "no main scene.*--scene: levels/My Level.tscn"),
        ({"levels/My Level.tscn": "[gd_scene]"}, "has no scene uid://main"),
        ({"Player.cs": ""}, "C# scripts, such as Player.cs.*--env-path"),
    ],
)
def test_a_project_that_cannot_run_is_refused_before_any_import(project, imports, files, message):
    with pytest.raises(GdqnError, match=message):
        opened(write(project, files))
    assert not imports


def test_a_scene_needs_its_project(project):
    with pytest.raises(GdqnError, match="give --project too"):
        validated(GameOptions, {"scene": "a.tscn"})
    with pytest.raises(GdqnError, match="outside the project"):
        validated(GameOptions, {"project": project, "scene": "../a.tscn"})


@pytest.mark.parametrize(
    ("files", "is_imported"),
    [
        ({"hero.png": "pixels", "policy.json": "{}"}, False),
        ({"hero.gd": "extends Node\n"}, False),
        ({"levels/My Level.tscn": '[gd_scene load_steps=2 format=3 uid="uid://main"]\n'}, False),
        ({"hero.png": "PIXELS"}, True),
        ({"hero.gd": "class_name Hero extends Node\n"}, True),
        ({"addons/godot_rl_agents/Onnx.cs": ""}, True),
        ({".godot/imported/hero.png-1.ctex": "the editor's"}, True),
    ],
)
def test_a_change_is_copied_and_imported_only_if_it_must_be(project, imports, files, is_imported):
    copy = copy_of(project)
    assert copy_of(write(project, files)) == copy
    assert len(imports) == 1 + is_imported
    assert {name: (copy / name).read_text() for name in files} == files


def test_a_copy_follows_deletions_and_mends_itself(project, imports):
    copy = write(copy_of(project), {"hero.png.import": ""})
    (project / "hero.png").unlink()
    (copy / "hero.gd").unlink()
    copy_of(project)
    assert [path.name for path in copy.glob("hero.*")] == ["hero.gd"]


def test_an_interrupted_import_is_made_again(project, imports, monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    copy = copy_of(project)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(project_copy, "run", interrupt)
        opened(write(project, {"hero.png": "new"}))
    copy_of(write(project, {"hero.png": "pixels"}))
    assert ((copy / "hero.png").read_text(), len(imports)) == ("pixels", 2)


def test_the_cache_is_bounded_and_keeps_what_is_in_use(project, imports, tmp_path):
    held = [opened(write(project, {"notes.txt": str(number)})) for number in range(4)]
    assert [(copy.folder / "notes.txt").read_text() for copy in held] == list("0123")
    for copy in held[1:]:
        copy.release()
    own = copy_of(project).parents[1]
    assert len(list(own.glob("*/project"))) == 3  # The held one, the latest and a spare.
    os.utime(own, (0, 0))
    for number in range(project_cache.KEPT_PROJECTS + 2):
        copy_of(shutil.copytree(project, tmp_path / str(number)))
    assert len(list(own.parent.iterdir())) == project_cache.KEPT_PROJECTS + 1
    assert held[0].folder.is_dir()


def test_what_copies_still_share_is_named(project, imports):
    assert opened(project).warnings() == []
    (warning,) = opened(project, copies=2).warnings()
    assert warning.split("\n  ")[1:] == [
        "res://hero.gd:4 (the autoload Score)",
        "res://sword.gd:3 (a static variable)",
    ]


@pytest.mark.parametrize(
    ("line", "is_kept_to_its_copy"),
    [
        ("get_tree().reload_current_scene.call_deferred()", True),
        ('get_tree().call_deferred("reload_current_scene")', True),
        ("get_tree().root.add_child(bullet)", True),
        ("if get_tree().current_scene == self:", True),
        ("get_tree().current_scene = level", False),
        ("await get_tree().create_timer(1).timeout", False),
        ('get_tree().root.get_node("Score")', False),
        ("body.get_tree().current_scene", False),
    ],
)
def test_a_script_is_kept_to_its_copy(line, is_kept_to_its_copy):
    expected = line.replace("get_tree()", "GdqnCopies.tree_of(self)")
    assert kept_to_own_copy(line) == (expected if is_kept_to_its_copy else line)


def test_a_failure_to_load_names_the_version_and_an_unimported_blend(project, imports):
    write(project, {"car.blend": "", "hero.gd": 'const CAR = preload("res://car.blend")'})
    version, blend = opened(project).likely_causes()
    assert "saved with Godot 4.2" in version
    assert "imports car.blend" in blend
    write(project, {".godot/imported/car.blend-0123.scn": ""})
    assert opened(project).likely_causes() == [version]
