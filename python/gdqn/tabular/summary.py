"""The results of a run or a comparison, in words and figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gdqn.confidence import mean_margin
from gdqn.tabular.assessment import GREEDY_EPISODES, Assessment
from gdqn.tabular.comparison import CURVE_LABELS, LAST_EPISODES, Trial
from gdqn.tabular.config import Config
from gdqn.tabular.exact import Score


def assessment_text(assessment: Assessment, gamma: float) -> str:
    scores = {
        f"greedy, {GREEDY_EPISODES:,} episodes": assessment.sampled,
        "greedy, exact": assessment.exact,
        f"optimum at gamma {gamma}": assessment.optimum,
    }
    rows = [["", "success", "reward", "steps"]]
    for name, score in scores.items():
        if score:
            success = "-" if score.success_rate is None else f"{score.success_rate:.1%}"
            rows.append([name, success, f"{score.mean_reward:.3f}", f"{score.mean_length:.1f}"])
    distance = assessment.distance
    if distance is None:
        return f"{_aligned(rows)}\n\nThis environment lists no transitions, so Q* is unknown."
    return (
        f"{_aligned(rows)}\n\n"
        f"Distance from Q*: {distance.mean_error:.4f} on average, "
        f"{distance.max_error:.4f} at most.\n"
        f"Value of the start: {distance.start_value:.4f} learned, "
        f"{distance.true_start_value:.4f} true.\n"
        f"The greedy action is a best one in {distance.optimal_actions:.0%} of reachable states."
    )


def trial_figures(trial: Trial) -> dict[str, Any]:
    """Means over the seeds, each with its 95% margin and its extremes."""
    successes = [score.success_rate for score in trial.greedy]
    has_successes = any(rate is not None for rate in successes)
    return {
        "success_rate": _spread([rate or 0.0 for rate in successes]) if has_successes else None,
        "mean_reward": _spread([score.mean_reward for score in trial.greedy]),
        "mean_length": _spread([score.mean_length for score in trial.greedy]),
        "last_episodes": _spread(trial.late.tolist()),
        "curve": trial.curves.mean(axis=0),
    }


def comparison_text(trials: Mapping[str, Trial], optimum: Score | None, config: Config) -> str:
    rows = [["", "success %", "worst", "reward", "worst", "learning"]]
    for name, trial in trials.items():
        figures = trial_figures(trial)
        success, reward = figures["success_rate"], figures["mean_reward"]
        rows.append([name, *_cells(success, 100, 1), *_cells(reward, 1, 2)])
        rows[-1].append(_cells(figures["last_episodes"], 1, 1)[0])
    if optimum:
        success = "-" if optimum.success_rate is None else f"{100 * optimum.success_rate:.1f}"
        rows.append(["optimum", success, "", f"{optimum.mean_reward:.2f}", "", ""])
    return (
        f"{_aligned(rows)}\n\n"
        "Success and reward are the greedy policy's: mean ± 95% margin, and the worst seed.\n"
        f"Learning is {CURVE_LABELS[config.curve]} in the last "
        f"{min(LAST_EPISODES, config.episodes)} episodes, while exploring."
    )


def _spread(values: list[float]) -> dict[str, float]:
    mean, margin = float(np.mean(values)), float(mean_margin(values))
    return {"mean": mean, "margin": margin, "min": min(values), "max": max(values)}


def _cells(spread: Mapping[str, float] | None, scale: float, digits: int) -> list[str]:
    if spread is None:
        return ["-", "-"]
    mean, margin, worst = (f"{scale * spread[key]:.{digits}f}" for key in ("mean", "margin", "min"))
    return [f"{mean} ± {margin}", worst]


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        [name.ljust(first), *map(str.rjust, cells, widths, strict=True)] for name, *cells in rows
    ]
    return "\n".join("  ".join(line).rstrip() for line in lines)
