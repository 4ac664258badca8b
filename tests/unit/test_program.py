"""`gdqn` as a process: its streams, its arguments and an early Ctrl+C."""

import json
import os
import subprocess
import sys

import pytest

from gdqn.cli import app

TABULAR = [sys.executable, "-m", "gdqn", "tabular", "--episodes", "300"]
INTERRUPTED_IMPORT = """
import runpy, signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == "orjson.orjson":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("gdqn", run_name="__main__")
"""
WITH_EXIT_HANDLER = """
import atexit, runpy, sys
from gdqn.cli import app
def command(**_):
    atexit.register(print, "cleaned up", end="")
    {ending}
app.app = command
runpy.run_module("gdqn", run_name="__main__")
"""


def run(command, folder, **environment):
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_pipe_gets_utf8_in_any_locale(tmp_path, encoding):
    done = run(TABULAR, tmp_path, PYTHONIOENCODING=encoding)
    assert done.returncode == 0 and "↓" in done.stdout.decode()


def test_a_tilde_after_an_equals_sign_is_the_home_folder(tmp_path):
    home = str(tmp_path / "home")
    run([*TABULAR, "--save=~/table.json"], tmp_path, HOME=home, USERPROFILE=home)
    assert json.loads((tmp_path / "home" / "table.json").read_text())
    assert not (tmp_path / "~").exists()


def test_a_file_in_place_of_a_folder_is_named(tmp_path):
    (tmp_path / "notes").write_text("mine")
    done = run([*TABULAR, "--plot", "notes"], tmp_path)
    assert done.returncode == 1 and b"notes: Part of that path is a file" in done.stderr


def test_a_name_that_is_no_text_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(app, "app", lambda **_: "caf\udce9".encode())
    with pytest.raises(SystemExit, match="1"):
        app.main()
    assert "is not valid text here" in capsys.readouterr().err


def test_ctrl_c_while_the_program_loads_ends_it_quietly(tmp_path):
    done = run([sys.executable, "-c", INTERRUPTED_IMPORT], tmp_path)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize(("ending", "code"), [("sys.exit(0)", 0), ("sys.exit(3)", 3), ("1 / 0", 1)])
def test_exit_handlers_run_and_the_exit_code_is_kept(tmp_path, ending, code):
    done = run([sys.executable, "-c", WITH_EXIT_HANDLER.format(ending=ending)], tmp_path)
    assert (done.returncode, done.stdout) == (code, b"cleaned up")
