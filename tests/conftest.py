import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

settings.register_profile("gdqn", derandomize=True, deadline=None, database=None)
settings.load_profile("gdqn")


@pytest.fixture(scope="session")
def godot():
    from gdqn.engine import find_godot

    return find_godot()


@pytest.fixture(scope="session")
def game_binary():
    """CrossTheRoad, exported with real Godot."""
    from gdqn.engine import cached_game

    return cached_game()


@pytest.fixture
def gdqn(tmp_path, monkeypatch):
    """Runs a command with --json in this process, from an empty folder. Errors are raised."""
    from gdqn.cli.app import app

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        run.notes = result.stderr
        return json.loads(result.stdout)

    return run


def export_test_game(godot, name, folder, addon=None):
    from gdqn.engine import export_game
    from gdqn.export.addon import addon_files

    addon = addon or addon_files()
    files = {f"addons/gdqn/{file}": content for file, content in addon.items()}
    return export_game(godot, folder / name, Path(__file__).parent / "games" / name, files)


@pytest.fixture(scope="session")
def probe_binary(godot, tmp_path_factory):
    """tests/games/probe: an outside game that can be told how to behave."""
    return export_test_game(godot, "probe", tmp_path_factory.mktemp("probe"))


@pytest.fixture(scope="session")
def playground_binary(godot, tmp_path_factory):
    """tests/games/playground: small games that use the addon."""
    return export_test_game(godot, "playground", tmp_path_factory.mktemp("playground"))


@pytest.fixture(scope="session")
def project_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("project_cache")


@pytest.fixture
def own_cache(godot, project_cache, monkeypatch):
    """Keeps the copies that --project makes, and their saved games, out of the user's folders."""
    monkeypatch.setenv("GODOT", str(godot.path))
    monkeypatch.setenv("GDQN_CACHE", str(project_cache / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(project_cache / "data"))


def game_flags(binary, *arguments):
    return ["--env-path", binary, *(f"--game-arg=--{argument}" for argument in arguments)]


@pytest.fixture
def display(monkeypatch):
    """A virtual screen, set as DISPLAY."""
    if not shutil.which("Xvfb"):
        pytest.fail("Install Xvfb: `sudo apt install xvfb libgl1-mesa-dri`.", pytrace=False)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        yield
        server.terminate()
