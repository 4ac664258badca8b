"""Inputs that never change.

One ray that never hits is usual, and so is the height in a flat world. So inputs are judged in
groups: those whose names differ only in a number or an axis.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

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
    groups = _dead_groups(play) if is_settled(play) else []
    if not groups:
        return
    steps = f"in {len(play.rows):,} steps"
    if play.is_constant.all() and not play.layout.cameras:
        message = f"No input changed {steps}, so the agent is blind."
        remedy = "Check that the agent moves, and that its inputs are read from the live game."
        yield Finding("constant_inputs", "fault", message, remedy)
        return
    names = listed([_group_text(group) for group in groups])
    count = sum(map(len, groups))
    message = f"{count:,} of {play.layout.width:,} inputs never changed {steps}: {names}."
    is_certain = play.has_seen_the_game and _has_names(play)
    remedy = REMEDY if is_certain else f"{REMEDY} One that changes later in the game is fine."
    yield Finding("constant_inputs", fault_if(is_certain), message, remedy)


def _group_text(names: list[str]) -> str:
    return ", ".join(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"


def _dead_groups(play: Play) -> list[list[str]]:
    """The names in each group in which no input changes. An input with no name is a group."""
    names, has_names = play.layout.observation_names, _has_names(play)
    groups: dict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(names):
        is_one_hot = "=" in name
        group_name = _NUMBER_OR_AXIS.sub("", name) if has_names or is_one_hot else name
        groups[group_name].append(index)
    is_dead = play.is_constant.copy()
    if play.layout.mask_inputs and not is_dead.all():
        is_dead[play.layout.mask_inputs] = False  # A choice may always be legal.
    dead_groups = [group for group in groups.values() if is_dead[group].all()]
    return [[names[index] for index in group] for group in dead_groups]


def _has_names(play: Play) -> bool:
    return len(play.layout.given_names) == play.layout.width
