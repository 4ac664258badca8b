"""The true answers, computed from an MDP's transitions with no sampling."""

from dataclasses import dataclass

import numpy as np

from gdqn.errors import GdqnError
from gdqn.tabular.mdp import Mdp

TOLERANCE = 1e-12
MAX_SWEEPS = 100_000


@dataclass(frozen=True)
class Score:
    success_rate: float | None  # None where the environment has no notion of success
    mean_reward: float  # per episode, not discounted
    mean_length: float


def value_iteration(mdp: Mdp, gamma: float) -> np.ndarray:
    """Q*, as [state, action]. An action that a state lacks is worth minus infinity."""
    outcomes, counts = mdp.outcomes, np.array(mdp.action_counts)
    exists = np.arange(counts.max()) < counts[:, None]
    cell = np.ravel_multi_index((outcomes["state"], outcomes["action"]), exists.shape)
    values = np.zeros(len(counts))
    for _ in range(MAX_SWEEPS):
        next_value = np.where(outcomes["terminal"], 0.0, values[outcomes["next_state"]])
        td_target = outcomes["reward"] + gamma * next_value
        # Q-learning moves toward one sampled td_target. Here we take the mean over all of them.
        expected = np.bincount(cell, outcomes["probability"] * td_target, exists.size)
        q = np.where(exists, expected.reshape(exists.shape), -np.inf)
        previous, values = values, q.max(axis=1)
        # A far-off reward arrives smaller than any tolerance, yet it still decides the policy.
        still_spreading = np.count_nonzero(values) > np.count_nonzero(previous)
        if np.abs(values - previous).max() < TOLERANCE and not still_spreading:
            return q
    raise GdqnError(f"The values grow without end at gamma {gamma}. Use a lower gamma.")


def exact_score(mdp: Mdp, policy: np.ndarray) -> Score:
    """What taking action `policy[state]` earns on average within the time limit."""
    states, actions = mdp.outcomes["state"], mdp.outcomes["action"]
    is_taken = actions == policy[states]
    taken = mdp.outcomes[is_taken]
    wins = taken["terminal"] & np.isin(taken["next_state"], list(mdp.goals))
    presence = np.array(mdp.start)  # the chance of being in each state, and still playing
    uses = np.zeros(len(taken))  # how often an episode meets each outcome, on average
    for _ in range(mdp.time_limit):
        flow = presence[taken["state"]] * taken["probability"]
        uses += flow
        presence = np.bincount(taken["next_state"], flow * ~taken["terminal"], len(presence))
        if presence.sum() < TOLERANCE:
            break
    success_rate = min(1.0, float(uses[wins].sum())) if mdp.goals else None
    return Score(success_rate, float(uses @ taken["reward"]), float(uses.sum()))


def optimal_score(mdp: Mdp, gamma: float) -> Score:
    """The score of the policy that is optimal under `gamma`."""
    # With no discount at all, walking in circles can tie with walking to the goal.
    return exact_score(mdp, value_iteration(mdp, min(gamma, 0.9999)).argmax(axis=1))
