"""The loop that plays episodes, for learning and for scoring."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from gdqn.tabular.agents import AGENTS
from gdqn.tabular.exact import Score
from gdqn.tabular.recipe import Recipe
from gdqn.tabular.world import World

Learn = Callable[[int, int, float, int, bool], None]


@dataclass(frozen=True, eq=False)
class Training:
    q: np.ndarray  # [state, action]; minus infinity for an action that a state lacks
    visited: np.ndarray  # for each state, whether the agent ever acted in it
    rewards: np.ndarray  # for each episode
    lengths: np.ndarray
    successes: np.ndarray  # 1 or 0; NaN where the world has no notion of success
    final_epsilon: float
    steps_per_second: float


def play_episode(
    world: World, act: Callable[[int], int], learn: Learn | None = None
) -> tuple[float, int, bool | None]:
    """The episode's total reward, its length, and whether it was a success."""
    state = world.reset()
    total_reward, length = 0.0, 0
    while length < world.time_limit:
        action = act(state)
        next_state, reward, terminal, truncated = world.step(action)
        if learn:
            learn(state, action, reward, next_state, terminal)
        total_reward += reward
        length += 1
        if terminal or truncated:
            break
        state = next_state
    return total_reward, length, world.succeeded()


def train(world: World, recipe: Recipe) -> Training:
    """Learns a table from nothing. For an `Mdp`, pass `MdpWorld(mdp)`."""
    rng = Random(recipe.seed)
    world.seed(rng.getrandbits(32))
    agent = AGENTS[recipe.algo](world.action_counts, recipe, rng)
    history = []
    started = time.perf_counter()
    for episode in range(recipe.episodes):
        agent.epsilon = recipe.epsilon(episode)
        history.append(play_episode(world, agent.act, agent.learn))
        agent.finish_episode()
    seconds = time.perf_counter() - started

    rewards, lengths, successes = np.array(history, dtype=float).T
    q = np.full((len(agent.q), max(world.action_counts)), -np.inf)
    for state, values in enumerate(agent.q):
        q[state, : len(values)] = values
    visited = np.array([any(counts) for counts in agent.updates])
    speed = float(lengths.sum() / seconds)
    return Training(q, visited, rewards, lengths, successes, agent.epsilon, speed)


def sampled_score(world: World, policy: np.ndarray, episodes: int, seed: int) -> Score:
    """Plays action `policy[state]`, with no exploring and no learning."""
    world.seed(seed)
    actions = policy.tolist()
    history = [play_episode(world, lambda state: actions[state]) for _ in range(episodes)]
    rewards, lengths, successes = np.array(history, dtype=float).T
    # An environment may send `is_success` only when it is true.
    success_rate = None if np.isnan(successes).all() else float(np.nansum(successes) / episodes)
    return Score(success_rate, float(rewards.mean()), float(lengths.mean()))
