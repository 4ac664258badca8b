"""Training metrics, under SB3's TensorBoard tags where SB3 has one."""

import time
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from gdqn.dqn.run_folder import TENSORBOARD
from gdqn.dqn.score import Score
from gdqn.dqn.trainee import Trainee


class Metrics:
    def __init__(self, folder: Path, first_step: int, by_behavior: bool = False) -> None:
        """With `by_behavior`, each tag starts with its behaviour's name."""
        # SummaryWriter writes from a thread, which prints a traceback when the disk is full.
        path = folder / TENSORBOARD / f"events.out.tfevents.{time.time_ns()}"
        path.parent.mkdir(exist_ok=True)
        self._writer = RecordWriter(path.open("wb", buffering=0))
        self._emit(file_version="brain.Event:2")
        # A start hides what a killed run logged after the checkpoint that is now resumed.
        self._emit(step=first_step + 1, session_log=SessionLog(status=SessionLog.START))
        self._by_behavior = by_behavior
        self._outcomes: dict[str, dict[str, int]] = {}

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
        self._writer.close()

    def _rates(self, name: str, group: str, score: Score) -> dict[str, float]:
        # An outcome that has stopped happening is logged as 0 rather than left out.
        counts = dict.fromkeys(self._outcomes.get(name, ()), 0) | score.outcomes
        self._outcomes[name] = counts
        rates = {f"{group}/outcome/{outcome}": n / score.episodes for outcome, n in counts.items()}
        if score.success_rate is not None:
            rates[f"{group}/success_rate"] = score.success_rate
        return rates

    def _write(self, values: dict[str, float], step: int, name: str | None = None) -> None:
        prefix = f"{name}/" if name and self._by_behavior else ""
        scalars = [Summary.Value(tag=prefix + tag, simple_value=x) for tag, x in values.items()]
        self._emit(step=step, summary=Summary(value=scalars))

    def _emit(self, **fields: Any) -> None:
        self._writer.write(Event(wall_time=time.time(), **fields).SerializeToString())
