"""A virtual environment that holds this checkout's gdqn."""

import hashlib
import os
import shutil
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

from gdqn_launcher import pytorch
from gdqn_launcher.lock import locked
from gdqn_launcher.steps import Steps

# Its caps cannot be met, so gdqn's package does not ask for it.
GODOT_RL = "godot-rl==0.8.2"


class Environment:
    def __init__(self, root: str | Path, folder: str | Path, pins: str | Path) -> None:
        """`pins` limits the versions that pip may choose. It is a file, from `root`."""
        self._root = Path(root)
        self._folder = Path(folder)
        self._pins = self._root / pins
        on_windows = sys.platform == "win32"
        self.python = self._folder / ("Scripts/python.exe" if on_windows else "bin/python")
        self._packages = "Lib/site-packages" if on_windows else "lib/python*/site-packages"
        self._pip = [str(self.python), "-m", "pip", "--disable-pip-version-check"]
        self._pinned = ["--constraint", str(pins)]
        # Empty while set-up is under way. Then it has the hash of what was asked for, and the
        # name of each extra that has been added.
        self._stamp = self._folder / "gdqn-stamp"

    def prepare(self, extras: list[str], is_supported: Callable[[list[str]], bool]) -> None:
        """Installs what is missing. `is_supported` judges the Python of an existing folder."""
        digest = self._digest()
        if self._done() >= {digest, *extras}:
            return
        log = self._folder / "gdqn-setup.log"
        with locked(Path(f"{self._folder}.lock")) as lock:
            if digest not in self._done():
                if not is_supported([str(self.python)]):
                    self._start_afresh()
                self._stamp.write_text("")
                title = f"Setting up {self._folder.name} (a few minutes, once)..."
                with Steps(title, log, self._root, lock) as steps:
                    self._install_gdqn(steps)
                self._stamp.write_text(digest)
            if missing := [extra for extra in extras if extra not in self._done()]:
                title = f"Installing the {' and '.join(missing)} tools (once)..."
                with Steps(title, log, self._root, lock) as steps:
                    self._install_extras(steps, missing)
                self._stamp.write_text("\n".join([*self._done(), *missing]))

    def _digest(self) -> str:
        digest = hashlib.sha256(os.fsencode(self._root))  # A moved checkout is installed again.
        digest.update(self._pins.read_bytes())
        digest.update((self._root / "pyproject.toml").read_bytes())
        return digest.hexdigest()

    def _done(self) -> set[str]:
        if not (self._stamp.exists() and self.python.exists()):
            return set()
        return set(self._stamp.read_text().split())

    def _start_afresh(self) -> None:
        if reason := pytorch.why_no_build() or pytorch.why_too_deep(str(self._folder)):
            sys.exit(f"error: {reason}")
        contents = list(self._folder.glob("*"))
        if contents and self._stamp not in contents:
            sys.exit(
                f"error: {self._folder} was not made by run.py and holds no Python that gdqn "
                "supports. Rename or delete it, then run again."
            )
        for path in contents:
            shutil.rmtree(path, ignore_errors=True)  # Only folders go, so the stamp stays.
        self._folder.mkdir(exist_ok=True)

    def _install_gdqn(self, steps: Steps) -> None:
        self._forget_half_installed_packages()
        if not self.python.exists():
            steps.run([sys.executable, "-m", "venv", str(self._folder)])
        elif not self._installed("pip-*.dist-info"):
            steps.run([str(self.python), "-m", "ensurepip"])
        has_cuda_build = self._installed("torch-*[0-9].dist-info")  # The other ends in +cpu.
        if not has_cuda_build:
            pytorch.prefer_cpu_build(steps, self._pip, self._pinned)
        steps.run([*self._pip, "install", *self._pinned, "--editable", "."])
        steps.run([*self._pip, "install", "--no-deps", GODOT_RL])

    def _install_extras(self, steps: Steps, extras: list[str]) -> None:
        """By their packages' names. gdqn is not installed again, so a failure leaves it whole."""
        self._forget_half_installed_packages()
        project = tomllib.loads((self._root / "pyproject.toml").read_text("utf-8"))["project"]
        packages = [name for extra in extras for name in project["optional-dependencies"][extra]]
        steps.run([*self._pip, "install", *self._pinned, *packages])

    def _forget_half_installed_packages(self) -> None:
        """pip would take them for installed. It writes INSTALLER once all other files are there."""
        for record in self._installed("*.dist-info"):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)
        for old_version in self._installed("~*"):
            shutil.rmtree(old_version, ignore_errors=True)

    def _installed(self, pattern: str) -> list[Path]:
        return list(self._folder.glob(f"{self._packages}/{pattern}"))
