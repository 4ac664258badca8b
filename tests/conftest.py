import json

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
