"""One worker's share of a study. It never waits for another, so a dead one holds nothing up."""

from collections import Counter
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

import optuna
from optuna.exceptions import UpdateFinishedTrialError
from optuna.trial import FrozenTrial, TrialState

from gdqn.dqn.config import AUTO_STEP_CAP, TrainConfig
from gdqn.sweep.attempt import DivergedError, Progress
from gdqn.sweep.plan import Plan
from gdqn.sweep.space import draw, with_values

Trainer = Callable[[TrainConfig, Callable[[Progress], None]], Progress]
FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)
# A trial is pruned once it has cost this many times the best trial.
PATIENCE = 2.0


def finished(study: optuna.Study, plan: Plan) -> list[FrozenTrial]:
    """When only seeds are repeated, one trial a seed: two workers may have run the last one."""
    trials = study.get_trials(deepcopy=False, states=FINISHED)
    if plan.space:
        return trials
    by_seed = {trial.user_attrs["seed"]: trial for trial in reversed(trials)}
    return [by_seed[seed] for seed in sorted(by_seed)]


def work(study: optuna.Study, plan: Plan, trials: int, train: Trainer) -> Iterator[FrozenTrial]:
    """Runs trials, and yields each, until the workers together have finished `trials`."""
    while len(finished(study, plan)) < trials:
        yield from _run_one(study, plan, train)


def _run_one(study: optuna.Study, plan: Plan, train: Trainer) -> list[FrozenTrial]:
    """Empty if this machine slept for so long that another worker marked the trial as failed."""
    ended: list[FrozenTrial] = []
    is_given_up = False

    def objective(trial: optuna.Trial) -> float:
        nonlocal is_given_up
        try:
            return _Trial(trial, plan, train).value()
        except UpdateFinishedTrialError:
            is_given_up = True
            raise

    try:
        study.optimize(objective, n_trials=1, callbacks=[lambda _, trial: ended.append(trial)])
    except ValueError, UpdateFinishedTrialError:  # Optuna cannot record the failure again.
        if not is_given_up:
            raise
    return ended


class _Trial:
    def __init__(self, trial: optuna.Trial, plan: Plan, train: Trainer) -> None:
        self.trial, self.plan, self.train = trial, plan, train
        self.runs: list[Progress] = []
        self._tenths = -1

    def value(self) -> float:
        trial, plan = self.trial, self.plan
        seeds = plan.seeds if plan.space else [self._claim_seed()]
        # The first trial is the config as given, so that the best is never worse than that.
        values: dict[str, Any] = draw(trial, plan.space, plan.base) if trial.number else {}
        trial.set_user_attr("values", values)
        for seed in seeds:
            config = with_values(plan.base, values | {"seed": seed})
            try:
                self._keep(self.train(config, self._watch if plan.space else lambda _: None))
            except DivergedError:
                raise self._pruned("diverged") from None
            if self.runs[-1].shortfall:
                raise self._missed("missed the mark")
        return fmean(getattr(run, plan.objective) for run in self.runs)

    def _watch(self, now: Progress) -> None:
        if self.plan.has_mark:
            self._watch_cost(now)
        elif not self.runs:
            self._watch_score(now)

    def _watch_cost(self, now: Progress) -> None:
        done = self.trial.study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        best = min((trial.value or 0.0 for trial in done), default=float("inf"))
        spent = fmean(getattr(run, self.plan.cost) for run in [*self.runs, now])
        if now.shortfall and spent > PATIENCE * best:
            self._keep(now)
            raise self._missed("too slow")

    def _watch_score(self, now: Progress) -> None:
        """Trials are compared on their first seed, at the same tenth of their own length."""
        values = self.trial.user_attrs["values"]
        total = values.get("total_timesteps", self.plan.base.total_timesteps)
        tenths = int(10 * now.timesteps // (AUTO_STEP_CAP if total == "auto" else total))
        if self._tenths < tenths < 10:
            self._tenths = tenths
            self.trial.report(now.score, tenths)
            if self.trial.should_prune():
                self._keep(now)
                raise self._pruned("below the median")

    def _keep(self, run: Progress) -> None:
        self.runs.append(run)
        self.trial.set_user_attr("runs", [run._asdict() for run in self.runs])

    def _missed(self, reason: str) -> optuna.TrialPruned:
        """The sampler ranks pruned trials by this report: more seeds first, then the nearest."""
        self.trial.report(self.runs[-1].shortfall, len(self.runs))
        return self._pruned(reason)

    def _pruned(self, reason: str) -> optuna.TrialPruned:
        self.trial.set_user_attr("pruned", reason)
        return optuna.TrialPruned()

    def _claim_seed(self) -> int:
        """A seed that nobody has started, else one that a dead worker may be holding."""
        trials = self.trial.study.get_trials(deepcopy=False)
        done = {trial.user_attrs["seed"] for trial in trials if trial.state in FINISHED}
        running = Counter(t.user_attrs.get("seed") for t in trials if t.state == TrialState.RUNNING)
        # Workers that ask at the same moment start from different places.
        turn = self.trial.number % len(self.plan.seeds)
        seeds = self.plan.seeds[turn:] + self.plan.seeds[:turn]
        seed = min(seeds, key=lambda seed: (seed in done, running[seed]))
        self.trial.set_user_attr("seed", seed)
        return seed
