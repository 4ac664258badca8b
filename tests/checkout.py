"""A small checkout for run.py, where a script stands in for pip and for gdqn."""

import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
# No GPU, no other Python, and no other gdqn.
BARE = {**os.environ, "PATH": "", "PYTHONPATH": ""}

PIP = """
import pathlib, sys
print(*sys.argv[1:])
with open("pip.log", "a") as log:
    print(*sys.argv[1:], file=log)
if "--editable" in sys.argv and pathlib.Path("pause").exists():
    pathlib.Path("paused").touch()
    sys.stdin.read()
if pathlib.Path("failure").exists():
    sys.exit("Collecting six\\n" * 50 + pathlib.Path("failure").read_text())
"""
GDQN = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
if "fail" in sys.argv:
    sys.exit(3)
print(os.getcwd(), sys.argv[1:], flush=True)
while "wait" in sys.argv:
    time.sleep(0.01)  # A long wait would miss a signal that came just before it.
"""


class Checkout:
    def __init__(self, root):
        self.root = root
        venv.create(root / ".venv", symlinks=os.name != "nt")
        (self.packages,) = root.glob(".venv/[Ll]ib/**/site-packages")
        for name in ("run.py", "requirements.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, root)
        shutil.copytree(ROOT / "python/gdqn_launcher", root / "python/gdqn_launcher")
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
        return subprocess.Popen(command, cwd=self.root.parent, env=BARE, text=True, **pipes)

    def run(self, *args):
        process = self.start(*args)
        return (*process.communicate(timeout=60), process.returncode)

    def installs(self):
        return self.asked_for().count("--editable")

    def asked_for(self):
        return (self.root / "pip.log").read_text().split()

    def wait_until_paused(self):
        deadline = time.monotonic() + 60
        while not (self.root / "paused").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
