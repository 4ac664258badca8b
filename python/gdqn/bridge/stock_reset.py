"""Working round Godot RL Agents' reset, after which its game plays on before it listens again."""

from collections.abc import Callable
from typing import Any

from gdqn.bridge.decisions import Decisions

# In an episode of this many steps, a missed first step hardly changes the score.
LONG_EPISODE = 50


def observations_after_reset(call: Callable[[str], list[Any]], answered: Any) -> Any:
    """Games often count the reset as an ending. This clears that ending, and looks again."""
    call("set_done_false")
    call("zero_reward")
    seen = call("get_obs")
    # Calls also reach agents that are not in training.
    return seen if isinstance(answered, list) and len(seen) == len(answered) else answered


class LateStarts:
    """Leaves each agent's first episode out of scores, where its missed start would show."""

    def __init__(self) -> None:
        self._steps = self._endings = 0
        self._late: set[int] = set()

    def reset(self, n_agents: int) -> None:
        are_long = self._steps >= LONG_EPISODE * self._endings
        self._late = set() if are_long else set(range(n_agents))
        self._steps = self._endings = 0

    def mark(self, decisions: Decisions) -> None:
        self._steps += len(decisions.agents)
        self._endings += len(decisions.endings)
        for ending in decisions.endings:
            if ending.agent in self._late:
                self._late.remove(ending.agent)
                ending.counts = False
