"""One behaviour's stored play, and the facts about it that several checks need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import flat_part
from gdqn.dqn.replay import GOES_ON, SUCCESS, Replay


@dataclass
class Play:
    layout: Layout
    replay: Replay
    # Whether the game uses gdqn's addon, which decides how a remedy is worded.
    has_link: bool

    @cached_property
    def rows(self) -> np.ndarray:
        """The decisions whose results are known."""
        return self.replay.complete_rows()

    @cached_property
    def rewards(self) -> np.ndarray:
        return np.asarray(self.replay.steps.rewards[self.rows])

    @cached_property
    def inputs(self) -> np.ndarray:
        """[row, input] of one observation, without cameras and without a history's actions."""
        frames = flat_part(self.replay.steps.frames)
        if frames is None:
            return np.zeros((self.replay.count, 0), np.float32)
        return frames[: self.replay.count, : self.layout.width]

    @cached_property
    def is_constant(self) -> np.ndarray:
        """For each input."""
        return np.asarray((self.inputs == self.inputs[:1]).all(axis=0))

    @cached_property
    def has_real_ending(self) -> bool:
        return bool((self.replay.steps.endings[self.rows] != GOES_ON).any())

    @property
    def has_ending(self) -> bool:
        return self.has_real_ending or self.replay.has_marked_limits

    @cached_property
    def wins(self) -> int:
        return int(np.count_nonzero(self.replay.steps.endings[self.rows] == SUCCESS))

    @cached_property
    def longest_episode(self) -> int:
        """In decisions, whether or not it has ended."""
        return int(self.replay.steps.ages[self.rows].max(initial=0))

    @property
    def has_seen_the_game(self) -> bool:
        """Until an episode is won, a part of the game may lie beyond where play has reached."""
        return self.wins > 0
