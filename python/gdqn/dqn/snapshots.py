"""The models of a run at round numbers of steps, so that an earlier agent can be played again."""

import itertools
from pathlib import Path

from gdqn import atomic
from gdqn.dqn import run_folder
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.model_zip import zipped
from gdqn.dqn.practice import Practice

FIRST_MARKS = (10_000, 15_000, 20_000, 30_000, 50_000, 70_000)


def next_mark(timesteps: int) -> int:
    """After the first marks come ten times each, and so on."""
    marks = (mark * 10**power for power in itertools.count() for mark in FIRST_MARKS)
    return next(mark for mark in marks if mark > timesteps)


class Snapshots:
    def __init__(self, folder: Path, config: TrainConfig, timesteps: int) -> None:
        self._folder, self._config = folder, config
        self._mark = next_mark(timesteps)

    def save_if_due(self, practice: Practice, timesteps: int) -> None:
        if not self._config.snapshots or timesteps < self._mark:
            return
        models = practice.models()
        for name, model in models.items():
            path = run_folder.snapshot(self._folder, name if len(models) > 1 else None, self._mark)
            epsilon = practice.trainees[name].epsilon
            atomic.write_bytes(path, zipped(model, self._config, epsilon))
        self._mark = next_mark(timesteps)
