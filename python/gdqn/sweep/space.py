"""The settings that a sweep varies, and the values that each may take."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import optuna
from pydantic import model_validator

from gdqn import paths
from gdqn.bridge.options import GAME_KEYS
from gdqn.dqn.config import TrainConfig
from gdqn.errors import GdqnError
from gdqn.settings import Settings, canonical, merged, nested, read_values, validated

DEFAULT_SPACE = paths.CONFIGS / "sweep" / "default.yaml"
# Trials that differ in these are not judged on the same task, or by the same rule.
FIXED_KEYS = ("seed", "level", *GAME_KEYS, "scene", "stop_success_rate", "stop_mean_reward")


class Range(Settings):
    low: float
    high: float
    log: bool = False

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low >= self.high:
            raise ValueError("low must be below high")
        if self.log and self.low <= 0:
            raise ValueError("a log range needs a low above 0")
        return self


# Keys may be dotted, as in `--set rewards.step=0`.
Space = dict[str, Range | list[Any]]


def read_space(path: Path, base: TrainConfig) -> Space:
    """Tries every choice and both ends of every range on `base`, so that no trial can fail."""
    space: Space = {}
    for key, value in _dotted(read_values(path)):
        if key in FIXED_KEYS:
            raise GdqnError(f"In {path}: {key} must be the same in every trial. Remove it.")
        if isinstance(value, Mapping):
            space[key] = span = validated(Range, value, f"{path}, {key}")
            value = [span.low, span.high]
        elif isinstance(value, list) and value:
            space[key] = value
        else:
            raise GdqnError(
                f"In {path}: {key} needs a list of choices, such as [1, 2], or a range, such as "
                "{low: 1, high: 5}. Fix one value with --set."
            )
        for choice in value:
            with_values(base, {key: choice}, str(path))
    if not space:
        raise GdqnError(f"{path} names no settings. Add some, or use --seeds-only.")
    return space


def _dotted(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if key == "rewards" and isinstance(value, Mapping):
            yield from ((f"{key}.{canonical(name)}", span) for name, span in value.items())
        else:
            yield key, value


def with_values(base: TrainConfig, values: Mapping[str, Any], source: str = "") -> TrainConfig:
    layers = [nested(key, value) for key, value in values.items()]
    return validated(TrainConfig, merged(base.model_dump(), *layers), source or "the trial")


def draw(trial: optuna.Trial, space: Space, base: TrainConfig) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, span in space.items():
        if isinstance(span, list):
            # Optuna stores only plain choices, and net_arch's are lists.
            values[key] = json.loads(trial.suggest_categorical(key, [*map(json.dumps, span)]))
        elif _is_whole(key, span, base):
            values[key] = trial.suggest_int(key, int(span.low), int(span.high), log=span.log)
        else:
            drawn = trial.suggest_float(key, span.low, span.high, log=span.log)
            rounded = float(f"{drawn:.3g}")
            values[key] = min(max(rounded, span.low), span.high)
    return values


def _is_whole(key: str, span: Range, base: TrainConfig) -> bool:
    """Whether the setting refuses a fraction. `tau: {low: 0, high: 1}` is still a real range."""
    try:
        with_values(base, {key: span.low + min(0.5, (span.high - span.low) / 2)})
    except GdqnError:
        return True
    return False
