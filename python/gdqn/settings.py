"""Reading, checking and writing YAML settings, as people type them."""

import io
import itertools
import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    field_validator,
    model_validator,
)
from ruamel.yaml import YAML, YAMLError

from gdqn.errors import GdqnError, suggest

MAX_FILE_BYTES = 100_000
MAX_FAULTS = 4
# Web pages and word processors put these where a space is meant.
_ODD_SPACES = "[\u00a0\u2007\u2009\u202f\u3000]"

# Marks a field whose value is a name, such as `level: Rush Hour`, read as `rush_hour`.
Spelling = BeforeValidator(lambda value: canonical(value) if isinstance(value, str) else value)
Name = Annotated[str, Spelling]
Auto = Annotated[Literal["auto"], Spelling]


def canonical(name: object) -> str:
    """`Learning-Rate` and `learning rate` both mean `learning_rate`."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def one_complaint(wanted: str) -> WrapValidator:
    """For a key of several types, about each of which pydantic would complain."""

    def checked(value: Any, check: Callable[[Any], Any]) -> Any:
        try:
            return check(value)
        except ValidationError:
            raise ValueError(f"give {wanted}") from None

    return WrapValidator(checked)


class Settings(BaseModel):
    """The base of every config: immutable, finite, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    # Keys of other tools' configs, each with what to write here instead.
    foreign_keys: ClassVar[dict[str, str]] = {}

    @field_validator("*", mode="before")
    @classmethod
    def _no_switch_for_a_number(cls, value: Any, info: ValidationInfo) -> Any:
        kind = str(cls.model_fields[str(info.field_name)].annotation)
        if isinstance(value, bool) and "bool" not in kind:
            raise ValueError("this key is not a switch")
        return value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        values = _canonical_keys(values)
        unknown = [key for key in values if key not in cls.model_fields]
        if unknown:
            faults = (f"unknown key '{key}'. {cls._remedy(key, values[key])}" for key in unknown)
            raise ValueError(" ".join(itertools.islice(faults, MAX_FAULTS)))
        return values

    @classmethod
    def _remedy(cls, key: str, value: Any) -> str:
        if key in cls.foreign_keys:
            return cls.foreign_keys[key]
        if isinstance(value, Mapping) and set(map(canonical, value)) & set(cls.model_fields):
            return "Remove that heading, and start the keys below it at the margin."
        return suggest(key, cls.model_fields)

    def to_yaml(self) -> str:
        yaml, text = YAML(typ="safe", pure=True), io.StringIO()
        yaml.default_flow_style = None
        yaml.representer.sort_base_mapping_type_on_output = False
        yaml.dump(self.model_dump(mode="json"), text)
        return text.getvalue()


def read_values(path: Path) -> dict[str, Any]:
    """The keys and values of a YAML 1.2 file, not yet checked."""
    if not path.is_file():
        raise GdqnError(f"There is no config file at {path}. Check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GdqnError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Give a YAML config file.")
    values = _parse(path.read_bytes(), str(path))
    if not isinstance(values, Mapping | None):
        raise GdqnError(f"{path} must hold one `key: value` a line, with a space after the colon.")
    return _canonical_keys(values or {})


def parse_overrides(pairs: Iterable[str]) -> dict[str, Any]:
    """`--set` arguments as values. `rewards.goal=2` sets one key of a nested mapping."""
    values: dict[str, Any] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise GdqnError(f"--set {pair} has no value. Write it as --set KEY=VALUE.")
        values = merged(values, nested(key, _parse(text, f"--set {key}")))
    return values


def nested(dotted_key: str, value: Any) -> dict[str, Any]:
    """`rewards.goal` and 2 give {"rewards": {"goal": 2}}."""
    head, dot, rest = dotted_key.partition(".")
    return {canonical(head): nested(rest, value) if dot else value}


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win, key by key, in nested mappings too."""
    values: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            both_nested = isinstance(value, Mapping) and isinstance(values.get(key), Mapping)
            values[key] = merged(values[key], value) if both_nested else value
    return values


def validated[S: Settings](
    kind: type[S], values: Mapping[str, Any], source: str = "the settings"
) -> S:
    """`values` as a `kind`, or an error that names each wrong key and its value."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = []
        for item in error.errors():
            key = ".".join(map(str, item["loc"]))
            reason = item["msg"].removeprefix("Value error, ")
            given = "" if isinstance(item["input"], Mapping) else f" (got {item['input']!r:.60})"
            problems.append(f"{key}: {reason}{given}" if key else reason)
        raise GdqnError(f"In {source}: " + "; ".join(problems)) from None


def _canonical_keys(values: Mapping[Any, Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in values.items():
        if canonical(key) in result:
            raise GdqnError(f"The key '{canonical(key)}' is set twice. Keep one of them.")
        result[canonical(key)] = value
    return result


def _without_odd_spaces(text: str) -> str:
    """One between two letters or digits may be part of a name, and stays."""
    return re.sub(rf"(?<!\w){_ODD_SPACES}|{_ODD_SPACES}(?!\w)", " ", text)


def _parse(text: bytes | str, source: str) -> Any:
    try:
        decoded = text if isinstance(text, str) else text.decode(json.detect_encoding(text))
        return YAML(typ="safe", pure=True).load(_without_odd_spaces(decoded))
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise GdqnError(
            f"{source} is not valid YAML{where}: {problem}. "
            "Write `key: value` lines in UTF-8, indented with spaces."
        ) from None
