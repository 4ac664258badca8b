"""Training metrics, under SB3's TensorBoard tags where SB3 has one."""

import contextlib
import functools
import threading
from collections import defaultdict
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from gdqn.dqn.run_folder import TENSORBOARD
from gdqn.dqn.trainee import Trainee
from gdqn.scoring.score import Score


class Metrics:
    def __init__(self, folder: Path, first_step: int, by_behavior: bool = False) -> None:
        """With `by_behavior`, each tag starts with its behaviour's name."""
        self._folder = folder / TENSORBOARD
        self._by_behavior = by_behavior
        self._outcomes_seen: defaultdict[str, set[str]] = defaultdict(set)
        _silence_writer_threads()
        # `purge_step` hides what a killed run logged after the checkpoint that is now resumed.
        self._writer = SummaryWriter(str(self._folder), purge_step=first_step + 1)

    def log_training(self, name: str, trainee: Trainee, score: Score | None, step: int) -> None:
        """`score` is that of the latest training episodes, once there are any."""
        learner = trainee.learner
        values = {
            "rollout/exploration_rate": trainee.epsilon,
            "train/learning_rate": learner.optimizer.learning_rate,
        }
        if learner.latest:
            loss, q, td_error = learner.latest
            values["train/loss"] = loss.item()
            values["train/mean_q"] = learner.value_scale.in_game_units(q.mean().item())
            values["train/td_error"] = learner.value_scale.spread * td_error.abs().mean().item()
            values["train/n_updates"] = learner.updates
        if score:
            values["rollout/ep_rew_mean"] = score.mean_reward
            values["rollout/ep_len_mean"] = score.mean_length
            values |= self._rates(name, "rollout", score)
        self._write(values, step, name)

    def log_reports(self, name: str, values: dict[str, float], step: int) -> None:
        if values:
            self._write(values, step, name)

    def log_speed(self, steps_per_second: float, step: int) -> None:
        self._write({"time/fps": steps_per_second}, step)

    def log_evaluation(self, name: str, score: Score, step: int) -> None:
        values = {
            "eval/mean_reward": score.mean_reward,
            "eval/reward_per_step": score.reward_per_step,
            "eval/mean_ep_length": score.mean_length,
        }
        self._write(values | self._rates(name, "eval", score), step, name)

    def close(self) -> None:
        # An error in writing has been raised already, by the call that met it.
        with contextlib.suppress(OSError):
            self._writer.close()

    def _rates(self, name: str, group: str, score: Score) -> dict[str, float]:
        # An outcome that has stopped happening is logged as 0 rather than left out.
        self._outcomes_seen[name].update(score.outcomes)
        rates = {
            f"{group}/outcome/{outcome}": score.outcomes.get(outcome, 0) / score.episodes
            for outcome in sorted(self._outcomes_seen[name])
        }
        if score.success_rate is not None:
            rates[f"{group}/success_rate"] = score.success_rate
        return rates

    def _write(self, values: dict[str, float], step: int, name: str | None = None) -> None:
        prefix = f"{name}/" if name and self._by_behavior else ""
        self._folder.mkdir(parents=True, exist_ok=True)  # The user may have deleted it.
        for tag, value in values.items():
            self._writer.add_scalar(prefix + tag, value, step)
        self._writer.flush()


@functools.cache
def _silence_writer_threads() -> None:
    """On a full disk a writer's thread prints a traceback, though the writer raises it too."""
    usual_hook = threading.excepthook

    def hook(error: threading.ExceptHookArgs) -> None:
        if not type(error.thread).__module__.startswith("tensorboard."):
            usual_hook(error)

    threading.excepthook = hook
