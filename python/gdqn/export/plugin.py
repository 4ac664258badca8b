"""Getting an installed addon's dock ready: turning its plugin on, and telling it where gdqn is."""

import re
import sys
from pathlib import Path

from gdqn import atomic

PLUGIN = b'"res://addons/gdqn/plugin.cfg"'
# Git leaves this folder out, so no path of one machine reaches another. The dock reads the file.
INSTALLER = Path(".godot/gdqn_python.txt")
_SECTION = re.compile(rb"^\[editor_plugins\][ \t]*(?=[\r\n]|\Z)", re.MULTILINE)
_ENABLED = re.compile(rb"(?:(?!^\[).)*?^enabled\s*=\s*PackedStringArray\(\s*", re.M | re.S)


def note_installer(project: Path) -> None:
    atomic.write_bytes(project / INSTALLER, f"{sys.executable}\n".encode())


def enable_plugin(project: Path) -> None:
    """Changes nothing else in project.godot."""
    path = (project / "project.godot").resolve()
    settings = path.read_bytes()
    if PLUGIN not in settings:
        atomic.write_bytes(path, _with_plugin(settings))


def _with_plugin(settings: bytes) -> bytes:
    newline = b"\r\n" if b"\r\n" in settings else b"\n"
    line = b"enabled=PackedStringArray(" + PLUGIN + b")"
    section = _SECTION.search(settings)
    if not section:
        return (2 * newline).join([settings.rstrip(), b"[editor_plugins]", line]) + newline
    enabled = _ENABLED.match(settings, section.end())
    if not enabled:
        return settings[: section.end()] + 2 * newline + line + settings[section.end() :]
    before, after = settings[: enabled.end()], settings[enabled.end() :]
    return before + PLUGIN + (b"" if after.startswith(b")") else b", ") + after
