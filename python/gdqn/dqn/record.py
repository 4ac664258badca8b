"""A run's written record: its resolved config, versions and scores."""

import platform
from pathlib import Path
from typing import Any

import orjson

from gdqn import atomic
from gdqn.bridge.options import GAME_KEYS
from gdqn.dqn import run_folder
from gdqn.dqn.config import TrainConfig, resolve
from gdqn.dqn.history import History
from gdqn.errors import GdqnError
from gdqn.packages import installed_versions
from gdqn.settings import merged, read_values, validated
from gdqn.shell import command_line

FORMAT = 2
PACKAGES = ("gdqn", "stable_baselines3", "godot_rl", "gymnasium", "torch", "numpy")
# A checkpoint's weights, stored returns and best score hold only for these as they were.
FIXED_ON_RESUME = (
    *("net_arch", "normalize_observations", "gamma", "n_steps"),
    *("level", "rewards", "action_bins", "action_repeat"),
    *("history", "joint_actions", "dueling"),
)
# A run that lacks one of these keys did without what it turns on.
OPTIONAL_KEYS = (
    *("project", "scene", "copies", "parameters", "curriculum", "from_model", "demos"),
    *("offline", "curiosity", "optimizer", "self_play", "snapshot_share"),
    *("full_decay_updates", "average_growth", "max_exploration_steps"),
)
# What a run of format 1 did, in the keys that it lacks.
FORMAT_1 = {
    "bridge": "gdqn",
    "minutes": None,
    "history": 0,
    "joint_actions": True,
    "normalize_rewards": False,
    "detect_time_limit": False,
    "snapshots": False,
    "td_lambda": None,
    "dueling": False,
    "coarse_fraction": 0.0,
    "weight_decay": 0.0,
    "input_decay": 0.0,
}


def write_record(
    folder: Path,
    config: TrainConfig,
    godot_version: str | None,
    history: History,
    result: dict[str, Any] | None = None,
) -> None:
    versions = installed_versions(*PACKAGES)
    versions |= {"python": platform.python_version(), "godot": godot_version or "unknown"}
    record = {"format": FORMAT, "versions": versions, "result": result, "fixed": _fixed(config)}
    record |= {"evaluations": history.evaluations, "changes": history.changes}
    record |= {"seconds": history.seconds, "evaluation_seconds": history.evaluation_seconds}
    record |= {"lesson_starts": history.lesson_starts, "ratings": _listed(history.ratings)}
    atomic.write_bytes(folder / run_folder.RECORD, orjson.dumps(record, option=orjson.OPT_INDENT_2))
    atomic.write_bytes(folder / run_folder.CONFIG, config.to_yaml().encode())


def resumed_settings(folder: Path, chosen: dict[str, Any]) -> dict[str, Any]:
    """The settings of the run in `folder`, under those that the user has now `chosen`."""
    config = folder / run_folder.CONFIG
    if not config.is_file():
        raise GdqnError(
            f"There is no run to resume in {folder}. Give its folder with --run-dir, or leave "
            "out --resume to start one."
        )
    (version, fixed), saved = _read_fixed(folder), read_values(config)
    if version == 1 and saved:
        saved = FORMAT_1 | saved
        if saved.get("max_episode_steps") == 2000:  # Its default, which cut long episodes in two.
            saved["max_episode_steps"] = None
    if saved:
        saved = (
            validated(TrainConfig, {}).model_dump(mode="json", include=set(OPTIONAL_KEYS)) | saved
        )
    validated(TrainConfig, saved, str(config))
    if missing := [key for key in TrainConfig.model_fields if key not in saved]:
        raise GdqnError(f"{config} has lost its key '{missing[0]}'. Restore it, or train again.")
    if not (folder / run_folder.CHECKPOINT).is_file():
        raise GdqnError(
            f"{folder} has no {run_folder.CHECKPOINT} to carry on from. To start it afresh, run "
            f"`{command_line('gdqn', 'train', config)}`."
        )
    no_game: dict[str, Any] = {}
    if set(GAME_KEYS) & set(chosen):
        no_game = {"editor": False, "env_path": None, "project": None}
        no_game |= {} if "project" in chosen else {"scene": None, "copies": None}
    values = merged(saved, {"viz": False}, no_game, chosen)
    for key, value in _fixed(resolve(values)).items():
        if value != fixed[key]:
            raise GdqnError(
                f"{folder} was trained with {key} = {fixed[key]}, which cannot change on "
                "--resume. Leave it as it was, or start a new run."
            )
    return values


def _listed(ratings: dict[str, dict[int, float]]) -> list[dict[str, Any]]:
    return [
        {"behavior": name, "timesteps": steps, "elo": round(rating, 1)}
        for name, own in ratings.items()
        for steps, rating in own.items()
    ]


def _fixed(config: TrainConfig) -> dict[str, Any]:
    """Kept in the record as well, so that an edit to the run's config is noticed."""
    return config.model_dump(mode="json", include=set(FIXED_ON_RESUME))


def _read_fixed(folder: Path) -> tuple[int, dict[str, Any]]:
    """The record's format, and its fixed settings."""
    path = folder / run_folder.RECORD
    try:
        record = orjson.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise GdqnError(f"{folder} was saved by a newer gdqn. Upgrade gdqn to resume it.")
        fixed = record["fixed"]
        if record["format"] == 1:
            rewards = {name: x for name, x in fixed["rewards"].items() if x is not None}
            fixed = FORMAT_1 | fixed | {"rewards": rewards}
        return record["format"], {key: fixed[key] for key in FIXED_ON_RESUME}
    except FileNotFoundError, ValueError, LookupError, TypeError, AttributeError:
        raise GdqnError(
            f"{path} is missing or damaged. Restore it from a copy, or train without --resume."
        ) from None
