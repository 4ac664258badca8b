"""The manual is run: its commands at smoke size, its Python as printed, and its guide in Godot."""

import re
import shlex
import shutil
from pathlib import Path

import psutil
import pytest
import typer.main
from typer.testing import CliRunner

from gdqn.cli.app import app
from gdqn.dqn.config import TrainConfig
from gdqn.engine import export_game
from gdqn.engine.steps import run
from gdqn.packages import INSTALL_GODOT_RL

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SMALL_RUN = (
    "--set n_parallel=1 --set n_envs=16 --set learning_starts=200 --set eval_freq=1000 "
    "--set n_eval_episodes=4 --set n_final_episodes=4 --set total_timesteps=1000"
)
# Put after a command's own options, these win.
SMOKE = {
    "train": SMALL_RUN,
    "sweep": f"{SMALL_RUN} --set stop_success_rate=null",
    "truth": "--timesteps 300",
    "eval": "--episodes 16",
    "check": "--timesteps 100",
}
# These replace the value of an option that a command already has.
SMALLER = {"--episodes": "4", "--seeds": "2", "--trials": "1", "--seconds": "0.2", "--copies": "2"}
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://catcher.gd" id="1"]
[ext_resource type="Script" path="res://addons/gdqn/trainer_link.gd" id="2"]
[node name="Main" type="Node"]
[node name="Catcher" type="Node" parent="."]
script = ExtResource("1")
[node name="Link" type="Node" parent="."]
script = ExtResource("2")
"""
PLAYER = """[node name="Player" type="Node" parent="."]
script = ExtResource("3")
policy_file = "res://policy.json"
[node name="Tally" type="Node" parent="."]
script = ExtResource("4")
"""
PLAYER_SCRIPTS = """[ext_resource type="Script" path="res://addons/gdqn/policy_player.gd" id="3"]
[ext_resource type="Script" path="res://tally.gd" id="4"]
"""
TALLY = """extends Node
func _ready():
	$"../Player".episode_ended.connect(func(_agent, _reward, info): print(info["outcome"]))
"""
# What docs/own_game.md has its reader add to the scene.
GUIDE_SCRIPTS = """[ext_resource type="Script" path="res://agent.gd" id="agent"]
[ext_resource type="Script" path="res://addons/gdqn/sensors/ray_fan_2d.gd" id="rays"]
[ext_resource type="Script" path="res://addons/gdqn/sensors/body_state_2d.gd" id="state"]
[ext_resource type="Script" path="res://addons/gdqn/input_action.gd" id="action"]
"""
GUIDE_NODES = """[node name="Agent" type="Node" parent="Player"]
script = ExtResource("agent")
max_episode_seconds = 15.0
[node name="Rays" type="Node" parent="Player/Agent"]
script = ExtResource("rays")
[node name="State" type="Node" parent="Player/Agent"]
script = ExtResource("state")
[node name="Move" type="Node" parent="Player/Agent"]
script = ExtResource("action")
actions = Array[StringName]([&"ui_left", &"ui_right"])
[node name="Jump" type="Node" parent="Player/Agent"]
script = ExtResource("action")
actions = Array[StringName]([&"ui_accept"])
[connection signal="body_entered" from="Lava" to="Player/Agent" method="lose"]
[connection signal="body_entered" from="Flag" to="Player/Agent" method="win"]
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line.replace("python run.py", "gdqn"), comments=True) for line in lines]


def at_smoke_size(words):
    name, words = words[1], words[1:]
    words = [SMALLER.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    extra = SMOKE.get(name, "")
    if name == "tabular" and "--load" not in words:
        extra = "--episodes 100"
    if name == "inspect" and "--html" in words and "--obs" not in words:
        extra = "--episodes 4"
    if name == "play" and not {"--editor", "--headless", "--record"} & set(words):
        extra = "--record smoke.gif --seconds 0.1"
    return [*words, *extra.split()]


def new_project(folder):
    folder.mkdir()
    (folder / "project.godot").write_text('[application]\nrun/main_scene="res://main.tscn"\n')
    (folder / "catcher.gd").write_text(blocks(ROOT / "docs" / "scripted_agents.md", "gdscript")[0])
    (folder / "main.tscn").write_text(SCENE)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda x: x.name)
