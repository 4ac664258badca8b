"""A training job that is the same for every contender, and the record of one run of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gdqn.bench.stopwatch import Timing
from gdqn.scoring.stop_rule import StopRule

# One contender's figures for one seed, as stored in the results file.
Record = dict[str, Any]
POINT_KEYS = ("timesteps", "success_rate", "mean_reward")


@dataclass(frozen=True)
class Task:
    env_path: Path
    # None for an outside game.
    level: str | None
    # Of each periodic evaluation, and of the final one.
    episodes: int
    cap_seconds: float
    # success_rate or mean_reward, and its value. Empty for a run of a fixed length.
    mark: dict[str, float] = field(default_factory=dict)

    def record(self, timing: Timing, curve: list[dict[str, Any]], final: dict[str, Any]) -> Record:
        """`curve` has the periodic evaluations, each with its time.time() as `clock`."""
        points = [
            {key: point[key] for key in POINT_KEYS} | {"seconds": point["clock"] - timing.launched}
            for point in curve
        ]
        rule, last = StopRule(**self.mark), points[-1] if points else None
        is_met = last is not None and rule.is_met(last["success_rate"], last["mean_reward"])
        on_mark = is_met or not rule.has_target
        return {
            **timing.figures(),
            **{key: final.get(key) for key in (*POINT_KEYS, "steps_per_second")},
            "reached": on_mark and not timing.capped,
            "curve": points,
        }
