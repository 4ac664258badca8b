"""What to train on, and how: an environment's tuned defaults under the user's own settings."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from gdqn import paths
from gdqn.errors import GdqnError
from gdqn.paths import CONFIGS
from gdqn.settings import Spelling, read_values, validated
from gdqn.tabular.maps import parse_map, read_map
from gdqn.tabular.recipe import Recipe

# Each has a file in configs/tabular. Gymnasium's own ids for them are accepted too.
NAMED = {
    "frozen_lake": ["FrozenLake-v1", "frozen_lake_4x4"],
    "frozen_lake_8x8": ["FrozenLake8x8-v1"],
    "taxi": ["Taxi-v3", "Taxi-v4"],
    "cliff_walking": ["CliffWalking-v0", "CliffWalking-v1"],
    "dyna_maze": [],
    "maximization_bias": [],
    "cart_pole": ["CartPole-v1"],
}
# The names that Stable-Baselines3, and so `gdqn train`, has for the same settings.
SB3_NAMES = {
    "learning_rate": "alpha",
    "exploration_initial_eps": "epsilon_start",
    "exploration_final_eps": "epsilon_end",
}

Curve = Literal["success", "failure", "reward", "steps"]


class Config(Recipe):
    env: str = Field("frozen_lake", min_length=1)
    slippery: bool = False
    map: list[str] | None = None
    time_limit: int | None = Field(None, ge=1, le=100_000)  # default: the environment's own
    bins: PositiveInt | list[PositiveInt] = 10  # for all numbers of a Box observation, or for each
    bounds: list[tuple[float, float]] | None = None  # the range that each number's bins cover
    curve: Annotated[Curve, Spelling] = "success"  # what the learning curve shows
    window: PositiveInt = 100  # episodes in one point of the curve

    @property
    def is_lake(self) -> bool:
        return self.env in ("frozen_lake", "frozen_lake_8x8")

    @property
    def episodes_per_point(self) -> int:
        """`window`, or less where the run is too short to give ten points."""
        return max(1, min(self.window, self.episodes // 10))


def load_config(path: Path | None = None, changes: Mapping[str, Any] | None = None) -> Config:
    """`changes` win over the file at `path`, which wins over the environment's tuned defaults."""
    from_file = _standardized(read_values(path), path.parent) if path else {}
    chosen = from_file | _standardized(changes or {}, Path())
    source = f"{path} or the options" if path and changes else str(path or "the options")
    choice = validated(Config, chosen, source)
    if (choice.slippery or choice.map) and not choice.is_lake:
        raise GdqnError(
            f"Only FrozenLake takes a map or is slippery, and the environment is {choice.env}. "
            "Leave out `slippery` and `map`."
        )
    name = "own_map" if choice.map else choice.env
    if choice.slippery:
        name += "_slippery"
    defaults = _tuned(name if choice.env in NAMED else "other")
    if choice.algo in ("sarsa", "monte_carlo") and "alpha" not in chosen:
        # Their targets include random actions. At a high, constant alpha, one spoils the policy.
        defaults.setdefault("alpha_decay", 0.02)
    return validated(Config, defaults | chosen, source)


def config_of_table(saved: Mapping[str, Any], changes: Mapping[str, Any]) -> Config:
    """The settings that a saved table was made with, under the user's `changes`."""
    # For an id such as `module:Name-v0`, Gymnasium imports the module. A file may not ask for that.
    if ":" in str(saved.get("env")) and "env" not in changes:
        raise GdqnError(
            f"This table's environment, {saved['env']}, imports Python code. "
            "If you trust it, name it with --env."
        )
    return load_config(changes={**saved, **_standardized(changes, Path())})


def _tuned(name: str) -> dict[str, Any]:
    return read_values(CONFIGS / "tabular" / f"{name}.yaml")


def _standardized(given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """One name for each key and environment, and a map as rows. Its file is found from `folder`."""
    values = {SB3_NAMES.get(key, key): value for key, value in given.items()}
    for theirs, ours in SB3_NAMES.items():
        if theirs in given and ours in given:
            raise GdqnError(f"'{theirs}' and '{ours}' are the same setting. Keep one of them.")
    if isinstance(values.get("env"), str):
        values["env"] = _env_name(values["env"].strip())
    if values.get("map") is not None:
        values["map"] = _map_rows(values["map"], folder)
    return values


def _env_name(typed: str) -> str:
    def bare(name: str) -> str:
        return re.sub(r"[\s_-]", "", name.lower())

    names = {bare(alias): name for name, others in NAMED.items() for alias in [name, *others]}
    return names.get(bare(typed), typed)


def _map_rows(value: object, folder: Path) -> list[str]:
    if isinstance(value, list):
        return parse_map("\n".join(map(str, value)))
    if isinstance(value, str):
        has_only_map_letters = re.fullmatch(r"[sfhg\s,]*", value, re.IGNORECASE)
        if has_only_map_letters or "\n" in value:
            return parse_map(value)
    return read_map(folder / paths.typed(str(value)))
