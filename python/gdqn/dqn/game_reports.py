"""The means of one behaviour's reward parts and stats, as TensorBoard tags."""

from collections import Counter
from collections.abc import Collection, Iterable
from statistics import fmean
from typing import Any

from gdqn.bridge.decisions import MAX_NAMES, REWARD_PARTS, Decisions


class GameReports:
    def __init__(self) -> None:
        self.has_too_many_names = False
        self._steps = 0
        # Since the last `take`. A part stays listed, so that one that has stopped is logged as 0.
        self._part_sums: dict[str, float] = {}
        self._stats: dict[str, list[float]] = {}

    def see(self, decisions: Decisions) -> None:
        self._steps += len(decisions.agents)
        self._add_parts((name, float(x.sum())) for name, x in decisions.reward_parts.items())
        for ending in decisions.endings:
            self._add_parts(ending.reward_parts.items())
        for name, values in decisions.stats.items():
            if self._has_room(name, self._stats):
                self._stats.setdefault(name, []).extend(values)

    def take(self, episodes: Collection[dict[str, Any]]) -> dict[str, float]:
        """`episodes` are the infos of the latest ones. A game that never ends any has none."""
        values = {f"stats/{name}": fmean(own) for name, own in self._stats.items() if own}
        if self._part_sums and self._steps:
            sums = self._part_sums.items()
            values |= {f"reward_per_step/{name}": total / self._steps for name, total in sums}
        if self._part_sums and episodes:
            totals: Counter[str] = Counter()
            for info in episodes:
                totals.update(info.get(REWARD_PARTS, {}))
            for name in self._part_sums:
                values[f"reward_per_episode/{name}"] = totals[name] / len(episodes)
        self._steps = 0
        self._part_sums = dict.fromkeys(self._part_sums, 0.0)
        self._stats = {name: [] for name in self._stats}
        return values

    def _add_parts(self, parts: Iterable[tuple[str, float]]) -> None:
        for name, value in parts:
            if self._has_room(name, self._part_sums):
                self._part_sums[name] = self._part_sums.get(name, 0.0) + value

    def _has_room(self, name: str, known: Collection[str]) -> bool:
        has_room = name in known or len(known) < MAX_NAMES
        self.has_too_many_names |= not has_room
        return has_room
