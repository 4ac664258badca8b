"""Asking a game what the person at its window wants an agent to do."""

from typing import Any

import numpy as np

from gdqn.bridge.action_values import from_declared_order, nearest_choices
from gdqn.bridge.game import Game
from gdqn.errors import GdqnError

STOCK_REMEDY = (
    "As for Godot RL Agents' expert demos, its AIController needs a set_action(action = null) "
    "that reads the controls, and a get_action() that returns a number for each key or axis."
)
LINK_REMEDY = "Make get_action() return what set_action() takes, or {} while there is no move yet."


class Person:
    """Plays one agent of a game that was connected with `has_person`."""

    def __init__(self, game: Game, behavior: str, agent: int) -> None:
        if game.profile.link_version and "person" not in game.profile.abilities:
            raise GdqnError(
                "The game's gdqn addon is too old to record a person. Update it with "
                "`gdqn install-addon`."
            )
        self._game, self._behavior, self._agent = game, behavior, agent
        self._layout = game.behaviors[behavior].layout

    def choices(self, episodes: int) -> np.ndarray:
        """Waits for a choice on each branch. The window shows that `episodes` are recorded."""
        action = self._ask(episodes) if self._game.profile.link_version else self._ask_stock_game()
        try:
            return nearest_choices(self._values(action), self._layout)[0]
        except ValueError, TypeError, LookupError:
            remedy = LINK_REMEDY if isinstance(action, dict) else STOCK_REMEDY
            raise GdqnError(
                f"The agent gave {action!r:.100} as the person's action, and the game has "
                f"({self._layout.summary()}). {remedy}"
            ) from None

    def _ask(self, episodes: int) -> Any:
        seat = [list(self._game.behaviors).index(self._behavior), self._agent]
        while True:
            # The game answers after a while in any case, so that it does not count as frozen.
            (action,) = self._game.ask({"type": "person", "seat": seat, "episodes": episodes})
            if action != {}:
                return action

    def _ask_stock_game(self) -> Any:
        """A Sync node calls every agent. The others get their own actions afterwards."""
        position = self._game.behaviors[self._behavior].positions[self._agent]
        if not self._game.call("set_action") or not (actions := self._game.call("get_action")):
            raise GdqnError(f"This game cannot tell what the person does. {STOCK_REMEDY}")
        return actions[position]

    def _values(self, action: Any) -> np.ndarray:
        if not isinstance(action, dict):
            return from_declared_order(np.array([action], float), self._layout)
        parts = [np.array(action[part.key], float).ravel() for part in self._layout.action_keys]
        return np.concatenate(parts)[None]
