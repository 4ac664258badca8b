"""A Q-table as text."""

import numpy as np

from gdqn.tabular.table import QTable

ARROWS = {"left": "←", "down": "↓", "right": "→", "up": "↑"}
LANDMARKS = {"H": "hole", "C": "cliff", "#": "wall", "G": "goal"}  # no action is taken on these
UNVISITED = "?"


def policy_cells(table: QTable) -> list[list[str]]:
    """A symbol for each cell of the map: its landmark, or the arrow of its greedy action."""
    rows = table.map or []
    symbols = []
    for letter, action, visited in zip("".join(rows), table.policy, table.visited, strict=False):
        arrow = ARROWS.get(table.actions[action], "*") if visited else UNVISITED
        symbols.append(letter if letter in LANDMARKS else arrow)
    return [symbols[index * len(row) : (index + 1) * len(row)] for index, row in enumerate(rows)]


def policy_text(table: QTable) -> str:
    """The policy as a grid of arrows with a key. Empty if the table has no map."""
    cells = policy_cells(table)
    meanings = {**LANDMARKS, UNVISITED: "never visited"}
    used = {mark for row in cells for mark in row}
    key = [f"{mark} {name}" for mark, name in meanings.items() if mark in used]
    return "\n".join([*(" ".join(row) for row in cells), ", ".join(key)])


def values_text(table: QTable, max_rows: int = 64) -> str:
    """A row per state, with its greedy action. A long table shows its first visited states."""
    total = len(table.q)
    states = np.arange(total) if total <= max_rows else np.flatnonzero(table.visited)[:max_rows]
    letters, policy = "".join(table.map or []), table.policy
    rows = [["state", *table.actions]]
    notes = ["greedy"]
    for state in states:
        landmark = LANDMARKS.get(letters[state : state + 1])
        values = ["" if landmark or q == -np.inf else f"{q:.4f}" for q in table.q[state]]
        choice = table.actions[policy[state]] if table.visited[state] else "(never visited)"
        rows.append([str(state), *values])
        notes.append(f"({landmark})" if landmark else choice)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([*map(str.rjust, row, widths, strict=True), note])
        for row, note in zip(rows, notes, strict=True)
    ]
    if len(states) < total:
        lines.append(f"{len(states)} of {total:,} states shown; {table.visited.sum():,} visited.")
    return "\n".join(lines)
