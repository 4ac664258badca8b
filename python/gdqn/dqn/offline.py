"""`train --offline`: a run that learns from a file of recorded play, with no game."""

import dataclasses
import time
from collections.abc import Callable
from pathlib import Path

from gdqn import atomic, interrupts
from gdqn.demos import Demos
from gdqn.dqn import demonstrations, run_folder, warm_start
from gdqn.dqn.checkpoint import Checkpoint, save_checkpoint
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.history import History
from gdqn.dqn.imitation import conservative_loss
from gdqn.dqn.length import Length
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.metrics import Metrics
from gdqn.dqn.model_zip import zipped
from gdqn.dqn.record import write_record
from gdqn.dqn.trainees import Trainees
from gdqn.errors import GdqnError

# The schedules move on, and the metrics are logged, after this many steps.
STEPS_AT_ONCE = 2_000


class OfflineRun:
    """Its steps are only counted: each earns the updates that a step in the game would."""

    def __init__(self, config: TrainConfig, learners: Trainees, history: History) -> None:
        self.config, self._learners, self.history = config, learners, history
        self.length = Length(config, history)
        for trainee in learners.trainees.values():
            assert trainee.imitation
            trainee.imitation.loss = conservative_loss

    @classmethod
    def new(cls, config: TrainConfig, demos: Demos, tell: Callable[[str], None]) -> OfflineRun:
        if not demos.layouts:
            demos.episodes()  # Says why the file is not enough.
        metadata = {name: Metadata.model_validate(own) for name, own in demos.metadata.items()}
        learners = Trainees(config, metadata, dict.fromkeys(metadata, 1))
        if config.from_model:
            warm_start.adopt(
                warm_start.models_for(config.from_model, demos.layouts), learners, tell
            )
        demonstrations.show(demos, learners, tell)
        if missing := [name for name, own in learners.trainees.items() if not own.imitation]:
            raise GdqnError(f"{demos.path} has no episode of '{missing[0]}'. Record some more.")
        return cls(config, learners, History(len(metadata)))

    @classmethod
    def resumed(cls, config: TrainConfig, checkpoint: Checkpoint) -> OfflineRun:
        metadata = checkpoint.metadata_by_name
        learners = Trainees(config, metadata, dict.fromkeys(metadata, 1))
        for name, trainee in learners.trainees.items():
            checkpoint.restore(name, trainee)
            if not trainee.imitation:
                raise GdqnError("This run has no demonstrations. Leave out --offline.")
        return cls(config, learners, History(**checkpoint.history))

    def train(self, folder: Path, on_progress: Callable[[float], None]) -> None:
        """The latest model is the best one, as nothing can score it."""
        trainees, history = self._learners.trainees, self.history
        metrics, saved_at = Metrics(folder, history.timesteps, len(trainees) > 1), time.monotonic()
        try:
            while not self.length.is_spent():
                for name, trainee in trainees.items():
                    trainee.follow_schedule(self.length.progress())
                    trainee.timesteps += STEPS_AT_ONCE
                    history.timesteps += STEPS_AT_ONCE
                    for _ in trainee.updates():
                        pass
                    metrics.log_training(name, trainee, None, history.timesteps)
                on_progress(self.length.progress())
                if time.monotonic() - saved_at >= self.config.checkpoint_seconds:
                    self._save(folder)
                    saved_at = time.monotonic()
        finally:
            metrics.close()
            self._save(folder)

    def _save(self, folder: Path) -> None:
        learners, config = self._learners, self.config
        state = dataclasses.asdict(self.history) | {"budget_seconds": self.length.seconds_used}
        with interrupts.held():
            path = folder / run_folder.CHECKPOINT
            save_checkpoint(path, learners.trainees, learners.metadata_by_name(), state)
            models = learners.models()
            for name, model in models.items():
                path = run_folder.best_model(folder, name if len(models) > 1 else None)
                atomic.write_bytes(path, zipped(model, config))
            write_record(folder, config, None, self.history)
