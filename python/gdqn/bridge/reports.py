"""The reward parts and stats in a packed frame, put into its decisions."""

import math
from typing import Any

import numpy as np

from gdqn.bridge.decisions import Decisions


def add_reports(decisions: Decisions, reports: list[Any]) -> None:
    """Each report is `[row, parts, stats]`. The rows are the decisions, then the endings."""
    count = len(decisions.agents)
    for row, parts, stats in reports:
        for name, value in _finite(stats).items():
            decisions.stats.setdefault(name, []).append(value)
        if row >= count:
            decisions.endings[row - count].reward_parts = _finite(parts)
            continue
        for name, value in _finite(parts).items():
            if name not in decisions.reward_parts:
                decisions.reward_parts[name] = np.zeros(count, np.float32)
            decisions.reward_parts[name][row] = value


def _finite(values: dict[str, Any]) -> dict[str, float]:
    """A game's NaN arrives as None. It is left out, so that it cannot spoil a mean."""
    return {name: x for name, x in values.items() if x is not None and math.isfinite(x)}
