"""What pyproject.toml and requirements.txt ask for on each system."""

import runpy
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gdqn.cli.doctor import TESTED_PYTHON

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHON = (ROOT / ".python-version").read_text().strip()
EXTRAS = PROJECT["optional-dependencies"]
PINS = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]


def wanted(lines, system):
    """Each package that applies there, with its versions."""
    machine = {"sys_platform": system}
    listed = [Requirement(line) for line in lines]
    applying = [need for need in listed if not need.marker or need.marker.evaluate(machine)]
    by_name = {canonicalize_name(need.name): need.specifier for need in applying}
    assert len(by_name) == len(applying)
    return by_name


def pinned(system):
    return {name: str(pin).removeprefix("==") for name, pin in wanted(PINS, system).items()}


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_the_pins_cover_every_dependency_and_extra(system):
    lines = PROJECT["dependencies"] + EXTRAS["sweep"] + EXTRAS["test"] + EXTRAS["lint"]
    needed, versions = wanted(lines, system), pinned(system)
    assert [name for name in needed if versions[name] not in needed[name]] == []


def test_every_file_asks_for_the_same_python():
    assert PROJECT["requires-python"] == f">={PYTHON}"
    assert runpy.run_path(ROOT / "run.py")["VERSION"] == TESTED_PYTHON == PYTHON
    for name in ("README.md", "docs/install.md", "godot_project/addons/gdqn/editor/dock.tscn"):
        assert f"Python {PYTHON}" in (ROOT / name).read_text()


def test_the_limits_of_each_system_were_measured_for_this_torch():
    """After a new pin, look up OLDEST_MACOS, OLDEST_GLIBC and LONGEST_PATH_IN_TORCH again."""
    assert pinned("darwin")["torch"] == pinned("win32")["torch"] == "2.16.0"
