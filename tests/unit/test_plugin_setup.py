"""`gdqn install-addon` turns the dock on, and changes nothing else in project.godot."""

import sys

import pytest

from gdqn.errors import GdqnError

OURS = '"res://addons/gdqn/plugin.cfg"'
ON = f"enabled=PackedStringArray({OURS})"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('\ufeff[a]\nname="é"\n', f'\ufeff[a]\nname="é"\n\n[editor_plugins]\n\n{ON}\n'),
        ("[editor_plugins]\n\nenabled=PackedStringArray()\n", f"[editor_plugins]\n\n{ON}\n"),
        (
            '[editor_plugins]\nenabled=PackedStringArray("res://x.cfg")\n[z]\n',
            f'[editor_plugins]\nenabled=PackedStringArray({OURS}, "res://x.cfg")\n[z]\n',
        ),
        (
            "[editor_plugins]\n[z]\nenabled=PackedStringArray()\n",
            f"[editor_plugins]\n\n{ON}\n[z]\nenabled=PackedStringArray()\n",
        ),
        (f"[editor_plugins]\n{ON}", f"[editor_plugins]\n{ON}"),
    ],
)
def test_the_plugin_is_turned_on(gdqn, tmp_path, before, after, newline):
    settings = tmp_path / "project.godot"
    settings.write_bytes(before.replace("\n", newline).encode())
    gdqn("install-addon", tmp_path)
    assert settings.read_bytes() == after.replace("\n", newline).encode()
    assert (tmp_path / ".godot" / "gdqn_python.txt").read_text().strip() == sys.executable


def test_an_update_leaves_it_off(gdqn, tmp_path):
    settings = tmp_path / "project.godot"
    settings.touch()
    gdqn("install-addon", tmp_path)
    settings.write_text("config_version=5\n")
    gdqn("install-addon", tmp_path)
    assert settings.read_text() == "config_version=5\n"


def saved_with(version):
    return f'config_version=5\n[application]\nconfig/features=PackedStringArray("{version}", "C#")'


@pytest.mark.parametrize(
    ("text", "version"),
    [(saved_with("4.1"), "4.1"), (saved_with("4.2"), "4.2"), ("config_version=4", "3")],
)
def test_a_project_of_an_older_godot_is_refused_untouched(text, version, gdqn, tmp_path):
    (tmp_path / "project.godot").write_text(text)
    with pytest.raises(GdqnError, match=f"saved with Godot {version}, and the addon needs 4.3"):
        gdqn("install-addon", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


@pytest.mark.parametrize("version", ["4.3", "4.10"])
def test_a_project_of_a_newer_godot_gets_the_addon(version, gdqn, tmp_path):
    (tmp_path / "project.godot").write_text(saved_with(version))
    assert "plugin.cfg" in gdqn("install-addon", tmp_path)["written"]
