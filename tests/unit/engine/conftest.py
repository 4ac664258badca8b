import pytest

from gdqn import paths
from gdqn.engine import debian, official
from gdqn.errors import GdqnError


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """No Godot, an empty cache, and no way to download."""

    def offline(name):
        raise GdqnError("No network.")

    monkeypatch.setenv("GDQN_CACHE", str(tmp_path / "my cäche"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setattr(debian, "is_this_system", lambda: False)
    fetch = official._fetch
    monkeypatch.setattr(official, "_fetch", offline)
    return fetch


@pytest.fixture
def fake_godot(tmp_path):
    """Writes a program that prints a version and counts its calls, and a template beside it."""

    def write(name="bin/godot", version="4.6.3.stable.official.abc", template=True):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho >> "$0.calls"\necho "{version}"\n')
        path.chmod(0o755)
        if template:
            path.with_name("godot-template-release").write_bytes(b"\x7fELF")
        return path

    return write


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "package/bundled/godot_project"
    folder.mkdir(parents=True)
    (folder / "project.godot").write_text("config_version=5\n")
    monkeypatch.setattr(paths, "GODOT_PROJECT", folder)
    return folder
