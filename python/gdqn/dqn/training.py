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
from gdqn.dqn.best import BestModels
from gdqn.dqn.checkpoint import save_checkpoint
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.curriculum import Curriculum
from gdqn.dqn.curve import draw_curve
from gdqn.dqn.eval_plan import EvaluationPlan
from gdqn.dqn.evaluation import HORIZON
from gdqn.dqn.history import History
from gdqn.dqn.judge import FIRST_TRAINING_STREAM, Judge
from gdqn.dqn.league import League
from gdqn.dqn.length import Length
from gdqn.dqn.practice import Practice
from gdqn.dqn.progress import Listener, Progress
from gdqn.dqn.record import write_record
from gdqn.dqn.scoresheet import Scoresheet
from gdqn.dqn.snapshots import Snapshots
from gdqn.dqn.trainee import Trainee
from gdqn.errors import GdqnError
from gdqn.scoring.score import Score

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
        is_stock = not fleet.profile.link_version
        self.best = BestModels(list(self.practice.trainees), config, self.history, is_stock)
        self.length = Length(config, self.history)
        counts = list(self.practice.games.agent_counts.values())
        self._plan = EvaluationPlan(config, counts, self.history, self.length)
        self.curriculum = Curriculum(config.curriculum, fleet, self.history)
        self.league = League(self.practice, config) if config.self_play else None
        self.judge = Judge(
            self.practice, self.best, self._plan, self.curriculum, self.league, self.history
        )

    def train(self, folder: Path, listener: Listener, whole_episodes: bool = False) -> Scoresheet:
        """Saves into `folder`, and returns the final evaluation of the best models.

        With `whole_episodes`, that cuts no episode short to save time, so two runs can be compared.
        """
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
            return self._finish(whole_episodes)

    @property
    def _is_unscored(self) -> bool:
        """With no earlier model to choose from, the final evaluation is the only one needed."""
        is_planned = self.config.eval_freq == "auto" and not self.league
        return is_planned and not any(map(self.best.rank, self.practice.trainees))

    def _learn_and_evaluate(self) -> None:
        has_head_start = self._first_trainee.learner.has_learned and not self.history.timesteps
        if has_head_start and not self.league:
            self._evaluate()  # So that the run cannot end with less than it was given.
        while True:
            self._evaluated_at = self.history.timesteps
            while not self.length.is_spent() and self._learn_a_lesson():
                self._save()
            is_last = self.length.is_spent()
            if is_last and self.judge.can_trust_latest():
                for name, model in self.practice.models().items():
                    self.best.keep(name, model, None)
            if is_last and self._is_unscored:
                return
            if self._is_on_target(self._evaluate()) or is_last:
                return

    def _learn_a_lesson(self) -> bool:
        """Trains until an evaluation is due, or until a new lesson starts, which returns True."""
        history, has_seen_ending, news = self.history, False, None
        seed = self.judge.seed(FIRST_TRAINING_STREAM + history.resets)
        history.resets += 1
        self.curriculum.set_current_lesson()
        self.progress.start_training()
        for reply in self.practice.rounds(seed, self.length.progress):
            self._take_note(reply)
            self._snapshots.save_if_due(self.practice, history.timesteps)
            has_seen_ending = has_seen_ending or any(part.endings for part in reply.values())
            if news := self.curriculum.see(reply, self.length.progress()):
                self.progress.log_lesson(news)
                break
            if self.length.is_spent() or self._plan.is_due(self._evaluated_at, has_seen_ending):
                break
            if time.monotonic() - self._saved_at >= self.config.checkpoint_seconds:
                self._save()
        self.progress.report()
        return news is not None

    def _take_note(self, reply: Mapping[str, Decisions]) -> None:
        history, rollout = self.history, self.practice.rollout
        transitions = sum(rollout.transitions.values())
        history.timesteps += transitions
        history.n_agents = max(history.n_agents, transitions)
        history.running_episode = max(int(x.lengths.max()) for x in rollout.episodes.values())
        for name, decisions in reply.items():
            history.see_endings(decisions.endings)
            history.see_rewards(decisions)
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
        with self.progress.evaluating():
            sheet = self.judge.score_latest()
        self.progress.log_evaluation(sheet.score(), sheet.scores())
        if self.league:
            self._save()  # Only the checkpoint holds the new snapshot and its results.
        else:
            self.best.save(self._folder, self._first_trainee.epsilon)
        return sheet.score()

    def _is_on_target(self, score: Score) -> bool:
        rule = self.config.stop_rule
        if rule.success_rate is not None and score.success_rate is None and not score.is_endless:
            raise GdqnError(
                "stop_success_rate is set, but the game sends no is_success. Send it from "
                "get_info(), or resume with --set stop_success_rate=null and stop_mean_reward."
            )
        return rule.is_met(score.success_rate, score.mean_reward)

    def _finish(self, whole_episodes: bool) -> Scoresheet:
        with self.progress.evaluating():
            final = self.judge.score_best(whole_episodes)
        if self._is_unscored:
            for name, score in final.scores().items():
                self.best.rescore(name, score)
            self.history.has_partial_rank = final.score().is_partial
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
            league = self.league.state() if self.league else None
            path = folder / run_folder.CHECKPOINT
            save_checkpoint(path, trainees, metadata_by_name, state, league)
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
