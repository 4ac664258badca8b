"""A race's learning curves, against the clock."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gdqn import atomic
from gdqn.bench.results import Suite
from gdqn.bench.tables import NAMES

# Told apart by colour-blind readers too.
COLOURS = {
    "gdqn": "#d55e00",
    "sb3_dqn": "#0072b2",
    "sb3_ppo": "#009e73",
    "sbx_dqn": "#cc79a7",
    "sb3_sac": "#56b4e9",
}
LABELS = {"success_rate": "Greedy success rate", "mean_reward": "Greedy mean reward"}


def draw_race(path: Path, suite: Suite, key: str, mark: float) -> None:
    """A line for each seed, with a dot where it reached the mark."""
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for name, records in suite["runs"].items():
        colour = COLOURS.get(name, "grey")
        axes.plot([], [], color=colour, marker="o", label=NAMES.get(name, name))
        for record in records:
            times = [point["seconds"] for point in record["curve"]]
            scores = [point[key] for point in record["curve"]]
            axes.plot(times, scores, color=colour, alpha=0.7, linewidth=1.2, marker=".")
            if record["reached"]:
                axes.plot(times[-1:], scores[-1:], "o", color=colour, zorder=3)
    axes.axhline(mark, color="black", linestyle=":", linewidth=1, label="the mark")
    axes.set(xlabel="Seconds since the process started", ylabel=LABELS[key], xlim=(0, None))
    if key == "success_rate":
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        # The race is decided in the last few points.
        axes.set_ylim(max(axes.get_ylim()[0], mark - 0.15), 1.003)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    with atomic.replacing(path) as file:
        figure.savefig(file, format="png", dpi=100)
