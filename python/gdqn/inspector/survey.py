"""Questions that only gdqn's CrossTheRoad can answer. The other end is in game/survey/."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.errors import GdqnError
from gdqn.tabular.mdp import Mdp

# Plain data, as game/survey/scenery.gd and survey.gd describe it.
Board = dict[str, Any]
Scene = dict[str, Any]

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


def start_survey(env: GodotVecEnv) -> None:
    """From the next reset on, the game remembers its episodes."""
    env.env_method("start_survey")


def describe_episode(
    env: GodotVecEnv, agent: int, number: int, steps: Sequence[int]
) -> tuple[Board, list[Scene], np.ndarray]:
    """The board, a scene per step, and the observation on each free cell of each scene."""
    reply = env.env_method("describe_episode", number, list(steps), indices=agent)[0]
    return reply["board"], reply["scenes"], _unpacked(reply["observations"], env)


def list_states(env: GodotVecEnv) -> Listing:
    reply = env.env_method("list_states", indices=0)[0]
    if "problem" in reply:
        level = env.envs[0].about["level"]
        raise GdqnError(
            f"The states of level '{level}' cannot be listed: {reply['problem']} "
            "Or use --level tiny."
        )
    end = len(reply["states"])
    transitions = [
        [[(1.0, end if to == ENDED else to, reward, to == ENDED)] for to, reward in actions]
        for actions in reply["transitions"]
    ]
    transitions.append([[(1.0, end, 0.0, True)]] * env.layout.n_actions)
    starts = np.pad(reply["starts"], (0, end + 1 - len(reply["starts"])))
    return Listing(
        Mdp(transitions, list(starts / starts.sum()), reply["time_limit"]),
        np.array(reply["states"]),
        _unpacked(reply["observations"], env),
        reply["board"],
        reply["vehicles"],
    )


def _unpacked(text: str, env: GodotVecEnv) -> np.ndarray:
    return np.frombuffer(bytearray(base64.b64decode(text)), "<f4").reshape(-1, env.layout.width)
