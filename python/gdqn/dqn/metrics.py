"""Training metrics, under SB3's TensorBoard tags where SB3 has one."""

import time
from collections import deque
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from gdqn.dqn.evaluation import Score
from gdqn.dqn.learner import Learner
from gdqn.dqn.rollout import Step

# Training scores are means over this many of the latest episodes.
WINDOW = 500


class Metrics:
    def __init__(self, folder: Path, first_step: int) -> None:
        # SummaryWriter writes from a thread, which prints a traceback when the disk is full.
        path = folder / "tensorboard" / f"events.out.tfevents.{time.time_ns()}"
        path.parent.mkdir(exist_ok=True)
        self._writer = RecordWriter(path.open("wb", buffering=0))
        self._emit(file_version="brain.Event:2")
        # A start hides what a killed run logged after the checkpoint that is now resumed.
        self._emit(step=first_step + 1, session_log=SessionLog(status=SessionLog.START))
        self._endings: deque[dict[str, Any]] = deque(maxlen=WINDOW)
        self._outcomes: dict[str, int] = {}

    def see(self, step: Step) -> None:
        infos = step.infos
        self._endings.extend(infos[agent] for agent in step.ended if "episode" in infos[agent])

    def log_training(self, learner: Learner, steps_per_second: float) -> Score | None:
        """Returns the score of the latest training episodes, once there are any."""
        values = {
            "rollout/exploration_rate": learner.exploration_rate,
            "train/learning_rate": learner.optimizer.learning_rate,
            "time/fps": steps_per_second,
        }
        if learner.latest:
            loss, q, td_error = learner.latest
            values["train/loss"] = loss.item()
            values["train/mean_q"] = q.mean().item()
            values["train/td_error"] = td_error.abs().mean().item()
            values["train/n_updates"] = learner._n_updates
        score = Score.of(self._endings) if self._endings else None
        if score:
            values["rollout/ep_rew_mean"] = score.mean_reward
            values["rollout/ep_len_mean"] = score.mean_length
            values |= self._rates("rollout", score)
        self._write(values, learner.num_timesteps)
        return score

    def log_evaluation(self, score: Score, timesteps: int) -> None:
        values = {"eval/mean_reward": score.mean_reward, "eval/mean_ep_length": score.mean_length}
        self._write(values | self._rates("eval", score), timesteps)

    def close(self) -> None:
        self._writer.close()

    def _rates(self, group: str, score: Score) -> dict[str, float]:
        # An outcome that has stopped happening is logged as 0 rather than left out.
        self._outcomes = dict.fromkeys(self._outcomes, 0) | score.outcomes
        rates = {
            f"{group}/outcome/{name}": n / score.episodes for name, n in self._outcomes.items()
        }
        if score.success_rate is not None:
            rates[f"{group}/success_rate"] = score.success_rate
        return rates

    def _write(self, values: dict[str, float], timesteps: int) -> None:
        scalars = [Summary.Value(tag=tag, simple_value=value) for tag, value in values.items()]
        self._emit(step=timesteps, summary=Summary(value=scalars))

    def _emit(self, **fields: Any) -> None:
        self._writer.write(Event(wall_time=time.time(), **fields).SerializeToString())
