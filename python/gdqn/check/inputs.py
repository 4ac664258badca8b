"""Inputs that never change.

One ray that never hits is usual, and so is the height in a flat world. So inputs are judged in
groups: those whose names differ only in a number or an axis.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from gdqn.check.finding import Finding, fault_if, listed
from gdqn.check.play import Play

FEWEST_DECISIONS = 1_000
_NUMBER_OR_AXIS = re.compile(r"(?<![a-zA-Z\d])[+-]?\d+|\d+$|(?<=[._])[xyz]$")
REMEDY = (
    "Check that each is read from the live game. A sensor sees only its collision layers, and "
    "sees an Area only if it is set to. Remove an input that is not needed."
)


def is_settled(play: Play) -> bool:
    return len(play.rows) >= FEWEST_DECISIONS


def findings(play: Play) -> Iterator[Finding]:
    dead = dead_inputs(play) if is_settled(play) else []
    if not dead:
        return
    steps = f"in {len(play.rows):,} steps"
    if play.is_constant.all() and not play.layout.cameras:
        message = f"No input changed {steps}, so the agent is blind: {listed(dead)}."
        yield Finding("constant_inputs", "fault", message, REMEDY)
        return
    message = f"{len(dead):,} of {play.layout.width:,} inputs never changed {steps}: "
    is_certain = play.has_seen_the_game and _has_names(play)
    remedy = REMEDY if is_certain else f"{REMEDY} One that changes later in the game is fine."
    yield Finding("constant_inputs", fault_if(is_certain), f"{message}{listed(dead)}.", remedy)


def dead_inputs(play: Play) -> list[str]:
    """Those of the groups in which no input changes. Without names, each is its own group."""
    names = play.layout.observation_names
    groups: dict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(names):
        is_one_hot = "=" in name
        is_alone = not (_has_names(play) or is_one_hot)
        groups[name if is_alone else _NUMBER_OR_AXIS.sub("", name)].append(index)
    is_dead = np.zeros(len(names), bool)
    for members in groups.values():
        is_dead[members] = play.is_constant[members].all()
    if play.layout.mask_inputs and not play.is_constant.all():
        is_dead[play.layout.mask_inputs] = False  # A choice may always be legal.
    return [names[index] for index in np.flatnonzero(is_dead)]


def _has_names(play: Play) -> bool:
    return len(play.layout.given_names) == play.layout.width
