"""What Windows users have in place of Godot's own binary."""

import os

import pytest

from gdqn.engine import find_godot
from gdqn.errors import GdqnError


@pytest.mark.parametrize("wrapper", ["Godot_console.exe", "Godot.console.exe", "GodotCONSOLE.EXE"])
def test_a_console_wrapper_leads_to_the_engine_beside_it(wrapper, fake_godot):
    engine = fake_godot("a/Godot.exe", template=False)
    assert find_godot(fake_godot(f"a/{wrapper}", template=False)).runtime == engine


@pytest.mark.parametrize("line", ['\ufeffpath = "{}"\r\n', "path = {}\nargs = --verbose"])
def test_a_scoop_shim_leads_to_its_target(line, fake_godot):
    engine = fake_godot("my äpps/godot.exe", template=False)
    wrapper = fake_godot("my äpps/godotconsole.exe", template=False)
    shim = fake_godot("shims/godot.exe", template=False)
    shim.with_suffix(".shim").write_bytes(line.format(wrapper).encode())
    assert find_godot(shim).runtime == engine


@pytest.mark.parametrize(("name", "content"), [("godot.cmd", b"@echo off"), ("godot.exe", b"MZ")])
def test_another_launcher_is_refused_or_passed_over(name, content, fake_godot, monkeypatch):
    launcher, engine = fake_godot(f"a/{name}"), fake_godot("b/godot")
    launcher.write_bytes(content)
    with pytest.raises(GdqnError, match="only starts another program"):
        find_godot(launcher)
    launcher.with_name("godot").symlink_to(launcher)
    monkeypatch.setenv("PATH", f"{launcher.parent}{os.pathsep}{engine.parent}")
    assert find_godot().path == engine
