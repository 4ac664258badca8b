"""The suites by name, and running one into its results file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gdqn.bench import races, results
from gdqn.bench.commands import commands
from gdqn.bench.copies import copies
from gdqn.bench.games.campaign import run_campaign
from gdqn.bench.inference_speed import inference_speed
from gdqn.bench.ray_speed import ray_speed
from gdqn.bench.setup import FIRST_SEED, Runs, Setup
from gdqn.bench.tabular_speed import tabular_speed
from gdqn.bench.task import Record
from gdqn.bench.zoo import zoo
from gdqn.bridge.executable import find_executable
from gdqn.engine import find_godot
from gdqn.errors import GdqnError, suggest
from gdqn.settings import canonical

GAMES = "games"
ON_OUTSIDE_GAME = ("official", "tutorial")


def _limit(setup: Setup) -> Runs:
    from gdqn.bench.limit import limit  # The only suite that needs torch in this process.

    return limit(setup)


def _inference(setup: Setup) -> Runs:
    def measure(_seed: int) -> Record:
        figures = inference_speed(setup.godot, setup.tell)
        return figures | {"title": "Layers of " + ", ".join(map(str, figures["layer_sizes"]))}

    return setup.in_turn({"gdqn": measure})


def _rays(setup: Setup) -> Runs:
    assert setup.godot_rl_addon
    for seed in range(FIRST_SEED, FIRST_SEED + setup.seeds):
        for space, figures in ray_speed(setup.godot_rl_addon, setup.godot, setup.tell).items():
            yield space, {"seed": seed, "title": space.upper(), **figures}


def _tabular(setup: Setup) -> Runs:
    size = {"episodes": 100} if setup.smoke else {}
    title = {"title": "Slippery FrozenLake"}
    return setup.in_turn({"gdqn": lambda _seed: tabular_speed(repeats=1, **size) | title})


SUITES: dict[str, Callable[[Setup], Runs]] = {
    "official": races.official,
    "tutorial": races.tutorial,
    "highway": races.highway,
    "speed": races.speed,
    "limit": _limit,
    "copies": copies,
    "rays": _rays,
    "cartpole": partial(zoo, "cartpole"),
    "acrobot": partial(zoo, "acrobot"),
    "commands": commands,
    "inference": _inference,
    "tabular": _tabular,
}


# In the order of `all`. `games` keeps its own results, since it can be continued.
NAMES = (*SUITES, GAMES)
# The field of Setup without which a suite cannot run, and what that is.
NEEDS = {
    "official": ("env_path", "a game"),
    "tutorial": ("env_path", "a game"),
    "rays": ("godot_rl_addon", "the folder of Godot RL Agents' addon"),
    GAMES: ("games", "a folder of exported games"),
}


def chosen(names: list[str], setup: Setup) -> list[str]:
    """`all` leaves out the suites that need something that is not given."""
    names = [canonical(name) for name in names]
    lacking = {name: need for name, need in NEEDS.items() if getattr(setup, need[0]) is None}
    for name in names:
        if name not in NAMES and name != "all":
            raise GdqnError(f"There is no suite '{name}'. {suggest(name, [*NAMES, 'all'])}")
        if name in lacking:
            field, what = lacking[name]
            option = field.replace("_", "-")
            raise GdqnError(f"The suite {name} needs {what}. Give it with --{option}.")
    if "all" in names:
        return [name for name in NAMES if name not in lacking]
    return list(dict.fromkeys(names))


def run_suite(name: str, setup: Setup, folder: Path) -> None:
    conditions: dict[str, object] = {"hardware": results.hardware()}
    if name in ON_OUTSIDE_GAME and setup.env_path:
        conditions |= {"game": find_executable(setup.env_path).stem, "mark": setup.mark}
    versions = results.versions(str(find_godot(setup.godot, setup.tell).version))
    about, path = {"conditions": conditions, "versions": versions}, folder / f"{name}.json"
    if name == GAMES:
        run_campaign(setup, path, about)
        return
    runs = results.stored(path, about, SUITES[name](setup), setup.seeds)
    for contender, record in runs:
        took = f"{record['seconds']:.1f} s" if "seconds" in record else "done"
        missed = "" if record.get("reached", True) else ", missed"
        setup.tell(f"{name}, {contender}, seed {record['seed']}: {took}{missed}")


def read_all(folder: Path) -> dict[str, results.Suite]:
    found = {name: results.read_suite(folder / f"{name}.json") for name in NAMES}
    return {name: suite for name, suite in found.items() if suite}
