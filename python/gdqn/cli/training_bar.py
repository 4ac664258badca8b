"""The progress of a training run: a bar on a terminal, and a line per evaluation in a log."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from gdqn.cli.output import notes, show
from gdqn.cli.scores import headline

if TYPE_CHECKING:
    from gdqn.dqn.progress import Status
    from gdqn.scoring.score import Score


class TrainingBar(Progress):
    def __init__(self) -> None:
        super().__init__(
            BarColumn(bar_width=None),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
            TimeRemainingColumn(compact=True),
            console=notes,
            auto_refresh=False,
            disable=not notes.is_terminal,
        )
        self._task = self.add_task("starting", total=None)
        self._pace = ""

    def show_status(self, status: Status) -> None:
        self._pace = f"epsilon {status.epsilon:.2f}  {status.steps_per_second:,.0f} steps/s"
        text = f"{headline(status.score)}  {self._pace}"
        if status.progress is None:
            self.update(self._task, description=f"{status.timesteps:,} steps  {text}", refresh=True)
        else:
            self.update(
                self._task, total=1, completed=status.progress, description=text, refresh=True
            )

    def show_evaluation(self, timesteps: int, score: Score, scores: Mapping[str, Score]) -> None:
        if self.disable:
            each = "  ".join(f"{name}: {headline(own)}" for name, own in scores.items())
            text = each if len(scores) > 1 else headline(score)
            show(f"{timesteps:>11,} steps  {text}  {self._pace}")
        else:
            self.update(self._task, description=f"{headline(score)}  {self._pace}", refresh=True)
