"""The table, the network and Q* side by side, as text and as a picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from matplotlib.ticker import EngFormatter
from rich.console import RenderableType
from rich.table import Column, Table

from gdqn.inspector.truth import Learned, Truth

ARROWS = {(-1, 0): "←", (1, 0): "→", (0, 1): "↑", (0, -1): "↓", (0, 0): "•"}
BLUE, ORANGE, RED, GREY = "#2467d6", "#c96a06", "#d12f3f", "#8b95a7"
# On a wider or taller board, a cell's value would not fit under its arrow.
MAX_LABELLED_SIDE = 8


def truth_text(truth: Truth, learned: dict[str, Learned], time: int) -> list[RenderableType]:
    grids = Table(box=None, pad_edge=False, padding=(0, 2))
    for name in (*learned, "Q*"):
        grids.add_column(name)
    grids.add_row(*(_grid_text(truth, q, time) for q in _all_q(truth, learned)))
    headings = ("steps", "optimal actions", "mean error", "max error", "overestimation")
    figures = Table("", *(Column(x, justify="right") for x in headings), box=None, pad_edge=False)
    for name, result in learned.items():
        found = truth.accuracy(result.q)
        figures.add_row(
            *(name, f"{result.steps:,}", f"{found.optimal_actions:.1%}"),
            *(f"{found.mean_error:.4f}", f"{found.max_error:.4f}", f"{found.overestimation:+.4f}"),
        )
    return [
        f"The greedy move and 100 x its value at time {time}. • waits, and ! is not optimal.\n",
        grids,
        f"\nOver all {len(truth.q):,} reachable states, at gamma {truth.gamma}:\n",
        figures,
    ]


def truth_figure(truth: Truth, learned: dict[str, Learned], time: int) -> Figure:
    figure = Figure(figsize=(11, 7.6), layout="constrained")
    maps, charts = figure.subplots(2, 3, height_ratios=(4, 3))
    for axes, q in zip(maps, _all_q(truth, learned), strict=True):
        _draw_map(axes, truth, q, time)
    maps[-1].set_title(f"Q*, exact\n{len(truth.q):,} states; this is time {time}")
    for above, axes, (name, result) in zip(maps, charts, learned.items(), strict=False):
        found = truth.accuracy(result.q)
        above.set_title(f"{name.capitalize()}\noptimal in {found.optimal_actions:.1%} of states")
        axes.axhline(0, color=GREY, linewidth=1)
        axes.plot(truth.q.ravel(), (result.q - truth.q).ravel(), ".", color=BLUE, alpha=0.4)
        axes.set(xlabel="Q*", ylabel=f"{name} minus Q*")
        axes.set_title(f"mean error {found.mean_error:.4f}")
    charts[1].sharey(charts[0])
    charts[0].autoscale()
    _draw_history(charts[-1], learned["network"])
    return figure


def _all_q(truth: Truth, learned: dict[str, Learned]) -> list[np.ndarray]:
    return [*(result.q for result in learned.values()), truth.q]


def _cells(truth: Truth, q: np.ndarray, time: int) -> list[tuple[int, int, str, float, bool]]:
    """(column, row, arrow, value, whether it is optimal) for each state at `time`."""
    states, moves, good = truth.listing.states, truth.listing.board["moves"], truth.chooses_well(q)
    return [
        (states[n, 0], states[n, 1], ARROWS[tuple(moves[q[n].argmax()])], q[n].max(), good[n])
        for n in np.flatnonzero(states[:, 2] == time)
    ]


def _grid_text(truth: Truth, q: np.ndarray, time: int) -> str:
    board = truth.listing.board
    grid = [[_lane_text(speed)] * board["columns"] for speed in board["velocities"][:-1]]
    for column, row in board["trees"]:
        grid[row][column] = " ^^^ "
    for column, row, arrow, value, is_optimal in _cells(truth, q, time):
        grid[row][column] = f"{arrow}{100 * value:.0f}{'' if is_optimal else '!'}".ljust(5)
    return "\n".join("".join(row).rstrip() for row in grid[::-1])


def _lane_text(speed: float) -> str:
    if speed == 0:
        return "     "
    return " >>> " if speed > 0 else " <<< "


def _draw_map(axes: Axes, truth: Truth, q: np.ndarray, time: int) -> None:
    board = truth.listing.board
    columns, rows = board["columns"], len(board["velocities"])
    values = np.full((rows, columns), np.nan)
    side = max(columns, rows)
    for column, row, arrow, value, is_optimal in _cells(truth, q, time):
        values[row, column] = value
        label = f"{arrow}\n{value:.2f}" if side <= MAX_LABELLED_SIDE else arrow
        style = {} if is_optimal else {"color": RED, "fontweight": "bold"}
        axes.text(column, row, label, style, ha="center", va="center", size=max(70 / side, 4))
    low, high = truth.q.max(axis=1).min(), truth.q.max(axis=1).max()
    # The darkest greens are left unused, so that black labels stay readable.
    axes.imshow(values, cmap="Greens", norm=Normalize(low, 2 * high - low), origin="lower")
    for lane, left, right in truth.listing.vehicles[time]:
        axes.add_patch(Rectangle((left, lane - 0.28), right - left, 0.56, color=GREY))
        heading = ">" if board["velocities"][int(lane)] > 0 else "<"
        axes.plot((left + right) / 2, lane, heading, color="white", scalex=False, scaley=False)
    for tree in board["trees"]:
        axes.add_patch(Circle(tree, 0.36, color="#3f8a4b"))
    axes.add_patch(Rectangle((-0.5, rows - 1.5), columns, 1, color="#f6dd8b"))
    axes.text((columns - 1) / 2, rows - 1, "goal", ha="center", va="center")
    axes.set(xticks=[], yticks=[], facecolor="#e6e9ee")


def _draw_history(axes: Axes, network: Learned) -> None:
    if not network.history:
        axes.set_axis_off()
        return
    steps, found = list(network.history), network.history.values()
    axes.axhline(0, color=GREY, linewidth=1)
    axes.plot(steps, [1 - x.optimal_actions for x in found], color=RED, label="share not optimal")
    axes.plot(steps, [x.mean_error for x in found], color=BLUE, label="mean error")
    axes.plot(steps, [x.overestimation for x in found], color=ORANGE, label="overestimation")
    axes.set_yscale("symlog", linthresh=0.01)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set(xlabel="steps", title="the network while it learns")
    axes.legend(loc="lower right")
