"""Scoring a run's models: now and then to keep the best, and once more at the end."""

from collections.abc import Mapping
from dataclasses import dataclass

from gdqn.dqn import trend
from gdqn.dqn.actor import Actor
from gdqn.dqn.best import BestModels, actors_of
from gdqn.dqn.curriculum import Curriculum
from gdqn.dqn.eval_plan import EvaluationPlan
from gdqn.dqn.evaluation import Evaluation
from gdqn.dqn.history import History
from gdqn.dqn.league import League
from gdqn.dqn.match import scoresheet_of
from gdqn.dqn.practice import Practice
from gdqn.dqn.scoresheet import Scoresheet

# The run's seed fills the low 32 bits of each of these streams of episodes. `gdqn eval --seed`
# cannot reach them, so its episodes are always unseen.
PERIODIC_STREAM, FINAL_STREAM, FIRST_TRAINING_STREAM = 1, 2, 3


@dataclass(frozen=True)
class Judge:
    practice: Practice
    best: BestModels
    plan: EvaluationPlan
    curriculum: Curriculum
    # In self-play, matches take the place of scores.
    league: League | None
    history: History

    def seed(self, stream: int) -> int:
        return (stream << 32) + self.plan.config.seed

    def play(self, actors: Mapping[str, Actor], may_stop_early: bool = False) -> Evaluation:
        """A periodic evaluation: the same episodes every time."""
        self.curriculum.set_last_lesson()
        episodes, horizon = self.plan.periodic_episodes(), self.plan.periodic_horizon()
        seed = self.seed(PERIODIC_STREAM)
        evaluation = Evaluation(self.practice.games, actors, episodes, seed, horizon)
        evaluation.play(self.best.is_clearly_worse if may_stop_early else None)
        self.history.is_contest |= evaluation.is_contest
        self._take_note(evaluation)
        return evaluation

    def can_trust_latest(self) -> bool:
        """Where a comparison with the best model is too dear, the training episodes may vouch."""
        config, history = self.plan.config, self.history
        is_planned = config.eval_freq == "auto" and config.n_eval_episodes == "auto"
        has_one_trend = not (self.league or self.best.depend_on_each_other or config.curriculum)
        if not (is_planned and has_one_trend) or self.plan.can_afford_comparison():
            return False
        # The trend knows nothing of a model that the run was given, or of one for an older game.
        if any(model.timesteps <= history.first_timestep for model in self.best.models.values()):
            return False
        return bool(history.trends) and not any(map(trend.has_fallen, history.trends.values()))

    def score_latest(self) -> Scoresheet:
        """Keeps the latest models, where they are the best so far."""
        if self.league:
            return self._rate_latest(self.league)
        latest = self.practice.models()
        evaluation = self.play(actors_of(latest), may_stop_early=True)
        self.best.consider(latest, evaluation.scores(), self.play)
        return evaluation

    def score_best(self, whole_episodes: bool) -> Scoresheet:
        """The best of many evaluations is partly luck, so those models are scored afresh."""
        self.curriculum.set_last_lesson()
        episodes = self.plan.final_episodes()
        horizon = self.plan.whole_horizon() if whole_episodes else self.plan.final_horizon()
        actors, seed = actors_of(self.best.models), self.seed(FINAL_STREAM)
        if self.league:
            return scoresheet_of(self.league.play_earlier(actors, episodes, seed, horizon))
        return Evaluation(self.practice.games, actors, episodes, seed, horizon).play()

    def _rate_latest(self, league: League) -> Scoresheet:
        self.curriculum.set_last_lesson()
        episodes = self.plan.periodic_episodes() * len(self.practice.trainees)
        horizon = self.plan.periodic_horizon()
        seed = self.seed(PERIODIC_STREAM)
        sheet = scoresheet_of(league.rate(self.history.timesteps, episodes, seed, horizon))
        self._take_note(sheet)
        for name in self.practice.trainees:
            ratings, steps = league.ratings(name), league.best_steps(name)
            self.history.ratings[name] = ratings
            self.best.keep_rated(name, league.snapshots[steps][name], ratings[steps])
        return sheet

    def _take_note(self, sheet: Scoresheet) -> None:
        self.history.see_endings(sheet.endings())
        self.history.evaluation_steps += sheet.cost
