"""What the page's scripts know of the models, whichever step is showing."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gdqn.inspector.episodes import Episode
from gdqn.inspector.inputs import flat_inputs, from_vectors
from gdqn.inspector.reels import MAX_ROWS_OF_A_FILE
from gdqn.inspector.subject import Subject
from gdqn.tabular.table import QTable
from gdqn.tabular.text import ARROWS, LANDMARKS

MAX_MAP_CELLS = 10_000


def describe_setting(
    subjects: Sequence[Subject], episode: Episode, q: np.ndarray, typical: np.ndarray
) -> dict[str, Any]:
    """`q` is [subject, decision, output], and `typical` the mean observation as a vector."""
    first, finite = subjects[0], q[np.isfinite(q)]
    choices = first.choices
    typical_inputs = flat_inputs(from_vectors(typical[None], episode.observations))[0]
    return {
        "outputs": first.action_names,
        "choices": choices.names,
        "labels": choices.labels,
        "branches": [
            {"name": name, "start": group.start, "end": group.stop}
            for name, group in zip(choices.branch_names, choices.groups, strict=True)
        ],
        "isJoint": first.heads.is_joint,
        "inputs": [*first.observation_names, *(f"camera {key}" for key in first.camera_keys)],
        "history": first.layout.history if first.layout else 0,
        "hasNames": _has_names(first),
        "typical": typical_inputs.round(3).tolist(),
        "qRange": [min(float(finite.min()), 0.0), max(float(finite.max()), 0.0)],
        "valueScale": float(np.abs(q.max(axis=2)).max()),
        "tables": [_table(x.table) for x in subjects if x.table],
    }


def _has_names(subject: Subject) -> bool:
    """A key of a few values is name enough, unless it is Godot RL Agents' catch-all."""
    names = subject.layout.observation_names if subject.layout else subject.observation_names
    if subject.layout and subject.layout.given_names:
        return True
    has_catch_all = any(re.fullmatch(r"obs\[\d+\]", name) for name in names)
    has_long_key = any(name.endswith("[4]") for name in names)
    return not (has_catch_all or has_long_key)


def _table(table: QTable) -> dict[str, Any]:
    has_map = table.map is not None and len(table.q) <= MAX_MAP_CELLS
    is_shown = table.visited | has_map | (not table.visited.any())
    states = np.flatnonzero(is_shown)[: MAX_MAP_CELLS if has_map else MAX_ROWS_OF_A_FILE]
    return {
        "states": states.tolist(),
        "q": [[x if x > -np.inf else None for x in row] for row in table.q[states].tolist()],
        "visited": table.visited[states].tolist(),
        "map": table.map if has_map else None,
        "landmarks": LANDMARKS,
        "arrows": [ARROWS.get(action, "*") for action in table.actions],
    }
