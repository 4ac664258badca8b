"""The rows of a CSV file, as a spreadsheet, pandas or a script saves it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from gdqn.inspector.observation_file.rows import (
    Fault,
    Row,
    columns_named,
    folded,
    is_number,
    wrong_width,
)

# How far down a header may stand, below titles.
MAX_TITLE_ROWS = 20
# The first of these that a line holds is its separator.
SEPARATORS = "\t;|, "


def csv_rows(text: str, names: list[str]) -> Iterator[Row]:
    text = text.replace("\N{MINUS SIGN}", "-")
    separator = _separator(text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = (Row(number, cells) for number, cells in enumerate(reader, 1) if "".join(cells).strip())
    top = list(islice(rows, MAX_TITLE_ROWS))
    start, columns = _find_header(top, names)
    top_data = top[start:]
    # A spreadsheet saves the empty columns on both sides of a table too.
    margin = min((_filled_columns(row)[0] for row in top_data), default=0)
    width = _filled_columns(top[start - 1])[-1] + 1 if columns else margin + len(names)
    lines_before_data = top_data[0].number - 1 if top_data else 0
    has_decimal_commas = _has_decimal_commas(text.split("\n", lines_before_data)[-1], separator)
    for number, cells in chain(top_data, rows):
        while len(cells) > width and not cells[-1].strip():
            cells = cells[:-1]
        if not columns:
            cells = cells[margin:]
        elif len(cells) > width:
            raise wrong_width(number, len(cells), names)
        else:
            cells = [cells[column] for column in columns if column < len(cells)]
        if has_decimal_commas:
            cells = [cell.replace(",", ".") for cell in cells]
        yield Row(number, cells)


def _filled_columns(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell.strip()]


def _separator(text: str) -> str:
    """Judged by the last line with a digit, as a title or a header may hold any mark."""
    last_lines = reversed(text.rsplit("\n", MAX_TITLE_ROWS))
    line = next((line for line in last_lines if re.search(r"\d", line)), "")
    unquoted = re.sub(r'"[^"]*"', "0", line).strip()
    return next((mark for mark in SEPARATORS if mark in unquoted), ",")


def _has_decimal_commas(data: str, separator: str) -> bool:
    """Outside a file with semicolons, only a number that cannot be thousands settles it."""
    has_comma_in_cell = '"' in data if separator == "," else "," in data
    if not has_comma_in_cell:
        return False
    has_decimal_points = re.search(rf'\d\.\d+\s*(?:$|["{separator}])', data, re.MULTILINE)
    if has_decimal_points:
        return False
    if separator == ";":
        return True
    cell_start = '"' if separator == "," else r"(?<![\d,])"
    not_thousands = r"-?(?:0,\d|\d+,(?:\d{1,2}|\d{4,})(?!\d))"  # Such as 0,125 or 1,5.
    return bool(re.search(cell_start + not_thousands, data))


def _find_header(top: Sequence[Row], names: list[str]) -> tuple[int, list[int] | None]:
    """Where in `top` the data starts, and the columns to read if a header says."""
    wanted = set(map(folded, names))
    for index, row in enumerate(top):
        if wanted & set(map(folded, row.cells)):
            return index + 1, columns_named(row, names)
    start = 1 if top and _is_pandas_header(top[0], top[1:], len(names)) else 0
    while start < len(top) and not _is_data(top[start]):
        start += 1
    # A header of other names still tells which columns hold the table.
    headed = _filled_columns(top[start - 1]) if start else []
    return start, headed if len(headed) == len(names) else None


def _is_data(row: Row) -> bool:
    """A spreadsheet's errors, such as #N/A, are data too. A comment is not."""
    if row.cells[0].startswith("# "):
        return False
    return any(is_number(cell.replace(",", ".")) or cell.startswith("#") for cell in row.cells)


def _is_pandas_header(row: Row, later: Sequence[Row], width: int) -> bool:
    """pandas heads unnamed columns with 0, 1, 2 and so on."""
    counting = [str(column) for column in range(width)]
    if [cell for cell in row.cells if cell] != counting:
        return False
    has_index_column = not row.cells[0]
    if width > 2 or has_index_column:
        return True
    # `0,1` may just as well be an observation. But pandas writes every float with a point.
    cells = [cell for other in later for cell in other.cells if cell.strip()]
    if not cells:
        return False
    if all("." in cell or "e" in cell.lower() for cell in cells):
        return True
    if width == 1:  # A column of whole numbers, such as a table's states.
        return False
    raise Fault(
        f"row {row.number}, {','.join(counting)}, may be a header or an observation. Remove a "
        "header or give the inputs' names in it; for an observation, write 0.0 in place of 0."
    )
