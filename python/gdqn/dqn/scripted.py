"""A player of CrossTheRoad that follows a rule written by hand, to compare an agent with."""

from collections.abc import Mapping

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.layout import Layout
from gdqn.dqn.actor import Actor
from gdqn.dqn.heads import Heads
from gdqn.errors import GdqnError


def choose_move(seen: Mapping[str, float]) -> str:
    """Hop up when the row ahead has room, else dodge or wait. `seen` has each input by name."""
    room_left, room_right = seen["ahead_1.room_left"], seen["ahead_1.room_right"]
    if room_left >= 0 and room_right >= 0:
        return "up"
    is_tree_ahead = not seen["ahead_1.is_lane"]
    if not (is_tree_ahead or seen["here.danger"]):
        return "wait"
    # From inside an obstacle the room is negative, and is larger towards the nearer end.
    sides = ["left", "right"] if room_left > room_right else ["right", "left"]
    safe_sides = [side for side in sides if not seen[f"{side}.danger"]]
    if safe_sides:
        return safe_sides[0]
    return "down" if seen["here.danger"] else "wait"


def scripted(layout: Layout) -> Actor:
    names = layout.observation_names
    if "ahead_1.room_left" not in names:
        raise GdqnError(
            "The baseline `scripted` plays only gdqn's own game. Use random or always:ACTION."
        )
    heads = Heads(layout.branch_sizes, is_joint=False)
    action_numbers = {name: number for number, name in enumerate(layout.action_names)}

    def values(decisions: Decisions) -> np.ndarray:
        rows = decisions.observations.tolist()
        moves = [choose_move(dict(zip(names, row, strict=True))) for row in rows]
        return heads.preferring(np.array([[action_numbers[move]] for move in moves]))

    return Actor(heads, values)
