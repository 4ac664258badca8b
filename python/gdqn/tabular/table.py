"""A learned Q-table with what it takes to show it, and its JSON file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from pydantic import BaseModel, Field, ValidationError

from gdqn.atomic import write_bytes
from gdqn.errors import GdqnError

FORMAT = "gdqn-q-table"
VERSION = 1
MAX_FILE_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class QTable:
    q: np.ndarray  # [state, action]; minus infinity for an action that a state lacks
    visited: np.ndarray  # for each state, whether the agent ever acted in it
    actions: list[str]
    env: str
    # For a grid world, a letter per state, row by row: Start, Floor, Hole, Cliff, Goal, # wall.
    map: list[str] | None = None
    config: dict[str, Any] = field(default_factory=dict)  # the settings that made it

    @property
    def policy(self) -> np.ndarray:
        """The greedy action in each state. The first of equal actions wins."""
        return np.asarray(self.q.argmax(axis=1))


class _Stored(BaseModel):
    env: str
    actions: list[str] = Field(min_length=1)
    map: list[str] | None
    config: dict[str, Any]
    visited: list[bool]
    q: list[list[float | None]] = Field(min_length=1)  # JSON has null for minus infinity


def save_table(table: QTable, path: Path) -> None:
    content = {"format": FORMAT, "version": VERSION, **vars(table)}
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    write_bytes(path, orjson.dumps(content, option=options))


def is_table(path: Path) -> bool:
    """Whether `path` looks like a saved table, judging by its first bytes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return FORMAT.encode() in file.read(200)


def load_table(path: Path) -> QTable:
    remedy = "Make one with `gdqn tabular --save FILE`."
    if not path.is_file():
        raise GdqnError(f"There is no Q-table at {path}. {remedy}")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GdqnError(f"{path} is over {MAX_FILE_BYTES:,} bytes, so it is no Q-table. {remedy}")
    try:
        content = orjson.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise ValueError(f"its format is not '{FORMAT}'")
        if content.get("version") != VERSION:
            raise GdqnError(
                f"{path} is a version {content.get('version')} Q-table, and this gdqn reads "
                f"version {VERSION}. Upgrade gdqn."
            )
        return _checked(_Stored.model_validate(content))
    except ValidationError as error:
        cause = f"its '{error.errors()[0]['loc'][0]}' is missing or damaged"
    except ValueError as error:
        cause = str(error)
    raise GdqnError(f"{path} is not a readable Q-table: {cause}. {remedy}")


def _checked(stored: _Stored) -> QTable:
    states = len(stored.q)
    if len(stored.visited) != states or any(len(row) != len(stored.actions) for row in stored.q):
        raise ValueError("its rows do not match its states and actions")
    if stored.map and {len(row) * len(stored.map) for row in stored.map} != {states}:
        raise ValueError("its map does not have one cell per state")
    q = np.array(stored.q, dtype=float)
    q[np.isnan(q)] = -np.inf
    if not np.isfinite(q.max(axis=1)).all():
        raise ValueError("one of its states has no value")
    visited = np.array(stored.visited)
    return QTable(q, visited, stored.actions, stored.env, stored.map, stored.config)
