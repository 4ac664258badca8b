"""FrozenLake maps, as people type them."""

import re
from pathlib import Path

from gdqn.errors import GdqnError

MAX_SIDE = 64  # cells
MAX_FILE_BYTES = 100_000
LETTERS = "Use S (start), F (frozen), H (hole) and G (goal), one row a line."
MOVES = {"left": (0, -1), "down": (1, 0), "right": (0, 1), "up": (-1, 0)}  # (rows, columns)

# What stands between the letters in a spreadsheet export or a pasted Python list.
_SEPARATORS = re.compile(r"""[\s,;|"'\[\]]+""")


def read_map(path: Path) -> list[str]:
    if not path.is_file():
        raise GdqnError(f"There is no map file at {path}. Check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GdqnError(f"{path} is too large. A map has at most {MAX_SIDE} rows and columns.")
    try:
        return parse_map(path.read_text(encoding="utf-8-sig"), f"The map {path}")
    except UnicodeDecodeError:
        raise GdqnError(f"The map {path} is not UTF-8 text. Save it as UTF-8.") from None


def parse_map(text: str, name: str = "The map") -> list[str]:
    """The rows of a map that can be won, in capitals with nothing between the letters."""
    rows = _numbered_rows(text)
    if not rows:
        raise GdqnError(f"{name} is empty. {LETTERS}")
    first_line, width = rows[0][0], len(rows[0][1])
    for line, row in rows:
        if unknown := re.search("[^SFHG]", row):
            raise GdqnError(f"{name} has {unknown[0]!r} on line {line}. {LETTERS}")
        if len(row) != width:
            raise GdqnError(
                f"{name} is ragged: line {line} has {len(row)} cells and line {first_line} "
                f"has {width}. Make every row the same length."
            )
    if max(width, len(rows)) > MAX_SIDE:
        raise GdqnError(f"{name} is {len(rows)}x{width}. Keep it within {MAX_SIDE}x{MAX_SIDE}.")
    grid = [row for _, row in rows]
    _check_winnable(grid, name)
    return grid


def _numbered_rows(text: str) -> list[tuple[int, str]]:
    lines = [
        (number, words)
        for number, line in enumerate(text.upper().splitlines(), start=1)
        if (words := _SEPARATORS.sub(" ", line).split())
    ]
    if len(lines) == 1 and all(len(word) > 1 for word in lines[0][1]):  # `SFF FHF FFG`
        return [(lines[0][0], word) for word in lines[0][1]]
    return [(number, "".join(words)) for number, words in lines]


def _check_winnable(grid: list[str], name: str) -> None:
    cells = {(y, x): letter for y, row in enumerate(grid) for x, letter in enumerate(row)}
    for letter, meaning in [("S", "start"), ("G", "goal")]:
        if letter not in cells.values():
            raise GdqnError(f"{name} has no {meaning}. Mark one cell with {letter}.")
    frontier = [cell for cell, letter in cells.items() if letter == "S"]
    while frontier:
        y, x = frontier.pop()
        letter = cells.pop((y, x), "H")  # the edge and cells already seen stop the search too
        if letter == "G":
            return
        if letter != "H":
            frontier += [(y + down, x + right) for down, right in MOVES.values()]
    raise GdqnError(f"{name} has no reachable goal: holes cut S off from G. Change an H to an F.")
