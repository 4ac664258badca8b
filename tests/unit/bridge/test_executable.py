import platform
import sys

import pytest

from gdqn.bridge.executable import find_executable
from gdqn.errors import GdqnError

BINARIES = {
    ("linux", "x86_64"): "game.x86_64",
    ("linux", "aarch64"): "game.arm64",
    ("win32", "AMD64"): "game.exe",
    ("darwin", "arm64"): "game.app/Contents/MacOS/My Game",
}


@pytest.fixture
def found(tmp_path, monkeypatch):
    """Looks in a folder that has an export for every system."""
    for name in BINARIES.values():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)

    def find(typed, system, processor):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", system)
            patch.setattr(platform, "machine", lambda: processor)
            return find_executable(tmp_path / typed).relative_to(tmp_path).as_posix()

    return find


@pytest.mark.parametrize("typed", ["game", "game.exe", "game.app"])
def test_each_system_takes_its_own_export(typed, found):
    assert {machine: found(typed, *machine) for machine in BINARIES} == BINARIES


def test_a_config_that_names_the_linux_export_works_on_windows(found):
    assert found("game.x86_64", "win32", "AMD64") == "game.exe"


def test_another_systems_export_is_taken_only_if_it_is_named(found, tmp_path):
    (tmp_path / "game.x86_64").unlink()
    assert found("game.exe", "linux", "x86_64") == "game.exe"
    with pytest.raises(GdqnError, match="for this system"):
        found("game", "linux", "x86_64")
