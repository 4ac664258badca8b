"""The learning-curve picture of a run."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from gdqn import atomic

PANELS = {"success_rate": "Success rate", "mean_reward": "Mean episode reward"}


def draw_curve(path: Path, training: list[dict[str, Any]], greedy: list[dict[str, Any]]) -> None:
    """Each point has `timesteps` and the keys of `PANELS`."""
    keys = [key for key in PANELS if any(point[key] is not None for point in training + greedy)]
    figure = Figure(figsize=(5 * len(keys), 3.6))
    figure.subplots_adjust(left=0.13 / len(keys), right=0.97, bottom=0.15, top=0.9)
    for axes, key in zip(figure.subplots(1, len(keys), squeeze=False)[0], keys, strict=True):
        for points, style in (
            (training, {"label": "training, while exploring", "color": "#9db8d2"}),
            (greedy, {"label": "evaluation, greedy", "color": "#d1495b", "marker": "."}),
        ):
            axes.plot([x["timesteps"] for x in points], [x[key] for x in points], **style)
        axes.set(title=PANELS[key], xlabel="Transitions", xlim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        if key == "success_rate":
            axes.set_ylim(-0.02, 1.02)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.25)
    axes.legend(loc="best")
    with atomic.replacing(path) as file:
        figure.savefig(file, format="png", dpi=100)
