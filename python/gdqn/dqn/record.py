"""A run's written record: its resolved config, versions and scores."""

import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import orjson

from gdqn import atomic
from gdqn.dqn import run_folder
from gdqn.dqn.config import TrainConfig
from gdqn.errors import GdqnError
from gdqn.settings import read_values

FORMAT = 1
PACKAGES = ("gdqn", "stable_baselines3", "godot_rl", "gymnasium", "torch", "numpy")


def write_record(
    folder: Path,
    config: TrainConfig,
    godot_version: str | None,
    evaluations: list[dict[str, Any]],
    result: dict[str, Any] | None = None,
) -> None:
    versions = {name: metadata.version(name) for name in PACKAGES}
    versions |= {"python": platform.python_version(), "godot": godot_version or "unknown"}
    record = {"format": FORMAT, "versions": versions, "result": result, "evaluations": evaluations}
    atomic.write_bytes(folder / run_folder.RECORD, orjson.dumps(record, option=orjson.OPT_INDENT_2))
    atomic.write_bytes(folder / run_folder.CONFIG, config.to_yaml().encode())


def read_run_config(folder: Path) -> dict[str, Any]:
    """The settings of a run that is to be resumed."""
    try:
        is_newer = orjson.loads((folder / run_folder.RECORD).read_bytes())["format"] > FORMAT
        values = read_values(folder / run_folder.CONFIG)
    except (OSError, ValueError, LookupError, TypeError):
        raise GdqnError(
            f"There is no run to resume in {folder}. Give its folder with --run-dir, or leave "
            "out --resume to start one."
        ) from None
    if is_newer:
        raise GdqnError(f"{folder} was saved by a newer gdqn. Upgrade gdqn to resume it.")
    return values
