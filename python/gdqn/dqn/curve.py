"""The learning-curve picture of a run."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from gdqn import atomic
from gdqn.dqn.history import History

PANELS = {"success_rate": "Success rate", "mean_reward": "Mean episode reward"}
STEP_PANELS = {"reward_per_step": "Reward per step"}


def draw_curve(path: Path, history: History) -> None:
    points = history.training + history.evaluations
    # Part of an episode earns less than a whole one, which would look like a fall.
    has_cut_episodes = history.is_endless or history.has_partial_rank
    titles = STEP_PANELS if has_cut_episodes else PANELS
    keys = [key for key in titles if any(point.get(key) is not None for point in points)]
    keys = keys or ["mean_reward"]
    # In self-play the opponents improve too, so only the ratings show progress.
    keys = keys[:1] if history.ratings else keys
    n_panels = len(keys) + bool(history.ratings)
    figure = Figure(figsize=(5 * n_panels, 3.6))
    figure.subplots_adjust(left=0.15 / n_panels, right=0.97, bottom=0.15, top=0.9)
    panels = figure.subplots(1, n_panels, squeeze=False)[0]
    names = list(dict.fromkeys(name for point in points for name in point.get("behaviors", ())))
    for axes, key in zip(panels, keys, strict=False):
        if names:
            _plot_behaviors(axes, history, key, names)
        else:
            _plot(axes, history.training, key, label="training, while exploring", color="#9db8d2")
            label = "against earlier snapshots" if history.ratings else "evaluation, greedy"
            style = {"label": label, "color": "#d1495b", "marker": "."}
            _plot(axes, history.evaluations, key, **style)
        title = (PANELS | STEP_PANELS)[key]
        axes.set_title(f"{title}, against rising opponents" if history.ratings else title)
        if key == "success_rate":
            axes.set_ylim(-0.02, 1.02)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="best")
    if history.ratings:
        _plot_ratings(panels[-1], history)
    for axes in panels:
        for timesteps in [*history.lesson_starts, *(x["timesteps"] for x in history.changes)]:
            axes.axvline(timesteps, color="#666666", linestyle=":")
        axes.set(xlabel="Transitions", xlim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.25)
    with atomic.replacing(path) as file:
        figure.savefig(file, format="png", dpi=100)


def _plot_behaviors(axes: Any, history: History, key: str, names: list[str]) -> None:
    """A behaviour's training episodes are the faint line of its colour."""
    for index, name in enumerate(names):
        training, evaluations = (
            [x | x["behaviors"][name] for x in points if name in x.get("behaviors", ())]
            for points in (history.training, history.evaluations)
        )
        label = " " + name.replace("$", r"\$")  # Matplotlib reads $ as maths, and hides _names.
        _plot(axes, training, key, color=f"C{index}", alpha=0.3)
        _plot(axes, evaluations, key, color=f"C{index}", marker=".", label=label)


def _plot_ratings(axes: Any, history: History) -> None:
    for ratings in history.ratings.values():
        axes.plot([0, *ratings], [0, *ratings.values()], marker=".")
    axes.set_title("Elo rating above random play")


def _plot(axes: Any, points: list[dict[str, Any]], key: str, **style: Any) -> None:
    axes.plot([point["timesteps"] for point in points], [x.get(key) for x in points], **style)
