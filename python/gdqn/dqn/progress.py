"""Following a run as it trains: its speed, curves and metrics, and what its user is told."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gdqn.bridge.decisions import MAX_NAMES, Decisions
from gdqn.dqn.game_reports import GameReports
from gdqn.dqn.history import History
from gdqn.dqn.length import Length
from gdqn.dqn.metrics import Metrics
from gdqn.dqn.practice import Practice
from gdqn.scoring.score import Score

REPORT_SECONDS = 0.25
# Training scores are means over this many of the latest episodes.
WINDOW = 500
CURVE_POINTS = 500


class Status(NamedTuple):
    timesteps: int
    # From 0 to 1; None for a run that decides its own length.
    progress: float | None
    steps_per_second: float
    epsilon: float
    # The latest greedy evaluation; before the first, the latest training episodes.
    score: Score | None


@dataclass(frozen=True)
class Listener:
    on_status: Callable[[Status], None] = lambda _status: None
    # Gets the timesteps, the score over all behaviours, and that of each.
    on_evaluation: Callable[[int, Score, Mapping[str, Score]], None] = lambda *_: None
    tell: Callable[[str], None] = lambda _message: None
    # Gets each round of training, by behaviour.
    on_round: Callable[[Mapping[str, Decisions]], None] = lambda _reply: None


class Progress:
    """It reads the clock, so nothing that is learned may depend on it."""

    def __init__(
        self,
        folder: Path,
        practice: Practice,
        history: History,
        length: Length,
        listener: Listener,
    ) -> None:
        self._trainees, self._history, self._listener = practice.trainees, history, listener
        self._length = length
        self._metrics = Metrics(folder, history.timesteps, len(self._trainees) > 1)
        self._endings: dict[str, deque[dict[str, Any]]] = {
            name: deque(maxlen=WINDOW) for name in self._trainees
        }
        self._reports = {name: GameReports() for name in self._trainees}
        self._has_told_of_names = False
        self._started = time.monotonic() - history.seconds
        # Of this process, with evaluations left out.
        self._steps, self._training_seconds = 0, 0.0
        self._latest: Score | None = None
        self._told_limits: dict[str, bool] = {}

    @property
    def steps_per_second(self) -> float:
        return self._steps / max(self._training_seconds, 1e-9)

    def update_clock(self) -> None:
        self._history.seconds = time.monotonic() - self._started

    @contextlib.contextmanager
    def evaluating(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._history.evaluation_seconds += time.monotonic() - began
        self.update_clock()

    def start_training(self) -> None:
        self._reported = (self._history.timesteps, time.monotonic())

    def see(self, reply: Mapping[str, Decisions]) -> None:
        self._listener.on_round(reply)
        for name, decisions in reply.items():
            self._endings[name].extend(x.info for x in decisions.endings if x.counts)
            self._reports[name].see(decisions)
        if time.monotonic() - self._reported[1] >= REPORT_SECONDS:
            self.report()

    def report(self) -> None:
        timesteps, points = self._history.timesteps, self._history.training
        self._steps += timesteps - self._reported[0]
        self._training_seconds += time.monotonic() - self._reported[1]
        self.start_training()
        scores = {name: Score.of(infos) for name, infos in self._endings.items() if infos}
        for name, trainee in self._trainees.items():
            self._metrics.log_training(name, trainee, scores.get(name), timesteps)
            self._log_reports(name)
            self._tell_of_time_limit(name, trainee.time_limit)
        self._metrics.log_speed(self.steps_per_second, timesteps)
        score = next(iter(scores.values()), None)
        if len(scores) > 1:
            score = Score.of([info for infos in self._endings.values() for info in infos])
        spacing = self._length.expected_steps() / CURVE_POINTS
        if score and (not points or timesteps - points[-1]["timesteps"] >= spacing):
            points.append(self._point(score, scores))
        done = None if self._length.is_open else self._length.progress()
        status = Status(
            timesteps, done, self.steps_per_second, trainee.epsilon, self._latest or score
        )
        self._listener.on_status(status)

    def log_evaluation(self, score: Score, scores: Mapping[str, Score]) -> None:
        self._latest = score
        self._history.evaluations.append(self._point(score, scores))
        for name, own in scores.items():
            self._metrics.log_evaluation(name, own, self._history.timesteps)
        self._listener.on_evaluation(self._history.timesteps, score, scores)
        self._log_ratings()

    def log_lesson(self, news: str) -> None:
        self._listener.tell(news)
        lesson = {"curriculum/lesson": len(self._history.lesson_starts) + 1.0}
        for name, endings in self._endings.items():
            self._metrics.log_reports(name, lesson, self._history.timesteps)
            endings.clear()

    def close(self) -> None:
        self._metrics.close()

    def _point(self, score: Score, scores: Mapping[str, Score]) -> dict[str, Any]:
        self.update_clock()
        point = {"timesteps": self._history.timesteps, "seconds": round(self._history.seconds, 3)}
        if len(self._trainees) == 1:
            return point | _headline(score)
        behaviors = {name: _headline(own) for name, own in scores.items()}
        return point | _headline(score) | {"behaviors": behaviors}

    def _log_ratings(self) -> None:
        timesteps = self._history.timesteps
        for name, ratings in self._history.ratings.items():
            self._metrics.log_reports(name, {"eval/elo": ratings[timesteps]}, timesteps)
            whose = f"'{name}'" if len(self._trainees) > 1 else "The agent"
            self._listener.tell(f"{whose} is now {ratings[timesteps]:,.0f} Elo above random play.")

    def _log_reports(self, name: str) -> None:
        reports = self._reports[name]
        self._metrics.log_reports(name, reports.take(self._endings[name]), self._history.timesteps)
        if reports.has_too_many_names and not self._has_told_of_names:
            self._has_told_of_names = True
            self._listener.tell(
                f"Only the first {MAX_NAMES} names of reward parts, and of stats, are logged. "
                "Give add_reward() and record_stat() names that do not change."
            )

    def _tell_of_time_limit(self, name: str, limit: int | None) -> None:
        if limit is None or name in self._told_limits:
            return
        self._told_limits[name] = True
        whose = f"Episodes of '{name}'" if len(self._trainees) > 1 else "Episodes"
        self._listener.tell(
            f"{whose} keep ending after about {limit:,} decisions, and none gets further. That is "
            "taken for a time limit, so the state that they end in keeps its value."
        )


def _headline(score: Score) -> dict[str, Any]:
    return {key: getattr(score, key) for key in ("success_rate", "mean_reward", "reward_per_step")}
