"""What pyproject.toml and requirements.txt ask for on each system and Python."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from gdqn_launcher.environment import GODOT_RL

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
PINS = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]


def wanted(lines, system, python):
    """Each package that applies there, with its versions."""
    machine = {"sys_platform": system, "python_version": python}
    listed = [Requirement(line) for line in lines]
    applying = [need for need in listed if not need.marker or need.marker.evaluate(machine)]
    by_name = {canonicalize_name(need.name): need.specifier for need in applying}
    assert len(by_name) == len(applying)
    return by_name


def pinned(system, python):
    return {name: str(pin).removeprefix("==") for name, pin in wanted(PINS, system, python).items()}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_the_pins_cover_every_dependency_and_extra(system, python):
    lines = PROJECT["dependencies"] + EXTRAS["sweep"] + EXTRAS["test"] + EXTRAS["lint"]
    needed, versions = wanted(lines, system, python), pinned(system, python)
    assert python in SpecifierSet(PROJECT["requires-python"])
    assert [name for name in needed if versions[name] not in needed[name]] == []
    has_caps = python in ("3.11", "3.12")
    assert ("godot-rl" in needed, "godot-rl" in versions) == (has_caps, has_caps)


def test_run_py_adds_the_pinned_godot_rl():
    assert f"godot-rl=={pinned('linux', '3.12')['godot-rl']}" == GODOT_RL


def test_torch_has_a_build_for_macos_13_and_short_paths_on_windows():
    """After a new pin, measure LONGEST_PATH_IN_TORCH again."""
    assert pinned("darwin", "3.12")["torch"] == pinned("win32", "3.14")["torch"] == "2.11.0"


def test_optuna_is_new_enough_to_have_update_finished_trial_error():
    optuna = wanted(EXTRAS["sweep"], "linux", "3.11")["optuna"]
    assert "4.3.0" in optuna and "4.2.1" not in optuna
