"""A training run: learn, evaluate, keep the best models, and checkpoint."""

import contextlib
import dataclasses
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gdqn import atomic, interrupts
from gdqn.bridge.decisions import Decisions, Games
from gdqn.bridge.fleet import Fleet
from gdqn.dqn import run_folder, trend
from gdqn.dqn.actor import Actor
from gdqn.dqn.best import BestModels, actors_of
from gdqn.dqn.checkpoint import save_checkpoint
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.curve import draw_curve
from gdqn.dqn.eval_plan import EvaluationPlan
from gdqn.dqn.evaluation import HORIZON, Evaluation
from gdqn.dqn.history import History
from gdqn.dqn.length import Length
from gdqn.dqn.practice import Practice
from gdqn.dqn.progress import Listener, Progress
from gdqn.dqn.record import write_record
from gdqn.dqn.snapshots import Snapshots
from gdqn.dqn.trainee import Trainee
from gdqn.errors import GdqnError
from gdqn.scoring.score import Score

# The run's seed fills the low 32 bits of each of these streams of episodes. `gdqn eval --seed`
# cannot reach them, so its episodes are always unseen.
PERIODIC_STREAM, FINAL_STREAM, FIRST_TRAINING_STREAM = 1, 2, 3
# What a budget in time sets aside for writing the run.
SAVING_SECONDS = 1.0


