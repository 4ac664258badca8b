"""A training run: learn, evaluate, keep the best model, and checkpoint."""

import contextlib
import dataclasses
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from gdqn import interrupts
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.dqn import run_folder
from gdqn.dqn.checkpoint import restore_checkpoint, save_checkpoint
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.curve import draw_curve
from gdqn.dqn.eval_plan import EvaluationPlan
from gdqn.dqn.evaluation import Score, evaluate
from gdqn.dqn.learner import Learner
from gdqn.dqn.metrics import Metrics
from gdqn.dqn.model import load_model
from gdqn.dqn.record import write_record
from gdqn.errors import GdqnError

REPORT_SECONDS = 0.25
# The run's seed fills the low 32 bits of each of these streams of episodes. `gdqn eval --seed`
# cannot reach them, so its episodes are always unseen.
PERIODIC_STREAM, FINAL_STREAM, FIRST_TRAINING_STREAM = 1, 2, 3


class Status(NamedTuple):
    timesteps: int
    steps_per_second: float
    epsilon: float
    # The latest greedy evaluation; before the first, the latest training episodes.
    score: Score | None


@dataclass
class History:
    """What a checkpoint remembers of the run, beside the learner."""

    # The most agents that have trained at once.
    n_agents: int
    seconds: float = 0.0
    resets: int = 0
    training: list[dict[str, Any]] = field(default_factory=list)
    evaluations: list[dict[str, Any]] = field(default_factory=list)