def test_the_commands_of_a_page_run(page, gdqn, display, probe_binary, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "editor settings"))
    new_project(tmp_path / "my_game")
    (tmp_path / "my_game.x86_64").symlink_to(probe_binary)
    shutil.copy(probe_binary.with_suffix(".pck"), tmp_path / "my_game.pck")
    for words in commands(page):
        assert words[0] == "gdqn"
        if words[1] == "test":
            continue
        result = gdqn(*at_smoke_size(words))
        assert result, words
        if "--editor" in words:
            editor = psutil.Process(result["pid"])
            editor.kill()
            editor.wait()


def test_the_library_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(ROOT / "docs" / "library.md", "python"):
        exec(block, {})
    assert float(capsys.readouterr().out) > 0.8
    assert list(Path("ppo_checkpoints").glob("*.zip"))


def test_a_scripted_agent_is_trained_and_shipped(gdqn, godot, tmp_path):
    project = tmp_path / "my_game"
    new_project(project)
    gdqn("install-addon", project)
    game = export_game(godot, tmp_path / "training" / "my_game", project)
    assert gdqn("eval", "random", "--env-path", game)["success_rate"] < 0.3
    assert gdqn("train", "--env-path", game, "--timesteps", 10_000)["success_rate"] > 0.9

    gdqn("export-model", "--format", "godot", "--out", project / "policy.json")
    (project / "tally.gd").write_text(TALLY)
    (project / "main.tscn").write_text(SCENE.replace("[node", PLAYER_SCRIPTS + "[node", 1) + PLAYER)
    game = export_game(godot, tmp_path / "shipped" / "my_game", project)
    log = run([game, "--headless", "--fixed-fps", "60", "--quit-after", "10000"], 60)
    assert log.count("caught") > 80 > 5 * log.count("missed")


def test_the_guide_makes_an_agent_of_a_plain_platformer(gdqn, tmp_path):
    project = shutil.copytree(ROOT / "tests" / "games" / "plain_platformer", tmp_path / "my_game")
    gdqn("install-addon", project)
    player, agent = blocks(ROOT / "docs" / "own_game.md", "gdscript")
    plain = (project / "player.gd").read_text().splitlines()
    new_lines = [line for line in (player + agent).splitlines() if line and line not in plain]
    assert len(new_lines) <= 15
    (project / "player.gd").write_text(player)
    (project / "agent.gd").write_text(agent)
    scene = (project / "level.tscn").read_text()
    scene = scene.replace("[sub_resource", GUIDE_SCRIPTS + "[sub_resource", 1)
    (project / "level.tscn").write_text(
        scene.replace("[connection", GUIDE_NODES + "[connection", 1)
    )
    checked = gdqn("check", "--project", project, "--copies", 4, "--timesteps", 4_200)
    assert [finding for finding in checked["findings"] if finding["code"] != "slow"] == []
    assert not checked["unchecked"] and checked["behaviors"]["shared_policy"]["outcomes"]["lost"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]


def test_every_config_key_and_page_is_listed():
    assert {*TrainConfig.model_fields} <= {
        *re.findall(r"`(\w+)`", (ROOT / "docs" / "config.md").read_text())
    }
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])


def test_the_install_page_gives_the_line_that_the_errors_give():
    assert f"{INSTALL_GODOT_RL}\n" in blocks(ROOT / "docs" / "install.md", "text")


@pytest.mark.parametrize("name", sorted(typer.main.get_command(app).commands))
def test_every_help_has_an_example(name):
    assert f"Example: gdqn {name}" in CliRunner().invoke(app, [name, "--help"]).stdout
