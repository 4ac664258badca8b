"""The values that a trainer gives a game's parameters. The game itself checks their types."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from gdqn import paths
from gdqn.bridge.declaration import Profile
from gdqn.errors import GdqnError, suggest
from gdqn.settings import canonical

# A game declares these like any other, but each has a config key of its own.
OWN_KEYS = {"rewards": "rewards", "arenas": "n_envs"}


def level_id(level: Any) -> Any:
    """A level's name as the game spells it, or a level file's absolute path."""
    if not isinstance(level, str):
        return level
    path = paths.typed(level)
    return path.resolve().as_posix() if path.suffix or path.is_file() else canonical(level)


def read_parameters(given: Any) -> dict[str, Any]:
    """Names in one spelling, each with a value or a range. A name with no value is left out."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise ValueError("give values by name, as in parameters.start=0.5")
    values = {}
    for name, value in given.items():
        if canonical(name) in values:
            raise ValueError(f"'{canonical(name)}' is set twice")
        if value is not None:
            values[canonical(name)] = _value(canonical(name), value)
    return values


Parameters = Annotated[dict[str, Any], BeforeValidator(read_parameters)]


def check_names(values: Mapping[str, Any], profile: Profile) -> None:
    declared = [canonical(name) for name in profile.parameters if name not in OWN_KEYS]
    for name in values:
        if name in OWN_KEYS:
            raise GdqnError(f"'{name}' is not set as a parameter. Use the key {OWN_KEYS[name]}.")
        if name in declared:
            continue
        remedy = "Add it to the Parameters of a GdqnTrainerLink in its scene."
        if declared:
            remedy = suggest(name, declared)
        raise GdqnError(f"This game declares no parameter '{name}'. {remedy}")
    if values and "parameters" not in profile.abilities:
        raise GdqnError(
            "The game's gdqn addon is too old for parameters. Update it with `gdqn install-addon`."
        )


def _value(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return level_id(value) if name == "level" else value
    if isinstance(value, bool) or _is_number(value):
        return value
    is_pair = isinstance(value, list | tuple) and len(value) == 2
    if is_pair and all(map(_is_number, value)) and value[0] <= value[1]:
        return list(value)
    raise ValueError(
        f"'{name}' cannot be {value!r:.60}. Give a number, true or false, a text, or a range of "
        "numbers as [low, high]"
    )


def _is_number(value: Any) -> bool:
    """One that JSON and Godot can hold."""
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**63
