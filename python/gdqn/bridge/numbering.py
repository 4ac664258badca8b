"""Agent numbers that are unique over all game processes."""

import numpy as np

from gdqn.bridge.decisions import Decisions, Source


class Numbered:
    """One of several sources, with its agents' numbers made unique within each behaviour.

    The first agents are numbered process after process. The numbers after those are dealt to the
    processes in turn, for agents that spawn later. So no number depends on which game happened to
    answer first.
    """

    def __init__(self, source: Source, index: int, counts: list[dict[str, int]]) -> None:
        """`counts` has each source's first agents, by behaviour."""
        self._source, self._index, self._counts = source, index, counts
        self._numbers = {name: np.zeros(0, np.int64) for name in counts[index]}
        self.start_reset, self.send = source.start_reset, source.send

    def receive(self) -> dict[str, Decisions]:
        reply = self._source.receive()
        for name, decisions in reply.items():
            try:
                self._renumber(decisions, self._numbers[name])
            except IndexError:
                highest = max([*decisions.agents, *(ending.agent for ending in decisions.endings)])
                self._numbers[name] = self._table(name, 2 * highest + 1)
                self._renumber(decisions, self._numbers[name])
        return reply

    def own_numbers(self, name: str, agents: np.ndarray) -> np.ndarray:
        """What the source itself calls these agents of its latest reply."""
        return np.searchsorted(self._numbers[name], agents)

    def _renumber(self, decisions: Decisions, numbers: np.ndarray) -> None:
        ended = [numbers.item(ending.agent) for ending in decisions.endings]
        decisions.agents = numbers[decisions.agents]
        for ending, number in zip(decisions.endings, ended, strict=True):
            ending.agent = number

    def _table(self, name: str, size: int) -> np.ndarray:
        counts = [own[name] for own in self._counts]
        first = sum(counts[: self._index]) + np.arange(counts[self._index])
        later = sum(counts) + self._index + len(counts) * np.arange(size)
        return np.concatenate([first, later])