class Run:
    def __init__(self, config: TrainConfig, env: GodotVecEnv) -> None:
        """Builds the learner, so that settings that cannot work fail before any folder is used."""
        self.config, self.env = config, env
        self.learner = Learner(env, config.seed, **config.learner_settings(env.num_envs))
        self.history = History(env.num_envs)
        # Transitions a second in this process, evaluations left out.
        self.steps_per_second = 0.0
        self._learned = (0, 0.0)
        self._latest: Score | None = None
        self._best: tuple[float, float] | None = None
        self._plan = EvaluationPlan(config, env.num_envs)

    def restore(self, folder: Path) -> None:
        """Takes up the run in `folder` where its checkpoint left it. It writes nothing."""
        self.history = History(**restore_checkpoint(folder / run_folder.CHECKPOINT, self.learner))
        self._best = _saved_rank(folder)
        # A run ends on a whole row of agents, so it may have passed its total by less than one.
        done = self.learner.num_timesteps
        if self.config.total_timesteps <= done - self.history.n_agents:
            raise GdqnError(
                f"{folder} already has {done:,} steps, and --timesteps is the new total, not the "
                "steps to add. Give a larger one."
            )
        self.history.n_agents = max(self.history.n_agents, self.env.num_envs)

    def train(
        self,
        folder: Path,
        on_status: Callable[[Status], None] = lambda _status: None,
        on_evaluation: Callable[[int, Score], None] = lambda _timesteps, _score: None,
    ) -> Score:
        """Saves into `folder`, and returns the best model's final score."""
        self.folder = folder
        self._started = time.monotonic() - self.history.seconds
        self._saved_at = time.monotonic()
        self._record()
        with contextlib.closing(Metrics(folder, self.learner.num_timesteps)) as self._metrics:
            try:
                self._learn_and_evaluate(on_status, on_evaluation)
            except KeyboardInterrupt:
                self._checkpoint()
                raise
            except BaseException:
                with contextlib.suppress(GdqnError):  # The first error is the one to report.
                    self._checkpoint()
                raise
        self._checkpoint()
        return self._finish()

    def _learn_and_evaluate(
        self, on_status: Callable[[Status], None], on_evaluation: Callable[[int, Score], None]
    ) -> None:
        config, learner = self.config, self.learner
        while True:
            if learner.num_timesteps < config.total_timesteps:
                self._learn_until_evaluation(on_status)
            score = self._evaluate()
            on_evaluation(learner.num_timesteps, score)
            if learner.num_timesteps >= config.total_timesteps or self._is_on_target(score):
                return

    def _learn_until_evaluation(self, on_status: Callable[[Status], None]) -> None:
        config, learner = self.config, self.learner
        self.env.seed(self._seed(FIRST_TRAINING_STREAM + self.history.resets))
        self.history.resets += 1
        start = max(learner.num_timesteps, config.learning_starts)
        until = start + self._plan.interval()
        mark = (learner.num_timesteps, time.monotonic())
        for step in learner.experience(config.total_timesteps):
            self._metrics.see(step)
            if learner.num_timesteps >= until:
                break
            if time.monotonic() - mark[1] >= REPORT_SECONDS:
                mark = self._report(mark, on_status)
        self._report(mark, on_status)

    def _report(
        self, mark: tuple[int, float], on_status: Callable[[Status], None]
    ) -> tuple[int, float]:
        learner, now = self.learner, time.monotonic()
        steps, seconds = self._learned
        self._learned = (steps + learner.num_timesteps - mark[0], seconds + now - mark[1])
        self.steps_per_second = self._learned[0] / max(self._learned[1], 1e-9)
        score = self._metrics.log_training(learner, self.steps_per_second)
        self._plan.see(score)
        points, spacing = self.history.training, self.config.total_timesteps / 500
        if score and (not points or learner.num_timesteps - points[-1]["timesteps"] >= spacing):
            points.append(self._point(score))
        speed, epsilon = self.steps_per_second, learner.exploration_rate
        on_status(Status(learner.num_timesteps, speed, epsilon, self._latest or score))
        if now - self._saved_at >= self.config.checkpoint_seconds:
            self._checkpoint()
        return learner.num_timesteps, now

    def _evaluate(self) -> Score:
        learner = self.learner
        learner.check_finite()
        episodes, seed = self._plan.periodic_episodes(), self._seed(PERIODIC_STREAM)
        self._latest = score = evaluate(
            self.env, learner.greedy, episodes, seed, self._is_clearly_worse
        )
        self._plan.see(score)
        self._metrics.log_evaluation(score, learner.num_timesteps)
        with interrupts.held():
            self.history.evaluations.append(self._point(score))
            rank = (score.success_rate or 0.0, score.mean_reward)
            if self._best is None or rank >= self._best:
                self._best = rank
                assert learner.card
                learner.card.rank = rank
                learner.save(self.folder / run_folder.BEST_MODEL)
        return score

    def _is_clearly_worse(self, score: Score) -> bool:
        """A poor agent often stalls until time runs out, which makes it the dearest to score."""
        rate, reward = self._best or (0.0, -math.inf)
        if score.success_interval:
            return score.success_interval[1] < max(rate, self.config.stop_success_rate or 0)
        target = self.config.stop_mean_reward
        return score.reward_interval[1] < max(reward, -math.inf if target is None else target)

    def _is_on_target(self, score: Score) -> bool:
        rate, reward = self.config.stop_success_rate, self.config.stop_mean_reward
        if rate is not None and score.success_rate is None:
            raise GdqnError(
                "stop_success_rate is set, but the game sends no is_success. Send it from "
                "get_info(), or resume with --set stop_success_rate=null and stop_mean_reward."
            )
        reached = [
            value >= target
            for value, target in ((score.success_rate or 0, rate), (score.mean_reward, reward))
            if target is not None
        ]
        return bool(reached) and all(reached)

    def _finish(self) -> Score:
        """The best of many evaluations is partly luck, so that model is scored afresh."""
        best = load_model(self.folder)
        episodes, seed = self._plan.final_episodes(), self._seed(FINAL_STREAM)
        score = evaluate(self.env, best.greedy, episodes, seed)
        result = {
            "timesteps": self.learner.num_timesteps,
            "best_model_timesteps": best.timesteps,
            "train_freq": self.learner.pace.train_freq,
            **dataclasses.asdict(score),
        }
        self._record(result)
        draw_curve(self.folder / run_folder.CURVE, self.history.training, self.history.evaluations)
        return score

    def _record(self, result: dict[str, Any] | None = None) -> None:
        godot = self.env.envs[0].about.get("godot")
        write_record(self.folder, self.config, godot, self.history.evaluations, result)

    def _checkpoint(self) -> None:
        with interrupts.held():
            self.history.seconds = time.monotonic() - self._started
            history = dataclasses.asdict(self.history)
            save_checkpoint(self.folder / run_folder.CHECKPOINT, self.learner, history)
        self._saved_at = time.monotonic()

    def _point(self, score: Score) -> dict[str, Any]:
        return {
            "timesteps": self.learner.num_timesteps,
            "seconds": round(time.monotonic() - self._started, 3),
            "success_rate": score.success_rate,
            "mean_reward": score.mean_reward,
        }

    def _seed(self, stream: int) -> int:
        return (stream << 32) + self.config.seed


def _saved_rank(folder: Path) -> tuple[float, float] | None:
    """The model carries its own score, as it may be newer than the checkpoint."""
    path = folder / run_folder.BEST_MODEL
    if not path.exists():
        return None
    try:
        card = load_model(path).card
    except GdqnError:
        raise GdqnError(
            f"{path} is damaged. Delete it and resume: the next evaluation saves a new one."
        ) from None
    return card.rank if card else None
