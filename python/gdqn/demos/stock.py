"""Godot RL Agents' expert demo files.

One is a JSON list of episodes, each [observations, actions]. It has only the key "obs", with one
more observation than actions, and neither rewards nor names.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gdqn.bridge.action_values import from_declared_order, nearest_choices
from gdqn.bridge.layout import Layout
from gdqn.demos.episode import Episode
from gdqn.errors import GdqnError

MAX_BYTES = 2**30


class StockDemos:
    has_rewards = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.metadata: dict[str, dict[str, Any]] = {}
        self.layouts: dict[str, Layout] = {}
        if path.stat().st_size > MAX_BYTES:
            raise GdqnError(f"{path} is over {MAX_BYTES:,} bytes. Give a smaller file.")
        try:
            self._episodes = _read(json.loads(path.read_bytes()))
        except ValueError, TypeError, LookupError, RecursionError, OverflowError:
            raise GdqnError(
                f"{path} holds no demonstrations. Give a file from `gdqn record`, or Godot RL "
                "Agents' expert demo JSON with at least one finished episode."
            ) from None
        self.players = {"person": len(self._episodes)}

    def episodes(
        self, layouts: Mapping[str, Layout] | None = None, action_repeat: int | None = None
    ) -> dict[str, list[Episode]]:
        """They go to the first behaviour that fits. The file does not say its `action_repeat`."""
        if not layouts:
            raise GdqnError(
                f"{self.path} is a Godot RL Agents file, which has no rewards and does not "
                "describe its game. Train with the game, or record with `gdqn record`."
            )
        for name, layout in layouts.items():
            try:
                return {name: [_episode(*arrays, layout) for arrays in self._episodes]}
            except ValueError:
                continue
        observations, actions = self._episodes[0]
        recorded = f"observations obs[{observations.shape[1]}]; actions like {actions[0].tolist()}"
        found = " or ".join(f"({layout.summary()})" for layout in layouts.values())
        raise GdqnError(
            f"{self.path} does not fit this game. It was recorded with ({recorded:.300}), and the "
            f"game has {found}. Use the game that it was recorded on, or record a new file."
        )


def _read(listed: Any) -> list[tuple[np.ndarray, np.ndarray]]:
    episodes = []
    for seen, done in listed:
        if done == []:  # It ended before its first decision.
            continue
        with np.errstate(over="ignore"):
            observations, actions = np.array(seen, np.float32), np.array(done, float)
        if observations.ndim != 2 or len(observations) != len(actions) + 1:
            raise ValueError("not an observation for each action, and a last one")
        if not np.isfinite(observations).all():
            raise ValueError("an observation is not finite")
        episodes.append((observations, actions.reshape(len(actions), -1)))
    if not episodes:
        raise ValueError("no episode")
    return episodes


def _episode(observations: np.ndarray, actions: np.ndarray, layout: Layout) -> Episode:
    if [part.key for part in layout.flat_keys] != ["obs"] or layout.cameras:
        raise ValueError("the game observes more than the file holds")
    if observations.shape[1] != layout.width:
        raise ValueError("observations of another size")
    choices = nearest_choices(from_declared_order(actions, layout), layout)
    masks = np.ones((len(choices), sum(layout.branch_sizes)), bool) if layout.has_mask else None
    # Its last observation is left out: many games have already been reset by then.
    return Episode(observations[:-1], masks, choices, np.zeros(len(choices), np.float32), {})
