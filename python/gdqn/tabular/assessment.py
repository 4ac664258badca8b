"""How good a learned table is: in play, and beside the truth where that can be computed."""

from dataclasses import dataclass

import numpy as np

from gdqn.tabular.config import Config
from gdqn.tabular.exact import Score, exact_score, optimal_score, value_iteration
from gdqn.tabular.mdp import Mdp
from gdqn.tabular.problems import Problem
from gdqn.tabular.training import sampled_score

GREEDY_EPISODES = 1_000


@dataclass(frozen=True)
class Distance:
    """From Q*, over the states that an agent can reach."""

    mean_error: float
    max_error: float
    optimal_actions: float  # the share of states whose greedy action is a best one
    start_value: float  # of the greedy action, as learned
    true_start_value: float


@dataclass(frozen=True)
class Assessment:
    sampled: Score
    exact: Score | None = None
    optimum: Score | None = None
    distance: Distance | None = None


def assess(problem: Problem, q: np.ndarray, config: Config) -> Assessment:
    policy, mdp = q.argmax(axis=1), problem.mdp
    sampled = sampled_score(problem.world, policy, GREEDY_EPISODES, config.seed)
    if mdp is None:
        return Assessment(sampled)
    optimum = optimal_score(mdp, config.gamma)
    return Assessment(sampled, exact_score(mdp, policy), optimum, distance(mdp, q, config.gamma))


def distance(mdp: Mdp, q: np.ndarray, gamma: float) -> Distance:
    truth = value_iteration(mdp, gamma)
    counted = np.isfinite(truth) & mdp.reachable[:, None]
    errors = np.abs(q[counted] - truth[counted])
    chosen = truth[np.arange(len(q)), q.argmax(axis=1)]
    is_best = np.isclose(chosen, truth.max(axis=1), rtol=1e-9, atol=0)
    return Distance(
        mean_error=float(errors.mean()),
        max_error=float(errors.max()),
        optimal_actions=float(is_best[mdp.reachable].mean()),
        start_value=float(q.max(axis=1) @ np.array(mdp.start)),
        true_start_value=float(truth.max(axis=1) @ np.array(mdp.start)),
    )
