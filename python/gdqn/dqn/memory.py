"""`history: N`: each agent's last N frames. A frame is an observation and the action before it."""

import numpy as np

from gdqn.bridge.decisions import Decisions, grown
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import FLAT_KEY, Observations, each, put, take


class Memory:
    """Frames are stacked newest first. An episode's first frame has no action, and stands in for
    all the frames before it."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._starts = np.cumsum([0, *layout.branch_sizes[:-1]])
        self._stacks: Observations = None
        # One-hot on each branch; all zero between episodes.
        self._last_actions = np.zeros((0, sum(layout.branch_sizes)), np.float32)

    def recall(self, decisions: Decisions) -> None:
        """Replaces each observation with the stack that ends in it."""
        ended = [ending.agent for ending in decisions.endings]
        size = max([decisions.agents.max(initial=0), *ended]) + 1
        self._last_actions = grown(self._last_actions, size)
        for ending in decisions.endings:
            if ending.observation is not None:
                batch = each(lambda array: np.asarray(array)[None], ending.observation)
                ending.observation = take(self._stacked(batch, np.array([ending.agent])), 0)
            self._last_actions[ending.agent] = 0
        decisions.observations = self._stacked(decisions.observations, decisions.agents)
        put(self._stacks, decisions.agents, decisions.observations)

    def note_choices(self, agents: np.ndarray, choices: np.ndarray) -> None:
        self._last_actions[agents] = 0
        self._last_actions[agents[:, None], choices + self._starts] = 1

    def _stacked(self, observations: Observations, agents: np.ndarray) -> Observations:
        actions, length = self._last_actions[agents], self._layout.history
        goes_on = actions.any(axis=1)
        frames = self._frames(observations, actions)
        stacks = each(lambda frame: np.concatenate([frame] * length, axis=1), frames)
        if self._stacks is None:
            self._stacks = take(stacks, slice(0))
        self._stacks = each(lambda old: grown(old, len(self._last_actions)), self._stacks)

        def add_older(stack: np.ndarray, old: np.ndarray) -> None:
            width = stack.shape[1] // length
            stack[goes_on, width:] = old[agents[goes_on], :-width]

        each(add_older, stacks, self._stacks)
        return stacks

    def _frames(self, observations: Observations, actions: np.ndarray) -> Observations:
        if not self._layout.cameras:
            return np.concatenate([observations, actions], axis=1)
        if not isinstance(observations, dict):
            observations = {self._layout.cameras[0].key: observations}
        flat = [observations[FLAT_KEY]] if FLAT_KEY in observations else []
        return observations | {FLAT_KEY: np.concatenate([*flat, actions], axis=1)}
