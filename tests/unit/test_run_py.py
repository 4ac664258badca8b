"""run.py in a small checkout of its own, where a script stands in for pip and for gdqn."""

import ast
import os
import select
import shutil
import signal
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]

PIP = """
import pathlib, sys
with open("pip.log", "a") as log:
    print(sys.argv[-1], file=log)
if pathlib.Path("pause").exists():
    print("paused", flush=True)
    sys.stdin.read()
sys.exit(pathlib.Path("offline").exists())
"""
GDQN = """
import os, signal, sys
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
print(os.getcwd(), sys.argv[1:], flush=True)
if "wait" in sys.argv:
    sys.stdin.read()
"""


class Checkout:
    def __init__(self, root):
        self.root = root
        venv.create(root / ".venv", symlinks=True)
        (self.packages,) = root.glob(".venv/lib/*/site-packages")
        for name in ("run.py", "requirements.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, root)
        for name, source in {"pip": PIP, "gdqn": GDQN, "pytest": GDQN}.items():
            (self.packages / f"{name}.py").write_text(source)
        self.add_package("pip-1", "INSTALLER")

    def add_package(self, name, file):
        record = self.packages / f"{name}.dist-info"
        record.mkdir()
        (record / file).touch()
        return record

    def start(self, *args):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, self.root / "run.py", *args]
        return subprocess.Popen(command, cwd=self.root.parent, text=True, **pipes)

    def run(self, *args):
        process = self.start(*args)
        return (*process.communicate(timeout=60), process.returncode)

    def installs(self):
        return (self.root / "pip.log").read_text().split().count("requirements.txt")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "my [clöne]")


def read_until(stream, word):
    assert any(word in line for line in stream)


def test_it_sets_up_once_and_again_when_the_requirements_change(checkout, tmp_path):
    assert checkout.run("train", "a b")[0] == f"{tmp_path} ['train', 'a b']\n"
    assert checkout.run("train")[1:] == ("", 0)
    assert checkout.installs() == 1
    (checkout.root / "requirements.txt").write_text("six==1.17.0\n")
    checkout.run("train")
    assert checkout.installs() == 2


def test_a_failed_set_up_is_finished_by_the_next_run(checkout):
    (checkout.root / "offline").touch()
    out, errors, code = checkout.run("train")
    assert (out, code) == ("", 1) and "run the same command again" in errors
    (checkout.root / "offline").unlink()
    half = checkout.add_package("numpy-1", "METADATA")
    whole = checkout.add_package("torch-2+cpu", "INSTALLER")
    _, errors, code = checkout.run("train")
    assert (code, half.exists(), whole.exists()) == (0, False, True)
    assert "CUDA" not in errors


@pytest.mark.parametrize(("kill_first", "installs"), [(False, 1), (True, 2)])
def test_a_second_run_waits_for_the_first_or_for_its_orphaned_pip(kill_first, installs, checkout):
    (checkout.root / "pause").touch()
    with checkout.start("train") as first:
        read_until(first.stderr, "paused")
        if kill_first:
            first.kill()
        with checkout.start("train") as second:
            read_until(second.stderr, "Waiting")
            (checkout.root / "pause").unlink()
            first.communicate(timeout=60)
            assert "train" in second.communicate(timeout=60)[0]
    assert checkout.installs() == installs


def test_signals_reach_gdqn_and_its_exit_code_comes_back(checkout):
    with checkout.start("wait") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 7


def test_ending_a_set_up_ends_its_pip(checkout):
    (checkout.root / "pause").touch()
    with checkout.start("train") as process:
        read_until(process.stderr, "paused")
        process.terminate()
        assert process.wait(60) == 130
        read_until(process.stderr, "Interrupted")
        # pip shares this pipe, so the pipe ends only once pip has.
        assert select.select([process.stderr], [], [], 60)[0] and not process.stderr.read()


def test_test_runs_pytest_in_the_checkout_with_the_users_arguments_last(checkout):
    out = checkout.run("test", "-n", "0")[0]
    assert out.startswith(f"{checkout.root} ['-n', '2'") and out.endswith("'-n', '0']\n")


def test_somebody_elses_unusable_venv_is_left_alone(checkout):
    (checkout.root / ".venv/bin/python").unlink()
    _, errors, code = checkout.run("train")
    assert code == 1 and "Rename or delete it" in errors
    assert (checkout.packages / "gdqn.py").exists()


def test_another_python_hands_over_to_a_supported_one_or_says_what_to_install(checkout):
    as_313 = (
        "import runpy, sys; sys.version_info = (3, 13); runpy.run_path('run.py', {}, '__main__')"
    )
    options = {"cwd": checkout.root, "env": {**os.environ, "PATH": ""}, "capture_output": True}
    command = [sys.executable, "-c", as_313, "train"]
    assert b"['train']" in subprocess.run(command, **options).stdout
    shutil.rmtree(checkout.root / ".venv")
    assert b"this is Python 3.13.\nInstall Python 3.12" in subprocess.run(command, **options).stderr


def test_it_has_no_syntax_that_python_2_lacks():
    nodes = list(ast.walk(ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 4))))
    assert not [node for node in nodes if isinstance(node, ast.JoinedStr | ast.Nonlocal)]
    assert not [n for n in nodes if getattr(n, "returns", None) or getattr(n, "annotation", None)]


def test_the_pins_cover_every_dependency_and_extra():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith(("#", "--"))]
    versions = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            assert versions[canonicalize_name(needed.name)] in needed.specifier, needed
