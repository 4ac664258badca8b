"""A training run as events."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn.cli import events

if TYPE_CHECKING:
    from gdqn.dqn.progress import Status
    from gdqn.dqn.training import Run

STATUS_SECONDS = 0.5


class TrainingEvents:
    def __init__(self, run: Run, folder: Path) -> None:
        self._run, self._folder = run, folder
        self._first = (run.history.timesteps, time.monotonic())
        self._told_at = -STATUS_SECONDS
        self._told_points = {"training": 0, "evaluation": 0}
        events.emit(
            "training",
            run_dir=folder.absolute(),
            behaviors=list(run.fleet.layouts),
            agents=run.n_agents,
            timesteps=run.history.timesteps,
        )
        self.tell_of_points()

    def tell_of_status(self, status: Status) -> None:
        self.tell_of_points()
        if time.monotonic() - self._told_at < STATUS_SECONDS:
            return
        self._told_at = time.monotonic()
        events.emit(
            "status",
            timesteps=status.timesteps,
            progress=status.progress,
            steps_per_second=status.steps_per_second,
            seconds_left=self._seconds_left(status.timesteps),
            epsilon=status.epsilon,
        )

    def tell_of_points(self) -> None:
        """The learning curve's new points. On a resume, the first call gives all earlier ones."""
        history = self._run.history
        curves: dict[str, list[dict[str, Any]]] = {
            "training": history.training,
            "evaluation": history.evaluations,
        }
        for curve, points in curves.items():
            for point in points[self._told_points[curve] :]:
                events.emit("point", curve=curve, **point)
            self._told_points[curve] = len(points)

    def tell_of_checkpoint(self) -> None:
        events.emit("saved", run_dir=self._folder.absolute(), timesteps=self._run.history.timesteps)

    def _seconds_left(self, timesteps: int) -> float | None:
        """For a run that decides its own length, the most that it may still take."""
        from gdqn.dqn.config import AUTO_STEP_CAP

        config, length = self._run.config, self._run.length
        (first_step, started), limits = self._first, []
        if config.minutes is not None:
            limits.append(60 * config.minutes - length.seconds_used)
        total = first_step + AUTO_STEP_CAP if length.is_open else config.total_timesteps
        if isinstance(total, int) and timesteps > first_step:
            seconds_per_step = (time.monotonic() - started) / (timesteps - first_step)
            limits.append((total - timesteps) * seconds_per_step)
        return max(min(limits), 0) if limits else None
