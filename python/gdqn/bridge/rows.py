"""The godot-rl protocol's steps, which are JSON with an entry for every agent, as decisions."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from gdqn.bridge.checks import as_switch
from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.declaration import Behavior
from gdqn.bridge.layout import Layout
from gdqn.bridge.masks import masks_among
from gdqn.bridge.messages import garbled
from gdqn.bridge.observations import read_observations
from gdqn.bridge.spaces import Observations, take


def read_rows(message: dict[str, Any], behaviors: dict[str, Behavior]) -> dict[str, Decisions]:
    """A step or reset message. Old plugins send no info."""
    n_agents = sum(len(behavior.positions) for behavior in behaviors.values())
    lists: dict[str, Any] = {
        "obs": message.get("obs"),
        "reward": message.get("reward", [0] * n_agents),
        "done": message.get("done", [False] * n_agents),
        "info": message.get("info", [None] * n_agents),
    }
    for key, values in lists.items():
        if not isinstance(values, list) or len(values) != n_agents:
            raise garbled(f"no '{key}' for each of its {n_agents} agents")
    reply = {}
    for name, behavior in behaviors.items():
        layout, positions = behavior.layout, behavior.positions
        own = {key: [values[n] for n in positions] for key, values in lists.items()}
        observations = read_observations(own["obs"], layout, range(len(positions)))
        reply[name] = read_row(layout, observations, own["reward"], own["done"], own["info"])
    return reply


def read_row(
    layout: Layout,
    observations: Observations,
    sent_rewards: Sequence[Any],
    dones: Sequence[Any],
    sent_infos: Sequence[Any],
) -> Decisions:
    """One behaviour's entries."""
    try:
        rewards = np.array(sent_rewards, np.float32).reshape(len(dones))
        infos = [dict(info or {}) for info in sent_infos]
    except ValueError, TypeError:
        raise garbled("a reward that is not a number, or info that is no dictionary") from None
    masks = masks_among(observations, layout)
    decisions = Decisions(np.arange(len(dones)), observations, rewards, masks, infos=infos)
    for agent in itertools.compress(itertools.count(), dones):
        if as_switch(dones[agent], "done", agent):
            decisions.endings.append(_ending(agent, rewards.item(agent), infos[agent], layout))
            rewards[agent] = 0
    return decisions


def action_message(choices: dict[str, np.ndarray], behaviors: dict[str, Behavior]) -> bytes:
    actions = {}
    for name, behavior in behaviors.items():
        for position, row in zip(behavior.positions, choices[name].tolist(), strict=True):
            actions[position] = behavior.layout.action(row)
    return orjson.dumps({"type": "action", "action": [actions[n] for n in range(len(actions))]})


def _ending(agent: int, reward: float, info: dict[str, Any], layout: Layout) -> Ending:
    info.pop("episode", None)
    ending = Ending(agent, reward, info)
    if (last := info.pop("terminal_observation", None)) is not None:
        batch = read_observations([last], layout, [agent])
        masks = masks_among(batch, layout)
        ending.observation = take(batch, 0)
        ending.mask = None if masks is None else masks[0]
    return ending
