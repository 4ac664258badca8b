"""Running every check on a game's stored play."""

import dataclasses
from collections.abc import Mapping

from gdqn.bridge.fleet import Fleet
from gdqn.check import actions, endings, inputs, rewards
from gdqn.check.finding import Finding
from gdqn.check.play import Play
from gdqn.dqn.replay import Replay

# Each has `findings`, and `is_settled`: whether there is enough play to judge by.
CHECKS = {"inputs": inputs, "rewards": rewards, "endings": endings, "actions": actions}


def plays_of(fleet: Fleet, replays: Mapping[str, Replay]) -> dict[str, Play]:
    has_link = fleet.profile.link_version > 0
    return {name: Play(fleet.layouts[name], replay, has_link) for name, replay in replays.items()}


def examine(plays: Mapping[str, Play]) -> list[Finding]:
    return [
        dataclasses.replace(finding, behavior=name if len(plays) > 1 else None)
        for name, play in plays.items()
        for check in CHECKS.values()
        for finding in check.findings(play)
    ]


def unsettled(plays: Mapping[str, Play]) -> list[str]:
    """The checks that need more play."""
    return [
        name for name, check in CHECKS.items() if not all(map(check.is_settled, plays.values()))
    ]
