"""A training run: learn, evaluate, keep the best models, and checkpoint."""

import contextlib
import dataclasses
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gdqn import atomic, interrupts
from gdqn.bridge.decisions import Games
from gdqn.bridge.fleet import Fleet
from gdqn.dqn import run_folder
from gdqn.dqn.actor import Actor
from gdqn.dqn.best import BestModels, actors_of
from gdqn.dqn.checkpoint import save_checkpoint
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.curve import draw_curve
from gdqn.dqn.eval_plan import EvaluationPlan
from gdqn.dqn.evaluation import Evaluation
from gdqn.dqn.history import History
from gdqn.dqn.practice import Practice
from gdqn.dqn.progress import Listener, Progress
from gdqn.dqn.record import write_record
from gdqn.dqn.score import Score
from gdqn.errors import GdqnError

# The run's seed fills the low 32 bits of each of these streams of episodes. `gdqn eval --seed`
# cannot reach them, so its episodes are always unseen.
PERIODIC_STREAM, FINAL_STREAM, FIRST_TRAINING_STREAM = 1, 2, 3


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
        self._plan = EvaluationPlan(config, self.n_agents, self.history)

    def train(self, folder: Path, listener: Listener) -> Evaluation:
        """Saves into `folder`, and returns the final evaluation of the best models."""
        self._folder = folder
        self._saved_at = time.monotonic()
        self._record()
        self.progress = Progress(folder, self.practice, self.history, self.config, listener)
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
        return evaluation

    def _learn_and_evaluate(self) -> None:
        while True:
            if not self._is_spent():
                self._learn_until_evaluation()
            score = self._evaluate()
            if self._is_spent() or self._is_on_target(score):
                return

    def _is_spent(self) -> bool:
        return self.history.timesteps >= self.config.total_timesteps

    def _schedule(self) -> float:
        first = self.history.first_timestep
        return min((self.history.timesteps - first) / (self.config.total_timesteps - first), 1.0)

    def _learn_until_evaluation(self) -> None:
        history, practice = self.history, self.practice
        seed = self._seed(FIRST_TRAINING_STREAM + history.resets)
        history.resets += 1
        start = max(history.timesteps, history.first_timestep + self.config.learning_starts)
        until, has_seen_ending = start + self._plan.interval(), False
        self.progress.start_training()
        for reply in practice.rounds(seed, self._schedule):
            transitions = sum(practice.rollout.transitions.values())
            history.timesteps += transitions
            history.n_agents = max(history.n_agents, transitions)
            for decisions in reply.values():
                history.see_endings(decisions.endings)
                has_seen_ending = has_seen_ending or bool(decisions.endings)
            self.progress.see(reply)
            if self._is_spent() or (
                history.timesteps >= until and self._may_pause(has_seen_ending)
            ):
                break
            if time.monotonic() - self._saved_at >= self.config.checkpoint_seconds:
                self._save()
        self.progress.report()

    def _may_pause(self, has_seen_ending: bool) -> bool:
        running = self.practice.rollout.episodes.values()
        longest = max(int(episodes.lengths.max()) for episodes in running)
        return self._plan.may_interrupt(has_seen_ending, longest)

    def _evaluate(self) -> Score:
        latest = self.practice.models()
        evaluation = self.play(actors_of(latest), may_stop_early=True)
        score = evaluation.score()
        self.history.episode_length = score.mean_length
        self.best.consider(latest, evaluation.scores(), self.play)
        self.best.save(self._folder, self._epsilon())
        self.progress.log_evaluation(score, evaluation.scores())
        return score

    def _is_on_target(self, score: Score) -> bool:
        rate, reward = self.config.stop_success_rate, self.config.stop_mean_reward
        if rate is not None and score.success_rate is None and not score.is_endless:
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

    def _finish(self) -> Evaluation:
        """The best of many evaluations is partly luck, so those models are scored afresh."""
        episodes, horizon = self._plan.final_episodes(), self._plan.final_horizon()
        actors, seed = actors_of(self.best.models), self._seed(FINAL_STREAM)
        final = Evaluation(self.practice.games, actors, episodes, seed, horizon).play()
        result = {
            "timesteps": self.history.timesteps,
            "best_model_timesteps": sum(model.timesteps for model in self.best.models.values()),
            "train_freq": self.config.update_interval,
            **final.summary(),
        }
        self._record(result)
        self._write_log()
        self.best.save(self._folder, self._epsilon())
        return final

    def _save(self, with_curve: bool = False) -> None:
        """Leaves a whole run in the folder, whatever is there now."""
        folder, history = self._folder, self.history
        with interrupts.held():
            self.progress.update_clock()
            state = dataclasses.asdict(history)
            trainees, cards = self.practice.trainees, self.practice.cards()
            self._write_log()
            save_checkpoint(folder / run_folder.CHECKPOINT, trainees, cards, state)
            if unranked := [name for name in trainees if self.best.rank(name) is None]:
                latest = self.practice.models()
                for name in unranked:
                    self.best.keep(name, latest[name], None)
            self.best.save(folder, self._epsilon())
            self._record()
            if with_curve:
                draw_curve(folder / run_folder.CURVE, history)
        self._saved_at = time.monotonic()

    def _write_log(self) -> None:
        atomic.write_bytes(self._folder / run_folder.GAME_LOG, self.fleet.log.text().encode())

    def _record(self, result: dict[str, Any] | None = None) -> None:
        write_record(self._folder, self.config, self.fleet.profile.godot, self.history, result)

    def _epsilon(self) -> float:
        return next(iter(self.practice.trainees.values())).epsilon

    def _seed(self, stream: int) -> int:
        return (stream << 32) + self.config.seed
