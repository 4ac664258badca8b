"""run.py in a small checkout of its own, where a script stands in for pip and for gdqn."""

import ast
import os
import pty
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from checkout import BARE, ROOT, Checkout

TOOLS = ("optuna", "playwright", "mypy")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "my [clöne]")


def read_until(stream, word):
    assert any(word in line for line in stream)


def test_it_sets_up_once_and_again_when_the_requirements_change(checkout, tmp_path):
    out, errors, _ = checkout.run("train", "a b")
    assert out == f"{tmp_path} ['train', 'a b']\n"
    assert errors == "Setting up .venv (a few minutes, once)...\n"
    assert "--no-deps godot-rl==" in (checkout.root / ".venv/gdqn-setup.log").read_text()
    assert checkout.run("train")[1:] == ("", 0)
    assert checkout.installs() == 1
    (checkout.root / "requirements.txt").write_text("six==1.17.0\n")
    checkout.run("train")
    assert checkout.installs() == 2


def test_a_failed_set_up_is_finished_by_the_next_run(checkout):
    (checkout.root / "failure").write_text("Unheard of")
    out, errors, code = checkout.run("train")
    assert (out, code) == ("", 1)
    assert "Unheard of" in errors and "gdqn-setup.log" in errors and errors.count("\n") < 20
    (checkout.root / "failure").unlink()
    half = checkout.add_package("numpy-1", "METADATA")
    whole = checkout.add_package("torch-2+cpu", "INSTALLER")
    _, errors, code = checkout.run("train")
    assert (code, half.exists(), whole.exists()) == (0, False, True)


@pytest.mark.parametrize(
    ("printed", "remedy"),
    [
        ("Retrying after NewConnectionError\nNo matching distribution", "Check the network"),
        ("No matching distribution found for torch", "no build of a package for this system"),
        ("OSError: [Errno 28] No space left on device", "The disk is full"),
        ("[WinError 206] The filename or extension is too long", "too long for Windows"),
    ],
)
def test_a_failure_gets_the_remedy_of_its_cause(printed, remedy, checkout):
    (checkout.root / "failure").write_text(printed)
    assert remedy in checkout.run("train")[1]


def test_a_terminal_gets_one_line_that_is_drawn_again(checkout):
    ours, theirs = pty.openpty()
    command = [sys.executable, checkout.root / "run.py", "train"]
    subprocess.run(command, env=BARE, stderr=theirs, stdout=subprocess.DEVNULL, check=True)
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert shown.count(b"\rSetting up .venv") > 1 and b"\n" not in shown


def test_tools_are_installed_once_a_command_needs_them(checkout):
    def tools_after(*args):
        checkout.run(*args)
        return [word for word in checkout.asked_for() if word.startswith(TOOLS)]

    assert tools_after("train", "--run-dir", "sweep") == []
    assert tools_after("--events", "train", "--parent=1", "sweep") == ["optuna>=5.1"]
    assert tools_after("test") == ["optuna>=5.1", "playwright"]
    assert tools_after("lint") == ["optuna>=5.1", "playwright", "mypy"]
    assert tools_after("test") == ["optuna>=5.1", "playwright", "mypy"]
    assert checkout.installs() == 1


def test_training_needs_no_pip_after_the_tools_failed_to_install(checkout):
    checkout.run("train")
    (checkout.root / "failure").write_text("Retrying")
    assert checkout.run("test")[2] == 1
    assert checkout.run("train")[1:] == ("", 0)


def test_a_second_run_waits_for_the_orphaned_pip_of_the_first(checkout):
    (checkout.root / "pause").touch()
    with checkout.start("train") as first:
        checkout.wait_until_paused()
        first.kill()
        with checkout.start("train") as second:
            read_until(second.stderr, "Waiting")
            (checkout.root / "pause").unlink()
            first.communicate(timeout=60)
            assert "train" in second.communicate(timeout=60)[0]
    assert checkout.installs() == 2


def test_signals_reach_gdqn_and_its_exit_code_comes_back(checkout):
    with checkout.start("wait") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 7


def test_ending_a_set_up_ends_its_pip(checkout):
    (checkout.root / "pause").touch()
    with checkout.start("train") as process:
        checkout.wait_until_paused()
        (pip,) = psutil.Process(process.pid).children()
        process.terminate()
        assert process.wait(60) == 130
        read_until(process.stderr, "Interrupted")
        assert not pip.is_running()


def test_test_runs_pytest_in_the_checkout_with_the_users_arguments_last(checkout):
    out = checkout.run("test", "-n", "0")[0]
    assert out.startswith(f"{checkout.root} ['-n', '2'") and out.endswith("'-n', '0']\n")


def test_somebody_elses_unusable_venv_is_left_alone(checkout):
    (checkout.root / ".venv/bin/python").unlink()
    _, errors, code = checkout.run("train")
    assert code == 1 and "Rename or delete it" in errors
    assert (checkout.packages / "gdqn.py").exists()


def test_another_python_hands_over_to_a_supported_one_or_says_what_to_install(checkout):
    as_310 = (
        "import runpy, sys; sys.version_info = (3, 10); runpy.run_path('run.py', {}, '__main__')"
    )
    options = {"cwd": checkout.root, "env": BARE, "capture_output": True}
    command = [sys.executable, "-c", as_310, "train"]
    assert b"['train']" in subprocess.run(command, **options).stdout
    shutil.rmtree(checkout.root / ".venv")
    assert b"this is Python 3.10.\nInstall Python 3.14" in subprocess.run(command, **options).stderr


def test_it_has_no_syntax_that_python_2_lacks():
    nodes = list(ast.walk(ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 4))))
    assert not [node for node in nodes if isinstance(node, ast.JoinedStr | ast.Nonlocal)]
    assert not [n for n in nodes if getattr(n, "returns", None) or getattr(n, "annotation", None)]
