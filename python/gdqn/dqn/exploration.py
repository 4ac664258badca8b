"""Epsilon-greedy, with a coin for each agent. SB3 tosses one coin for all of them.

A random action may be held for several decisions. In a game with physics, one random push is undone
by the next, and only a held one takes the agent anywhere new.
"""

from collections.abc import Sequence

import numpy as np

from gdqn.bridge.decisions import grown


class RandomActions:
    """A random action is a random value for each output, so that a mask still applies to it."""

    def __init__(self, rng: np.random.Generator, n_outputs: int, longest_hold: int) -> None:
        """A hold lasts at least k decisions with the chance 1 / k, up to `longest_hold`."""
        self._rng, self._longest_hold = rng, longest_hold
        self._mean_hold = sum(1 / length for length in range(1, longest_hold + 1))
        # For each agent, its latest random action, and for how many more decisions that holds.
        self._held = np.zeros((0, n_outputs), np.float32)
        self._decisions_left = np.zeros(0, np.int64)

    def start_rounds(self, count: int, n_agents: int, left_out: Sequence[int]) -> None:
        """Draws for all agents now, so that it does not matter which game answers first.

        No random action takes an output in `left_out`.
        """
        self._noise = self._rng.random((count, n_agents, 1 + self._held.shape[1]), np.float32)
        self._noise[:, :, 1:][:, :, list(left_out)] = -1
        self._noise_used = np.zeros(n_agents, np.int64)

    def draw(self, agents: np.ndarray, epsilon: float) -> tuple[np.ndarray, np.ndarray]:
        """Which agents act at random, which is the share `epsilon` in the long run, and how."""
        rounds, known_agents, _ = self._noise.shape
        size = agents.max() + 1
        self._noise_used = grown(self._noise_used, size)
        noise = self._noise[self._noise_used[agents] % rounds, agents % known_agents]
        self._noise_used[agents] += 1
        coins, values = noise[:, 0], noise[:, 1:]
        if self._longest_hold == 1:
            return coins < epsilon, values

        self._held, self._decisions_left = (
            grown(self._held, size),
            grown(self._decisions_left, size),
        )
        start_chance = epsilon / (epsilon + self._mean_hold * (1 - epsilon))
        left = self._decisions_left[agents]
        starts = (left == 0) & (coins < start_chance)
        if starts.any():
            lengths = start_chance / np.maximum(coins[starts], 1e-9)
            left[starts] = np.minimum(lengths, self._longest_hold)
            self._held[agents[starts]] = values[starts]
        self._decisions_left[agents] = np.maximum(left - 1, 0)
        return left > 0, self._held[agents]
