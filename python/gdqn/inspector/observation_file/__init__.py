"""Observations from a JSON, CSV or .npy file, one a row.

Python's `json` and `csv` and NumPy do the parsing. What is written here finds the table in a file
as people save it, and names the row of a fault, which pandas' and NumPy's text readers do not.
"""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from gdqn.errors import GdqnError
from gdqn.inspector.observation_file.csv_rows import csv_rows
from gdqn.inspector.observation_file.json_rows import json_rows
from gdqn.inspector.observation_file.rows import Fault, Row, is_number, not_a_number, wrong_width

MAX_FILE_BYTES = 256 * 2**20

# Each row's number in its file, and the values as [row, input].
Table = tuple[Sequence[int], np.ndarray]


def read_observations(path: Path, names: list[str], states: int | None = None) -> np.ndarray:
    """[row, input] as float32. With `states`, the one input is a state's number."""
    if not path.is_file():
        raise GdqnError(f"There is no file at {path}. Give a JSON, CSV or .npy file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GdqnError(f"{path} is over {MAX_FILE_BYTES >> 20} MB. Split it into smaller files.")
    try:
        read = _read_npy if path.suffix.lower() == ".npy" else _read_text
        return _checked(read(path, names), names, states)
    except UnicodeDecodeError:
        raise GdqnError(f"{path} is not UTF-8 text. Save it as CSV UTF-8, JSON or .npy.") from None
    except csv.Error as error:
        raise GdqnError(f"{path} is not readable as CSV: {error}. Check its quotes.") from None
    except Fault as fault:
        raise GdqnError(f"{path}: {fault}") from None


def _read_npy(path: Path, names: list[str]) -> Table:
    not_numbers = Fault("it is not a plain array of numbers. Save a float array with numpy.save.")
    try:
        values: np.ndarray = np.lib.format.open_memmap(path, "r")
    except ValueError:
        raise not_numbers from None
    if values.dtype.kind not in "biuf":
        raise not_numbers
    if values.ndim < 2:
        values = values.reshape((-1, 1) if len(names) == 1 else (1, -1))
    width = int(np.prod(values.shape[1:]))
    if width != len(names):
        raise wrong_width(1, width, names)
    return range(1, len(values) + 1), np.asarray(values).reshape(-1, width)


def _read_text(path: Path, names: list[str]) -> Table:
    text = path.read_text(encoding="utf-8-sig")
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("[", "{"))
    rows = json_rows(text, names) if is_json else csv_rows(text, names)
    return _as_numbers(rows, names)


def _as_numbers(rows: Iterable[Row], names: list[str]) -> Table:
    row_numbers, values = [], []
    for number, cells in rows:
        if len(cells) != len(names):
            raise wrong_width(number, len(cells), names)
        try:
            values.append(np.fromiter(map(float, cells), np.float64))
        except ValueError, TypeError, OverflowError:
            column = [is_number(cell) for cell in cells].index(False)
            shown = "NaN or null" if cells[column] is None else f"{cells[column]!r:.40}"
            raise not_a_number(number, shown, names[column]) from None
        row_numbers.append(number)
    return row_numbers, np.array(values)


def _checked(table: Table, names: list[str], states: int | None) -> np.ndarray:
    row_numbers, values = table
    if not len(values):
        raise Fault(f"it holds no observations. Write a row of {len(names)} numbers for each.")
    with np.errstate(over="ignore"):
        observations = values.astype(np.float32, order="C")
    is_finite = np.isfinite(observations)
    if not is_finite.all():
        row, column = np.argwhere(~is_finite)[0].tolist()
        raise not_a_number(row_numbers[row], str(values[row, column]), names[column])
    if states is not None:
        is_state = np.isin(observations[:, 0], np.arange(states))
        if not is_state.all():
            row = int(is_state.argmin())
            raise Fault(
                f"row {row_numbers[row]} has state {values[row, 0]:g}. "
                f"Write a whole number from 0 to {states - 1}."
            )
    return observations
