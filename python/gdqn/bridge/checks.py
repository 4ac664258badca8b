"""Refusing what a game sends by mistake, before it can be learned from."""

from typing import Any

import numpy as np

from gdqn.bridge.decisions import TRUNCATED, Decisions
from gdqn.bridge.layout import Layout
from gdqn.bridge.masks import check_masks
from gdqn.bridge.spaces import each, flat_part
from gdqn.errors import GdqnError

_SWITCHES = {"true": True, "false": False, "1": True, "0": False, "1.0": True, "0.0": False}


def check_decisions(decisions: Decisions, layout: Layout, may_lag: bool) -> None:
    """`may_lag` is as in `check_masks`."""
    endings = decisions.endings
    rewards = decisions.rewards
    if endings:
        rewards = np.concatenate([rewards, [ending.reward for ending in endings]])
    if not np.isfinite(rewards).all():
        senders = [*decisions.agents, *(ending.agent for ending in endings)]
        raise GdqnError(
            f"Agent {senders[np.isfinite(rewards).argmin()]} sent a reward that is NaN, infinite "
            "or null. Look for a division by zero where the reward is worked out."
        )
    _check_finite(flat_part(decisions.observations), decisions.agents, layout)
    for ending in endings:
        _read_switches(ending.info, ending.agent)
        if ending.observation is not None and ending.is_truncated:
            last = flat_part(each(lambda array: array[None], ending.observation))
            _check_finite(last, [ending.agent], layout)
    check_masks(decisions, layout, may_lag)


def as_switch(value: Any, name: str, agent: int) -> bool:
    """Games send true, 1 and "true" alike, and in Python the text "false" is true."""
    if isinstance(value, bool):
        return value
    switch = _SWITCHES.get(str(value).strip().lower())
    if switch is None:
        raise GdqnError(f"Agent {agent} sent {value!r:.40} as {name}. Send true or false.")
    return switch


def _read_switches(info: dict[str, Any], agent: int) -> None:
    for key in ("is_success", TRUNCATED):
        if (value := info.pop(key, None)) is not None:
            info[key] = as_switch(value, key, agent)


def _check_finite(values: np.ndarray | None, agents: Any, layout: Layout) -> None:
    if values is None or np.isfinite(values).all():
        return
    row, index = np.argwhere(~np.isfinite(values))[0]
    raise GdqnError(
        f"Agent {agents[row]} sent NaN, infinity or something that is no number as observation "
        f"{index} ({layout.observation_names[index]}). "
        "Look for a division by zero or a missing value in get_obs()."
    )
