"""Actions that change nothing that the agent can see or earn."""

import itertools
from collections.abc import Iterator

import numpy as np

from gdqn.bridge.actions import Branch
from gdqn.check.effects import Effects
from gdqn.check.finding import Finding, fault_if, listed
from gdqn.check.play import Play

FEWEST_DECISIONS = 4_000
# A choice that was taken less often, as a mask may cause, is not judged.
FEWEST_TRIES = 400
# Of a longer list of choices, only this many are compared.
MOST_CHOICES = 8


def is_settled(play: Play) -> bool:
    return bool(play.layout.cameras) or len(play.rows) >= FEWEST_DECISIONS


def findings(play: Play) -> Iterator[Finding]:
    # An action may show in a camera's picture alone. The bridge notices one that is frozen.
    if play.layout.cameras or not is_settled(play):
        return
    effects, branches = Effects(play), play.layout.branches
    dead, alike = [], []
    for index, branch in enumerate(branches):
        tries = _tries(branch, effects.choices[:, index])
        pairs = list(itertools.combinations(tries, 2))
        same = [(a, b) for a, b in pairs if not effects.differ(tries[a], tries[b])]
        if not same:
            continue
        all_were_tried = len(tries) == len(branch.labels)
        is_discrete = isinstance(branch.values[0], int)
        if all_were_tried and len(same) == len(pairs):
            dead.append(branch.name)
        elif is_discrete:  # Half of a continuous axis may do nothing, and that is no fault.
            alike += [f"{branch.name}={a} and {branch.name}={b}" for a, b in same]
    if dead:
        yield _dead_branches(play, dead, len(effects.choices))
    if alike:
        yield Finding(
            "same_actions",
            "warning",
            f"These actions seem to do the same: {listed(alike)}.",
            "Check that the game handles each, and that an input shows what it does. One that "
            "matters only later in the game is fine.",
        )


def _tries(branch: Branch, choices: np.ndarray) -> dict[str, np.ndarray]:
    """By label, the rows in which each choice was taken."""
    counts = np.bincount(choices, minlength=len(branch.labels))
    tried = np.flatnonzero(counts >= FEWEST_TRIES)[:MOST_CHOICES]
    return {branch.labels[choice]: choices == choice for choice in tried}


def _dead_branches(play: Play, names: list[str], steps: int) -> Finding:
    are_all = len(names) == len(play.layout.branches)
    subject = f"No action ({listed(names)}) changed any"
    if not are_all:
        subject = f"The action{'s' if len(names) > 1 else ''} {listed(names)} changed no"
    is_certain = are_all or play.has_seen_the_game
    remedy = "Check that the game acts on it, and that an input shows what it does."
    if play.has_link:
        remedy += " A GdqnInputAction reaches only a script that reads GdqnInput, not Input."
    if not is_certain:
        remedy += " One that matters only later in the game is fine."
    message = f"{subject} input, reward or ending in {steps:,} steps."
    return Finding("dead_actions", fault_if(is_certain), message, remedy)
