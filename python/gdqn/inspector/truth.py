"""A table and a network, each measured against the exact Q* of a listed level."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdqn.bridge.fleet import Fleet
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.practice import Practice
from gdqn.inspector.survey import Listing
from gdqn.tabular.exact import value_iteration
from gdqn.tabular.recipe import Recipe
from gdqn.tabular.training import train
from gdqn.tabular.world import MdpWorld

CHECKS_WHILE_LEARNING = 100
TABLE_EPISODES_PER_STATE = 200
# Equally good actions differ in Q* only by rounding.
TIE = 1e-9


@dataclass(frozen=True)
class Accuracy:
    """Over every reachable state."""

    # The share of states whose greedy action is a best one.
    optimal_actions: float
    # Of all Q-values, from Q*.
    mean_error: float
    max_error: float
    # The mean of max Q minus max Q*.
    overestimation: float


@dataclass(frozen=True, eq=False)
class Learned:
    q: np.ndarray
    steps: int
    # The accuracy after so many steps. Empty where the learning was not watched.
    history: dict[int, Accuracy]


class Truth:
    def __init__(self, listing: Listing, gamma: float) -> None:
        self.listing, self.gamma = listing, gamma
        self.q = value_iteration(listing.mdp, gamma)[: len(listing.states)]

    def chooses_well(self, q: np.ndarray) -> np.ndarray:
        """For each state, whether the greedy action of `q` is a best one."""
        return self.q[np.arange(len(q)), q.argmax(axis=1)] >= self.q.max(axis=1) - TIE

    def accuracy(self, q: np.ndarray) -> Accuracy:
        errors = np.abs(q - self.q)
        return Accuracy(
            optimal_actions=float(self.chooses_well(q).mean()),
            mean_error=float(errors.mean()),
            max_error=float(errors.max()),
            overestimation=float((q.max(axis=1) - self.q.max(axis=1)).mean()),
        )

    def richest_moment(self) -> int:
        """The time at which the best moves vary most, which makes the most telling picture."""
        times, policy = self.listing.states[:, 2], self.q.argmax(axis=1)
        commonest_move = np.bincount(policy).argmax()
        other_moves_by_time = np.bincount(times, weights=policy != commonest_move)
        return int(other_moves_by_time.argmax())


def learn_table(truth: Truth, seed: int) -> Learned:
    """Q-learning on the state's number, sampling the transitions that the game listed."""
    mdp = truth.listing.mdp
    recipe = Recipe(
        episodes=TABLE_EPISODES_PER_STATE * len(truth.q),
        seed=seed,
        gamma=truth.gamma,
        # No chance is involved in a step, so there is no noise to average away.
        alpha=1.0,
        alpha_decay=0.0,
        epsilon_start=0.5,
        epsilon_end=0.5,
        epsilon_decay=0.0,
        planning_steps=0,
        # A hopeful start draws the agent to the states that it has not tried.
        initial_q=2 * float(np.abs(mdp.outcomes["reward"]).max()),
    )
    run = train(MdpWorld(mdp), recipe)
    return Learned(run.q[: len(truth.q)], int(run.lengths.sum()), {})


def learn_network(
    truth: Truth, fleet: Fleet, config: TrainConfig, on_check: Callable[[int, Accuracy], None]
) -> Learned:
    """DQN on the rays of the running game, as `gdqn train` does it. It never sees Q*."""
    total = config.step_budget
    practice = Practice(config, fleet)
    (trainee,) = practice.trainees.values()
    history: dict[int, Accuracy] = {}
    for _ in practice.rounds(config.seed, lambda: trainee.timesteps / total):
        steps = trainee.timesteps
        next_check = total * (len(history) + 1) / CHECKS_WHILE_LEARNING
        if steps >= min(next_check, total):
            (model,) = practice.models().values()
            q = model.q_values(truth.listing.observations)
            history[steps] = truth.accuracy(q)
            on_check(steps, history[steps])
        if steps >= total:
            break
    return Learned(q, steps, history)
