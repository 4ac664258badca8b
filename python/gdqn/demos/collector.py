"""From one behaviour's decisions to whole episodes."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.spaces import each, take
from gdqn.demos.episode import Episode


class Collector:
    """For each round, call `finished` and then `add`."""

    def __init__(self) -> None:
        # For each agent, the decisions of its running episode: each a round and a row of that.
        self._running: dict[int, list[tuple[Decisions, int]]] = defaultdict(list)

    def finished(self, decisions: Decisions) -> list[Episode]:
        """The episodes that have just ended, and count."""
        episodes = []
        for ending in decisions.endings:
            steps = self._running.pop(ending.agent, None)
            if steps and ending.counts:
                episodes.append(_episode(steps, ending))
        return episodes

    def add(self, decisions: Decisions, rows: Iterable[int]) -> None:
        """These rows have their choices now."""
        for row in rows:
            self._running[decisions.agents.item(row)].append((decisions, row))


def _episode(steps: list[tuple[Decisions, int]], ending: Ending) -> Episode:
    observations = [take(decisions.observations, row) for decisions, row in steps]
    masks = [decisions.masks[row] for decisions, row in steps if decisions.masks is not None]
    # A decision comes with the reward of the one before it.
    rewards = [decisions.rewards[row] for decisions, row in steps[1:]] + [ending.reward]
    return Episode(
        observations=each(lambda *rows: np.array(rows), *observations),
        masks=np.array(masks) if masks else None,
        choices=np.array([decisions.choices[row] for decisions, row in steps]),
        rewards=np.array(rewards, np.float32),
        info=ending.info,
        last_observation=ending.observation,
        last_mask=ending.mask,
    )
