"""The raw results: one JSON file a suite, so that suites can be run apart and merged."""

import json
import math
import platform
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from gdqn import atomic
from gdqn.bench.setup import Runs
from gdqn.bench.task import Record
from gdqn.bridge.cores import usable_cores
from gdqn.errors import GdqnError
from gdqn.packages import installed_versions

FORMAT = 1
PACKAGES = ("gdqn", "stable_baselines3", "godot_rl", "torch")

# `conditions`, `versions`, and `runs`: each contender's records.
Suite = dict[str, Any]


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text() if info.is_file() else "")
    processor = named[1] if named else platform.processor() or platform.machine()
    memory = psutil.virtual_memory().total / 2**30
    return f"{usable_cores()} cores of {processor}, {memory:.0f} GB, {platform.system()}"


def versions(godot: str) -> dict[str, str]:
    packages = installed_versions(*PACKAGES)
    return {"Godot": godot, "Python": platform.python_version(), **packages}


def read_suite(path: Path) -> Suite | None:
    if not path.exists():
        return None
    try:
        suite = json.loads(path.read_bytes())
        if suite["format"] > FORMAT:
            raise GdqnError(f"{path} was written by a newer gdqn. Upgrade gdqn to read it.")
        return {key: dict(suite[key]) for key in ("conditions", "versions", "runs")}
    except ValueError, LookupError, TypeError:
        raise GdqnError(
            f"{path} is not a result of gdqn bench. Move it, or give another --results folder."
        ) from None


def earlier_runs(path: Path, about: Suite) -> dict[str, list[Record]]:
    """Refuses a file whose runs would not compare with new ones."""
    earlier = read_suite(path) or about | {"runs": {}}
    for key, value in about["conditions"].items():
        if earlier["conditions"].get(key) != value:
            raise GdqnError(
                f"{path} was measured with another {key} ({earlier['conditions'].get(key)}), so "
                "the runs would not compare. Delete it, or give another --results folder."
            )
    return dict(earlier["runs"])


def encoded(about: Suite, runs: dict[str, list[Record]]) -> bytes:
    return json.dumps({"format": FORMAT, **about, "runs": runs}, indent=1).encode() + b"\n"


def stored(path: Path, about: Suite, runs: Runs, seeds: int) -> Iterator[tuple[str, Record]]:
    """Passes `runs` on, saving each. Earlier runs stay until as many new ones replace them."""
    earlier = earlier_runs(path, about)
    kept, new = dict(earlier), defaultdict(list)
    for name, record in runs:
        new[name].append(record)
        if len(new[name]) >= min(len(earlier.get(name, ())), seeds):
            kept[name] = new[name]
            atomic.write_bytes(path, encoded(about, kept))
        yield name, record


def values(records: list[Record], key: str) -> list[float]:
    return [record[key] for record in records if record.get(key) is not None]


def middle(records: list[Record], key: str) -> float | None:
    found = values(records, key)
    return median(found) if found else None


def time_to_mark(records: list[Record]) -> float:
    """The median, in which a run that missed the mark counts as endless."""
    return median(record["seconds"] if record["reached"] else math.inf for record in records)
