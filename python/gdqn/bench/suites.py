"""The suites by name, and running one into its results file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gdqn.bench import races, results
from gdqn.bench.commands import commands
from gdqn.bench.inference_speed import inference_speed
from gdqn.bench.setup import Runs, Setup
from gdqn.bench.tabular_speed import tabular_speed
from gdqn.bench.task import Record
from gdqn.bench.zoo import zoo
from gdqn.bridge.process import find_executable
from gdqn.engine import find_godot
from gdqn.errors import GdqnError, suggest
from gdqn.settings import canonical

ON_OUTSIDE_GAME = ("official", "tutorial")


def _limit(setup: Setup) -> Runs:
    from gdqn.bench.limit import limit  # The only suite that needs torch in this process.

    return limit(setup)


def _inference(setup: Setup) -> Runs:
    def measure(_seed: int) -> Record:
        figures = inference_speed(setup.godot, setup.tell)
        return figures | {"title": "Layers of " + ", ".join(map(str, figures["layer_sizes"]))}

    return setup.in_turn({"gdqn": measure})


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
    "cartpole": partial(zoo, "cartpole"),
    "acrobot": partial(zoo, "acrobot"),
    "commands": commands,
    "inference": _inference,
    "tabular": _tabular,
}


def chosen(names: list[str], has_outside_game: bool) -> list[str]:
    """`all` leaves out the suites that need an outside game, if there is none."""
    names = [canonical(name) for name in names]
    for name in names:
        if name not in SUITES and name != "all":
            raise GdqnError(f"There is no suite '{name}'. {suggest(name, [*SUITES, 'all'])}")
        if name in ON_OUTSIDE_GAME and not has_outside_game:
            raise GdqnError(f"The suite {name} needs a game. Give its binary with --env-path.")
    if "all" in names:
        return [name for name in SUITES if has_outside_game or name not in ON_OUTSIDE_GAME]
    return list(dict.fromkeys(names))


def run_suite(name: str, setup: Setup, folder: Path) -> None:
    conditions: dict[str, object] = {"hardware": results.hardware()}
    if name in ON_OUTSIDE_GAME and setup.env_path:
        conditions |= {"game": find_executable(setup.env_path).stem, "mark": setup.mark}
    versions = results.versions(str(find_godot(setup.godot, setup.tell).version))
    about = {"conditions": conditions, "versions": versions}
    runs = results.stored(folder / f"{name}.json", about, SUITES[name](setup), setup.seeds)
    for contender, record in runs:
        took = f"{record['seconds']:.1f} s" if "seconds" in record else "done"
        missed = "" if record.get("reached", True) else ", missed"
        setup.tell(f"{name}, {contender}, seed {record['seed']}: {took}{missed}")


def read_all(folder: Path) -> dict[str, results.Suite]:
    found = {name: results.read_suite(folder / f"{name}.json") for name in SUITES}
    return {name: suite for name, suite in found.items() if suite}
