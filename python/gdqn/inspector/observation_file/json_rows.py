"""The rows of a JSON file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gdqn.inspector.observation_file.rows import Fault, Row, columns_named

# The end of a line that is a whole JSON value, with another value on the next line.
_BETWEEN_VALUES = re.compile(r"(?<=[\]}])(?=[ \t]*\n\s*[\[{])")


def json_rows(text: str, names: list[str]) -> Iterator[Row]:
    content = _parse(text)
    if isinstance(content, dict):
        content = content.get("observations", content.get("obs", [content]))
    if not isinstance(content, list):
        raise Fault("it holds no list. Write a list of observations, each a list of numbers.")
    is_flat_list = bool(content) and not isinstance(content[0], list | dict)
    if is_flat_list and len(names) > 1:
        content = [content]
    for number, row in enumerate(content, 1):
        if isinstance(row, dict) and "obs" in row:
            row = row["obs"]
        elif isinstance(row, dict):
            values = list(row.values())
            row = [values[column] for column in columns_named(Row(number, list(row)), names)]
        yield Row(number, row if isinstance(row, list) else [row])


def _parse(text: str) -> Any:
    """A log with one value a line is read as a list of them. NaN and Infinity become None."""
    with_commas, count = _BETWEEN_VALUES.subn(",", text)
    if count:
        text = f"[{with_commas}]"
    try:
        return json.loads(text, parse_int=float, parse_constant=lambda _word: None)
    except json.JSONDecodeError as error:
        cause = f"{error.msg}, near column {error.colno}"
        raise Fault(f"line {error.lineno} is not JSON ({cause}). Mend it there.") from None
    except RecursionError:
        raise Fault("its lists are nested too deeply. Write a list of observations.") from None
