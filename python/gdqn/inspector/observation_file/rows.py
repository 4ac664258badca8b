"""The rows of an observation file, whatever its format, and what can be wrong with one."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple


class Row(NamedTuple):
    # Where it is in its file, counted from 1.
    number: int
    cells: Sequence[Any]


class Fault(Exception):
    """Its message follows the file's name."""


def columns_named(header: Row, names: list[str]) -> list[int]:
    """The column of each of the `names`."""
    found = [folded(cell) for cell in header.cells]
    wanted = [folded(name) for name in names]
    if found == wanted:
        return list(range(len(names)))
    for name, key in zip(names, wanted, strict=True):
        if found.count(key) != 1:
            amount = "more than one" if key in found else "no"
            raise Fault(
                f"row {header.number} has {amount} {name!r}. Name each input of the model once."
            )
    return [found.index(key) for key in wanted]


def folded(name: str) -> str:
    """The same for every usual spelling of a name."""
    return re.sub(r"[\s_-]+", "_", name.strip("# \t").casefold())


def is_number(cell: Any) -> bool:
    try:
        float(cell)
    except ValueError, TypeError, OverflowError:
        return False
    return True


def wrong_width(number: int, width: int, names: list[str]) -> Fault:
    return Fault(
        f"row {number} has {width} values, and the model takes {len(names)}. Give one observation "
        "a row, or head the columns with the inputs' names."
    )


def not_a_number(number: int, shown: str, name: str) -> Fault:
    return Fault(f"row {number} has {shown} for {name!r}. Write a finite number, such as -1234.5.")
