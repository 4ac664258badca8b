"""Observations from a JSON, CSV or .npy file, one a row."""

import csv
import io
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from gdqn.errors import GdqnError

MAX_FILE_BYTES = 256 * 2**20
# How far down a header may stand, below titles.
MAX_TITLE_ROWS = 20

# Where a row is in its file, counted from 1, and its cells.
Row = tuple[int, Sequence[Any]]


class _Fault(Exception):
    """Its message follows the file's name."""


def read_observations(path: Path, names: list[str], states: int | None = None) -> np.ndarray:
    """[row, input] as float32. With `states`, the one input is a state's number."""
    if not path.is_file():
        raise GdqnError(f"There is no file at {path}. Give a JSON, CSV or .npy file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GdqnError(f"{path} is over {MAX_FILE_BYTES >> 20} MB. Split it into smaller files.")
    try:
        if path.suffix.lower() == ".npy":
            numbers, values = _from_npy(path, names)
        else:
            text = path.read_text(encoding="utf-8-sig")
            is_json = path.suffix.lower() == ".json" or text.lstrip()[:1] in ("[", "{")
            numbers, values = _parsed((_json_rows if is_json else _csv_rows)(text, names), names)
        return _checked(numbers, values, names, states)
    except UnicodeDecodeError:
        raise GdqnError(f"{path} is not UTF-8 text. Save it as CSV UTF-8, JSON or .npy.") from None
    except csv.Error as error:
        raise GdqnError(f"{path} is not readable as CSV: {error}. Check its quotes.") from None
    except _Fault as fault:
        raise GdqnError(f"{path}: {fault}") from None


def _from_npy(path: Path, names: list[str]) -> tuple[Sequence[int], np.ndarray]:
    try:
        values = np.lib.format.open_memmap(path, "r")
    except ValueError:
        values = np.array("")
    if values.dtype.kind not in "biuf":
        raise _Fault("it is not a plain array of numbers. Save a float array with numpy.save.")
    if values.ndim < 2:
        values = values.reshape((-1, 1) if len(names) == 1 else (1, -1))
    width = int(np.prod(values.shape[1:]))
    if width != len(names):
        raise _wrong_width(1, width, names)
    return range(1, len(values) + 1), np.asarray(values).reshape(-1, width)


def _json_rows(text: str, names: list[str]) -> Iterator[Row]:
    # A game logs one observation a line. Within one JSON value, a comma would stand between.
    listed, joins = re.subn(r"(?<=[\]}])(?=[ \t]*\n\s*[\[{])", ",", text)
    text = f"[{listed}]" if joins else text
    try:
        # Python writes these bare words, which JSON forbids. As null, their row can be named.
        content = orjson.loads(re.sub(r"-?\b(?:NaN|Infinity)\b(?=\s*[,\]}])", "null", text))
    except orjson.JSONDecodeError as error:
        raise _Fault(f"line {error.lineno} is not JSON ({error.msg}). Mend it there.") from None
    if isinstance(content, dict):
        content = content.get("observations", content.get("obs", [content]))
    if not isinstance(content, list):
        raise _Fault("it holds no list. Write a list of observations, each a list of numbers.")
    if content and len(names) > 1 and not isinstance(content[0], list | dict):
        content = [content]
    for number, row in enumerate(content, 1):
        if isinstance(row, dict) and "obs" in row:
            row = row["obs"]
        elif isinstance(row, dict):
            cells = list(row.values())
            row = [cells[index] for index in _columns_named(number, list(row), names)]
        yield number, row if isinstance(row, list) else [row]


def _csv_rows(text: str, names: list[str]) -> Iterator[Row]:
    separator = _separator(text)
    text = text.replace("\N{MINUS SIGN}", "-")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = ((number, row) for number, row in enumerate(reader, 1) if "".join(row).strip())
    top = list(islice(rows, MAX_TITLE_ROWS))
    first, columns = _find_header(top, names)
    # A spreadsheet saves the empty columns beside a table too.
    margin = min((_filled(row)[0] for _, row in top[first:]), default=0)
    has_decimal_commas = _has_decimal_commas(text, separator, top[first][0] if top[first:] else 1)
    widest = _filled(top[first - 1][1])[-1] + 1 if columns else margin + len(names)
    for number, row in chain(top[first:], rows):
        while len(row) > widest and not row[-1].strip():
            row.pop()
        if columns and len(row) > widest:
            raise _wrong_width(number, len(row), names)
        row = [row[index] for index in columns if index < len(row)] if columns else row[margin:]
        yield number, [cell.replace(",", ".") for cell in row] if has_decimal_commas else row


def _filled(row: Sequence[str]) -> list[int]:
    return [index for index, cell in enumerate(row) if cell.strip()]


def _separator(text: str) -> str:
    """Judged by the last line with a digit, as a title or a header may hold any mark."""
    lines = text.rsplit("\n", MAX_TITLE_ROWS)[::-1]
    line = next((line for line in lines if re.search(r"\d", line)), "")
    line = re.sub(r'"[^"]*"', "0", line).strip()
    return next((mark for mark in "\t;|, " if mark in line), ",")


def _has_decimal_commas(text: str, separator: str, first_row: int) -> bool:
    """Outside a file with semicolons, only a number that cannot be thousands settles it."""
    text = text.split("\n", first_row - 1)[-1]
    if "," not in text or (separator == "," and '"' not in text):
        return False
    if re.search(rf'\d\.\d+\s*(?:$|["{separator}])', text, re.MULTILINE):
        return False
    if separator == ";":
        return True
    opening = '"' if separator == "," else r"(?<![\d,])"
    return bool(re.search(rf"{opening}-?(?:0,\d|\d+,(?:\d{{1,2}}|\d{{4,}})(?!\d))", text))


def _find_header(top: Sequence[Row], names: list[str]) -> tuple[int, list[int] | None]:
    """Where in `top` the data starts, and the columns to read if a header says."""
    wanted = set(map(_folded, names))
    for index, (number, row) in enumerate(top):
        if wanted & set(map(_folded, row)):
            return index + 1, _columns_named(number, row, names)
    counting = [str(column) for column in range(len(names))]
    first = 0
    for number, row in top:
        # pandas heads unnamed columns with 0, 1, 2...
        is_counting = not first and [cell for cell in row if cell] == counting
        if is_counting and len(names) <= 2 and row[0]:
            is_counting = _is_pandas_header(number, counting, top[1:])
        # A spreadsheet's errors, such as #N/A, are data too.
        is_data = any(_is_number(cell.replace(",", ".")) or cell[:1] == "#" for cell in row)
        if is_data and not is_counting and not row[0].startswith("# "):
            break
        first += 1
    titled = _filled(top[first - 1][1]) if first else []
    return first, titled if len(titled) == len(names) else None


def _is_pandas_header(number: int, counting: list[str], later: Sequence[Row]) -> bool:
    """`0,1` may be a header or an observation. pandas writes every float with a point."""
    cells = [cell for _, row in later for cell in row if cell.strip()]
    if not cells:
        return False
    if all("." in cell or "e" in cell.lower() for cell in cells):
        return True
    if len(counting) == 1:  # A column of whole numbers, such as a table's states.
        return False
    raise _Fault(
        f"row {number}, {','.join(counting)}, may be a header or an observation. Remove a header "
        "or give the inputs' names in it; for an observation, write 0.0 in place of 0."
    )


def _columns_named(number: int, header: Sequence[str], names: list[str]) -> list[int]:
    found, wanted = list(map(_folded, header)), list(map(_folded, names))
    if found == wanted:
        return list(range(len(names)))
    for name, folded in zip(names, wanted, strict=True):
        if found.count(folded) != 1:
            fault = "more than one" if folded in found else "no"
            raise _Fault(f"row {number} has {fault} {name!r}. Name each input of the model once.")
    return [found.index(name) for name in wanted]


def _parsed(rows: Iterable[Row], names: list[str]) -> tuple[Sequence[int], np.ndarray]:
    numbers, values = array("q"), array("d")
    for number, row in rows:
        if len(row) != len(names):
            raise _wrong_width(number, len(row), names)
        try:
            values.extend(map(float, row))
        except (ValueError, TypeError):
            column = next(index for index, cell in enumerate(row) if not _is_number(cell))
            shown = "NaN or null" if row[column] is None else f"{row[column]!r:.40}"
            raise _not_a_number(number, shown, names[column]) from None
        numbers.append(number)
    return numbers, np.array(values).reshape(-1, len(names))


def _checked(
    numbers: Sequence[int], values: np.ndarray, names: list[str], states: int | None
) -> np.ndarray:
    if not len(values):
        raise _Fault(f"it holds no observations. Write a row of {len(names)} numbers for each.")
    with np.errstate(over="ignore"):
        observations = values.astype(np.float32, order="C")
    for row, column in np.argwhere(~np.isfinite(observations))[:1]:
        raise _not_a_number(numbers[row], str(values[row, column]), names[column])
    if states is not None:
        for row in np.flatnonzero(~np.isin(observations[:, 0], np.arange(states)))[:1]:
            raise _Fault(
                f"row {numbers[row]} has state {values[row, 0]:g}. "
                f"Write a whole number from 0 to {states - 1}."
            )
    return observations


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except (ValueError, TypeError):
        return False
    return True


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip("# \t").casefold())


def _wrong_width(number: int, width: int, names: list[str]) -> _Fault:
    return _Fault(
        f"row {number} has {width} values, and the model takes {len(names)}. Give one observation "
        "a row, or head the columns with the inputs' names."
    )


def _not_a_number(number: int, shown: str, name: str) -> _Fault:
    return _Fault(f"row {number} has {shown} for {name!r}. Write a finite number, such as -1234.5.")
