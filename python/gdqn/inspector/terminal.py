"""Q-values as text."""

from collections.abc import Sequence

import numpy as np
from rich.columns import Columns
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from gdqn.bridge.game_log import printable
from gdqn.inspector.subject import Subject
from gdqn.inspector.verdict import action_use
from gdqn.tabular.table import QTable
from gdqn.tabular.text import policy_text, values_text

LETTERS = "AB"
BAR_WIDTH = 20
# Up to this many rows of a file are shown in full.
MAX_FULL_ROWS = 5
MAX_LISTED = 20
MAX_INPUTS_LISTED = 200


def plain(name: object, style: str = "") -> Text:
    """A name from a game or a file, without the control codes that a terminal would obey."""
    return Text(printable(str(name)), style)


def legend(subjects: Sequence[Subject]) -> list[RenderableType]:
    pairs = zip(LETTERS, subjects, strict=True) if len(subjects) > 1 else ()
    return [plain(f"{letter}: {subject.path}").plain for letter, subject in pairs]


def decision(
    title: str, observation: np.ndarray, q: np.ndarray, subject: Subject
) -> list[RenderableType]:
    """`q` is [subject, action]."""
    names = subject.observation_names[:MAX_INPUTS_LISTED]
    width = max(map(len, names), default=0)
    decimals = 0 if subject.table else 3
    inputs = [
        Text.assemble(plain(name.ljust(width), "dim"), f" {value:7.{decimals}f}")
        for name, value in zip(names, observation, strict=False)
    ]
    if len(observation) > len(names):
        inputs.append(Text(f"and {len(observation) - len(names):,} more"))
    inputs += [plain(f"{key}: an image, which --html shows", "dim") for key in subject.camera_keys]
    listed = Columns(inputs, padding=(0, 3), column_first=True)
    return [Text(title, "bold"), _action_table(q, subject), "", listed]


def many_rows(observations: np.ndarray, q: np.ndarray, subject: Subject) -> list[RenderableType]:
    """`q` is [subject, observation, action]."""
    parts: list[RenderableType] = []
    if len(observations) <= MAX_FULL_ROWS:
        for row, observation in enumerate(observations):
            parts += ["", *decision(f"Observation {row + 1}", observation, q[:, row], subject)]
        return parts[1:]
    names, greedy = subject.action_names, subject.chosen(q)
    letters = [f" {letter}" for letter in LETTERS] if len(q) > 1 else [""]
    headings = (word + letter for letter in letters for word in ("greedy", "Q", "lead"))
    rows = _table("state" if subject.table else "observation", *headings)
    for row in range(min(len(observations), MAX_LISTED)):
        cells = [plain(int(observations[row, 0]) if subject.table else row + 1)]
        for values, chosen in zip(q[:, row], greedy[:, row], strict=True):
            best, runner_up = values.max(), np.delete(values, chosen).max(initial=-np.inf)
            cells += map(plain, (subject.name_of(chosen), _shown(best), _shown(best - runner_up)))
        rows.add_row(*cells)
    use = _table("action", *(f"chosen{letter}" for letter in letters))
    for name, shares in action_use(greedy, names, MAX_LISTED):
        use.add_row(plain(name), *(f"{share:.1%}" for share in shares))
    parts = [rows, "", use, "", f"{len(observations):,} observations. --json prints every value."]
    if len(q) > 1:
        agreement = (greedy[0] == greedy[1]).all(axis=1).mean()
        parts.append(f"A and B choose alike in {agreement:.1%} of them.")
    return parts


def whole_table(table: QTable) -> list[RenderableType]:
    text = "\n\n".join(filter(None, [values_text(table), policy_text(table)]))
    return [plain(line).plain for line in text.split("\n")]


def board_text(board: str) -> Text:
    """A game's own drawing in characters, coloured as CrossTheRoad uses them."""
    text = Text("\n", no_wrap=True).join(map(plain, board.split("\n")))
    for pattern, style in (("[<>]+", "red"), (r"\^", "green"), ("@", "bold yellow")):
        text.highlight_regex(pattern, style)
    return text


def _action_table(q: np.ndarray, subject: Subject) -> Table:
    names = subject.action_names
    letters = [f" {letter}" for letter in LETTERS] if len(q) > 1 else [""]
    table = _table("action")
    for letter in letters:
        table.add_column(f"Q{letter}", justify="right")
        table.add_column("gap", justify="right")
        table.add_column()
    greedy = subject.chosen(q)
    finite = q[np.isfinite(q)]
    low, spread = finite.min(), np.ptp(finite) or 1
    smallest_gaps = (q.max(axis=1, keepdims=True) - q).min(axis=0)
    for action in np.sort(smallest_gaps.argsort(kind="stable")[:MAX_LISTED]):
        cells = [plain(names[action])]
        for values, own_greedy in zip(q, greedy, strict=True):
            value = values[action]
            if value == -np.inf and subject.model:
                cells += [Text("masked", "dim"), Text(""), Text("")]
                continue
            gap = _gap_text(values, action, own_greedy)
            style = "bold green" if gap == "greedy" else ""
            height = max(value - low, 0) / spread
            bar = "#" * (1 + round(height * (BAR_WIDTH / len(q) - 1)))
            cells += [Text(_shown(value), style), Text(gap, style), Text(bar, style)]
        table.add_row(*cells)
    if len(names) > MAX_LISTED:
        table.caption = f"The best {MAX_LISTED} of {len(names)} actions."
    return table


def _gap_text(values: np.ndarray, action: int, greedy: np.ndarray) -> str:
    """`greedy` has an output for each head, and all of those have the best value."""
    is_best = values == values.max()
    if is_best[action] and is_best.sum() > len(greedy):
        return "tie"
    return "greedy" if action in greedy else _shown(values[action] - values.max())


def _table(first: str, *others: str) -> Table:
    columns = (Column(heading, justify="right") for heading in others)
    return Table(Column(first), *columns, box=None, pad_edge=False, caption_justify="left")


def _shown(value: float) -> str:
    return f"{value:.5f}" if np.isfinite(value) else "-"
