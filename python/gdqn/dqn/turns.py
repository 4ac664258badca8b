"""`self_play: board_game`: the moves of two players, as one line of play.

Where one side's gain is the other's loss and both see everything, a move is worth the opposite of
what the position after it is worth to the opponent (negamax). That target holds whoever replied,
so neither an old opponent nor a random move makes a stored step misleading.
"""

import dataclasses
import math

import numpy as np

from gdqn.bridge.decisions import Decisions, grown
from gdqn.errors import GdqnError

NOBODY = -1


class Turns:
    """Agents 0 and 1 share the first board, 2 and 3 the second, and so on."""

    def __init__(self, gamma: float) -> None:
        # Gamma discounts a whole round, which has a move of each player.
        self._discount = math.sqrt(gamma)
        self._last_movers = np.zeros(0, np.int64)

    def by_board(self, decisions: Decisions) -> tuple[Decisions, np.ndarray]:
        """The same decisions with a board for each agent, and the discount that leads to each."""
        boards = decisions.agents // 2
        if decisions.rewards.any():
            raise _unsuitable("pays a reward before its end")
        if len(np.unique(boards)) < len(boards):
            raise _unsuitable("asks both players for a move at once")
        ended = [ending.agent // 2 for ending in decisions.endings]
        self._last_movers = grown(self._last_movers, max([0, *boards, *ended]) + 1, NOBODY)
        # A result belongs to the last move, as its player saw it.
        endings = [
            dataclasses.replace(ending, agent=board)
            for ending, board in zip(decisions.endings, ended, strict=True)
            if ending.agent == self._last_movers[board]
        ]
        moves_again = self._last_movers[boards] == decisions.agents
        self._last_movers[boards] = decisions.agents
        discounts = np.where(moves_again, self._discount, -self._discount)
        return dataclasses.replace(decisions, agents=boards, endings=endings), discounts


def _unsuitable(fact: str) -> GdqnError:
    return GdqnError(
        f"self_play: board_game is for two players who take turns and are paid only for the "
        f"result, and this game {fact}. Use self_play: true."
    )
