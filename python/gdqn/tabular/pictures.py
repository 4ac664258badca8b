"""Pictures of values and of learning."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image

from gdqn.confidence import mean_margin
from gdqn.tabular.table import QTable
from gdqn.tabular.text import LANDMARKS, policy_cells

MAX_LABELLED_SIDE = 12  # cells; on a larger map the numbers would not fit
MAX_DRAWN_STATES = 500


def png(figure: Figure) -> bytes:
    """The figure in 256 colours, which makes the file about a third of the size."""
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=100, bbox_inches="tight")
    Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "png")
    return small.getvalue()


def value_figure(table: QTable) -> Figure:
    """A heat map: each cell's value and arrow, or without a map, the Q-table itself."""
    figure = Figure(figsize=(6.4, 4.8), layout="compressed")
    axes = figure.subplots()
    axes.set_facecolor("#dddddd")
    if table.map:
        _draw_map(axes, table)
    else:
        _draw_table(axes, table)
    axes.set_title(table.env, parse_math=False)
    figure.colorbar(axes.images[0], label="value of the greedy action" if table.map else "Q-value")
    return figure


def curve_figure(curves: Mapping[str, np.ndarray], window: int, label: str, title: str) -> Figure:
    """Each curve is [seed, window]: a mean over `window` episodes. Seeds give a 95% band."""
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, seeds in curves.items():
        episodes = window * np.arange(1, seeds.shape[1] + 1)
        mean, margin = seeds.mean(axis=0), mean_margin(seeds)
        axes.plot(episodes, mean, label=name, marker="." if len(mean) == 1 else None)
        axes.fill_between(episodes, mean - margin, mean + margin, alpha=0.25, linewidth=0)
    # The first episodes can be so bad that they would flatten all the rest.
    means = np.array([seeds.mean(axis=0) for seeds in curves.values()])
    shown = means[:, means.shape[1] // 50 :]
    low, high = (0, 100) if "%" in label else (shown.min(), shown.max())
    padding = 0.05 * (high - low) or 1
    axes.set_ylim(low - padding, high + padding)
    axes.set_xlabel("episode" if window == 1 else f"episode (each point is a mean of {window})")
    axes.set_ylabel(label)
    axes.set_title(title, parse_math=False)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def _draw_map(axes: Axes, table: QTable) -> None:
    cells = np.array(policy_cells(table))
    known = table.visited.reshape(cells.shape) & ~np.isin(cells, list(LANDMARKS))
    values = np.where(known, table.q.max(axis=1).reshape(cells.shape), np.nan)
    image = axes.imshow(values, cmap="viridis")
    lowest, highest = image.get_clim()
    bright = lowest + 0.6 * (highest - lowest)
    side = max(cells.shape)
    for (row, column), symbol in np.ndenumerate(cells):
        value = values[row, column]
        colour = "white" if known[row, column] and value < bright else "black"
        text = f"{symbol}\n{value:.3g}" if known[row, column] else str(symbol)
        text, size = (text, 80 / side) if side <= MAX_LABELLED_SIDE else (symbol, 200 / side)
        size = float(np.clip(size, 3, 14))
        axes.text(column, row, text, color=colour, fontsize=size, ha="center", va="center")
    axes.set(xticks=[], yticks=[])


def _draw_table(axes: Axes, table: QTable) -> None:
    states = np.flatnonzero(table.visited) if table.visited.any() else np.arange(len(table.q))
    shown = states[:: 1 + (len(states) - 1) // MAX_DRAWN_STATES]
    axes.imshow(table.q[shown], cmap="viridis", aspect="auto", interpolation="nearest")
    ticks = MaxNLocator(8, integer=True).tick_values(0, len(shown))
    rows = [int(tick) for tick in ticks if 0 <= tick < len(shown)]
    axes.set_yticks(rows, [str(shown[row]) for row in rows])
    axes.set_xticks(range(len(table.actions)), table.actions, parse_math=False)
    axes.tick_params(axis="x", labelrotation=30)
    axes.set_ylabel("visited state")
