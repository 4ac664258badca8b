"""Questions that a game may answer, if its profile has these views. See game/survey/ for one."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.bridge.fleet import Fleet
from gdqn.errors import GdqnError
from gdqn.inspector.sketches import HOOK
from gdqn.tabular.mdp import Mdp, Outcome

# Plain data, as game/survey/scenery.gd describes it.
Board = dict[str, Any]

ENDED = -1


@dataclass(frozen=True, eq=False)
class Listing:
    """A whole level. The MDP has one more state than `states`, in which episodes end."""

    mdp: Mdp
    # [state] is (column, row, time within the traffic's period).
    states: np.ndarray
    observations: np.ndarray
    board: Board
    # The vehicles at each time within the period.
    vehicles: list[list[list[float]]]


def text_board(fleet: Fleet, behavior: str, agent: int, choices: np.ndarray) -> str:
    """The `text_board` of a deciding agent's sketch, in a fleet of one game. Empty if none."""
    if HOOK not in fleet.profile.views:
        return ""
    (sketch,) = fleet.games[0].sketches(behavior, [agent], choices[None])
    return str(sketch["text"]) if sketch else ""


def list_states(fleet: Fleet) -> Listing:
    if "list_states" not in fleet.profile.views:
        raise GdqnError("This game cannot list its states. Leave out env_path.")
    (layout,) = fleet.layouts.values()
    reply = fleet.call("list_states", agents=[0])[0]
    if "problem" in reply:
        raise GdqnError(
            f"The states of level '{fleet.profile.level}' cannot be listed: {reply['problem']} "
            "Or leave out --level."
        )
    end = len(reply["states"])

    def outcomes(next_state: int, reward: float) -> list[Outcome]:
        """A step involves no chance, so there is only one."""
        is_terminal = next_state == ENDED
        return [(1.0, end if is_terminal else next_state, reward, is_terminal)]

    transitions = [[outcomes(*result) for result in actions] for actions in reply["transitions"]]
    transitions.append([outcomes(ENDED, 0.0)] * layout.n_actions)
    starts = np.pad(reply["starts"], (0, end + 1 - len(reply["starts"])))
    return Listing(
        Mdp(transitions, list(starts / starts.sum()), reply["time_limit"]),
        np.array(reply["states"]),
        _unpacked(reply["observations"], fleet),
        reply["board"],
        reply["vehicles"],
    )


def _unpacked(text: str, fleet: Fleet) -> np.ndarray:
    (layout,) = fleet.layouts.values()
    return np.frombuffer(bytearray(base64.b64decode(text)), "<f4").reshape(-1, layout.width)