class Run:
    def __init__(
        self,
        config: TrainConfig,
        fleet: Fleet,
        games: Games | None = None,
        history: History | None = None,
    ) -> None:
        """Builds the learners, so that settings that cannot work fail before any folder is used."""
        self.config, self.fleet = config, fleet
        self.practice = Practice(config, fleet, games)
        self.n_agents = sum(self.practice.games.agent_counts.values())
        self.history = history or History(self.n_agents)
        self.best = BestModels(list(self.practice.trainees), config, self.history)
        self.length = Length(config, self.history)
        counts = list(self.practice.games.agent_counts.values())
        self._plan = EvaluationPlan(config, counts, self.history, self.length)

    def train(self, folder: Path, listener: Listener) -> Evaluation:
        """Saves into `folder`, and returns the final evaluation of the best models."""
        self._folder = folder
        self._saved_at = time.monotonic()
        self._snapshots = Snapshots(folder, self.config, self.history.timesteps)
        self._record()
        self.progress = Progress(folder, self.practice, self.history, self.length, listener)
        with contextlib.closing(self.progress):
            try:
                self._learn_and_evaluate()
            except KeyboardInterrupt:
                self._save(with_curve=True)
                raise
            except BaseException:
                with contextlib.suppress(GdqnError, OSError):  # The first error is the one to tell.
                    self._save(with_curve=True)
                raise
            self._save(with_curve=True)
            return self._finish()

    def play(self, actors: Mapping[str, Actor], may_stop_early: bool = False) -> Evaluation:
        """A periodic evaluation: the same episodes every time."""
        episodes, horizon = self._plan.periodic_episodes(), self._plan.periodic_horizon()
        seed = self._seed(PERIODIC_STREAM)
        evaluation = Evaluation(self.practice.games, actors, episodes, seed, horizon)
        evaluation.play(self.best.is_clearly_worse if may_stop_early else None)
        self.history.see_endings(evaluation.endings())
        self.history.is_contest |= evaluation.is_contest
        self.history.evaluation_steps += evaluation.cost
        return evaluation

    @property
    def _is_unscored(self) -> bool:
        """With no earlier model to choose from, the final evaluation is the only one needed."""
        is_planned = self.config.eval_freq == "auto"
        return is_planned and not any(map(self.best.rank, self.practice.trainees))

    def _learn_and_evaluate(self) -> None:
        while True:
            if not self.length.is_spent():
                self._learn_until_evaluation()
            is_last = self.length.is_spent()
            if is_last and self._is_unscored:
                return
            if self._is_on_target(self._evaluate()) or is_last:
                return

    def _learn_until_evaluation(self) -> None:
        history, since, has_seen_ending = self.history, self.history.timesteps, False
        seed = self._seed(FIRST_TRAINING_STREAM + history.resets)
        history.resets += 1
        self.progress.start_training()
        for reply in self.practice.rounds(seed, self.length.progress):
            self._take_note(reply)
            self._snapshots.save_if_due(self.practice, history.timesteps)
            has_seen_ending = has_seen_ending or any(part.endings for part in reply.values())
            if self.length.is_spent() or self._plan.is_due(since, has_seen_ending):
                break
            if time.monotonic() - self._saved_at >= self.config.checkpoint_seconds:
                self._save()
        self.progress.report()

    def _take_note(self, reply: Mapping[str, Decisions]) -> None:
        history, rollout = self.history, self.practice.rollout
        transitions = sum(rollout.transitions.values())
        history.timesteps += transitions
        history.n_agents = max(history.n_agents, transitions)
        history.running_episode = max(int(x.lengths.max()) for x in rollout.episodes.values())
        for name, decisions in reply.items():
            history.see_endings(decisions.endings)
            trend.add_round(
                history.trends.setdefault(name, []), decisions, rollout.transitions[name]
            )
        if not history.longest_episode and history.running_episode > HORIZON:
            history.is_endless = True
        self.progress.see(reply)
        if self.config.minutes and (speed := self.progress.steps_per_second):
            closing_steps = self._plan.closing_cost(has_rival=not self._is_unscored)
            # However dear evaluation is, training gets half of the time.
            reserved = min(closing_steps / speed + SAVING_SECONDS, 30 * self.config.minutes)
            self.length.reserved_seconds = reserved

    def _evaluate(self) -> Score:
        latest = self.practice.models()
        evaluation = self.play(actors_of(latest), may_stop_early=True)
        score = evaluation.score()
        self.best.consider(latest, evaluation.scores(), self.play)
        self.best.save(self._folder, self._first_trainee.epsilon)
        self.progress.log_evaluation(score, evaluation.scores())
        return score

    def _is_on_target(self, score: Score) -> bool:
        rule = self.config.stop_rule
        if rule.success_rate is not None and score.success_rate is None and not score.is_endless:
            raise GdqnError(
                "stop_success_rate is set, but the game sends no is_success. Send it from "
                "get_info(), or resume with --set stop_success_rate=null and stop_mean_reward."
            )
        return rule.is_met(score.success_rate, score.mean_reward)

    def _finish(self) -> Evaluation:
        """The best of many evaluations is partly luck, so those models are scored afresh."""
        episodes, horizon = self._plan.final_episodes(), self._plan.final_horizon()
        actors, seed = actors_of(self.best.models), self._seed(FINAL_STREAM)
        final = Evaluation(self.practice.games, actors, episodes, seed, horizon).play()
        if self._is_unscored:
            for name, score in final.scores().items():
                self.best.rescore(name, score)
            self.progress.log_evaluation(final.score(), final.scores())
            self._save(with_curve=True)
        result = {
            "timesteps": self.history.timesteps,
            "best_model_timesteps": sum(model.timesteps for model in self.best.models.values()),
            "train_freq": self._first_trainee.config.update_interval,
            **final.summary(),
        }
        self._record(result)
        self._write_log()
        self.best.save(self._folder, self._first_trainee.epsilon)
        return final

    def _save(self, with_curve: bool = False) -> None:
        """Leaves a whole run in the folder, whatever is there now."""
        folder, history = self._folder, self.history
        with interrupts.held():
            self.progress.update_clock()
            state = dataclasses.asdict(history) | {"budget_seconds": self.length.seconds_used}
            trainees, metadata_by_name = self.practice.trainees, self.practice.metadata_by_name()
            self._write_log()
            save_checkpoint(folder / run_folder.CHECKPOINT, trainees, metadata_by_name, state)
            if unranked := [name for name in trainees if self.best.rank(name) is None]:
                latest = self.practice.models()
                for name in unranked:
                    self.best.keep(name, latest[name], None)
            self.best.save(folder, self._first_trainee.epsilon)
            self._record()
            if with_curve:
                draw_curve(folder / run_folder.CURVE, history)
        self._saved_at = time.monotonic()

    def _write_log(self) -> None:
        atomic.write_bytes(self._folder / run_folder.GAME_LOG, self.fleet.log.text().encode())

    def _record(self, result: dict[str, Any] | None = None) -> None:
        write_record(self._folder, self.config, self.fleet.profile.godot, self.history, result)

    @property
    def _first_trainee(self) -> Trainee:
        return next(iter(self.practice.trainees.values()))

    def _seed(self, stream: int) -> int:
        return (stream << 32) + self.config.seed
