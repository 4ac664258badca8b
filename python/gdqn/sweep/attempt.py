"""One training run of a sweep, in a folder that is thrown away."""

import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil

from gdqn.bridge.bridges import bridged
from gdqn.bridge.fleet import Fleet
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.progress import Listener
from gdqn.dqn.resuming import new_run
from gdqn.engine.user_project import UserProject
from gdqn.errors import GdqnError
from gdqn.scoring.score import Score


class Progress(NamedTuple):
    """A run at one evaluation. The times leave out the start of the game."""

    seed: int
    timesteps: int
    seconds: float
    # Of the trainer and its games together.
    cpu_seconds: float
    success_rate: float | None
    mean_reward: float
    # How far the evaluation is below the stop mark: 0 once it is reached, or if there is none.
    shortfall: float

    @property
    def score(self) -> float:
        return self.mean_reward if self.success_rate is None else self.success_rate


class DivergedError(GdqnError):
    """The settings are to blame, so the sweep goes on."""


def train_once(
    config: TrainConfig,
    watch: Callable[[Progress], None],
    godot: Path | None = None,
    project: UserProject | None = None,
) -> Progress:
    """The last evaluation's times, with the score on fresh episodes. `watch` may raise."""
    with contextlib.ExitStack() as stack:
        fleet = stack.enter_context(Fleet(config, godot, project=project))
        fleet.connect()
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        run, seen = new_run(config, fleet, stack.enter_context(bridged(fleet, config.bridge))), []
        started, cpu_before = time.monotonic(), _cpu_seconds()

        def on_evaluation(timesteps: int, score: Score, _by_behavior: object) -> None:
            seconds, cpu_seconds = time.monotonic() - started, _cpu_seconds() - cpu_before
            shortfall = config.stop_rule.shortfall(score.success_rate, score.mean_reward)
            scores = (score.success_rate, _reward(score), shortfall)
            seen.append(Progress(config.seed, timesteps, seconds, cpu_seconds, *scores))
            watch(seen[-1])

        try:
            listener = Listener(on_evaluation=on_evaluation)
            final = run.train(Path(folder), listener, whole_episodes=True).score()
        except GdqnError as error:
            if all(trainee.learner.is_finite for trainee in run.practice.trainees.values()):
                raise
            raise DivergedError(str(error)) from None
    return seen[-1]._replace(success_rate=final.success_rate, mean_reward=_reward(final))


def _reward(score: Score) -> float:
    return score.reward_per_step if score.is_endless else score.mean_reward


def _cpu_seconds() -> float:
    total = time.process_time()
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            total += sum(child.cpu_times()[:2])
    return total
