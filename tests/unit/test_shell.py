import sys

import pytest

from gdqn.shell import command_line


@pytest.mark.parametrize(
    ("word", "on_windows", "elsewhere"),
    [
        ("--out=policy.json", "--out=policy.json", "--out=policy.json"),
        (r"logs\sb3\run", r"logs\sb3\run", r"'logs\sb3\run'"),
        (r"C:\My Games\a.exe", r'"C:\My Games\a.exe"', r"'C:\My Games\a.exe'"),
        ("cat&mouse", '"cat&mouse"', "'cat&mouse'"),
        ("my run\\", r'"my run\\"', r"'my run\'"),
        ('say "hi"', '"say ""hi"""', "'say \"hi\"'"),
        ("", '""', "''"),
    ],
)
def test_a_word_is_quoted_for_the_systems_shell(word, on_windows, elsewhere, monkeypatch):
    for system, expected in {"win32": on_windows, "linux": elsewhere, "darwin": elsewhere}.items():
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", system)
            line = command_line("gdqn", word)
        assert line == f"gdqn {expected}"
