"""Filling in a game's sketch with the networks' values. The addon's sketch.gd makes a sketch."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from gdqn.bridge.layout import Layout
from gdqn.bridge.watched import Moment
from gdqn.errors import GdqnError
from gdqn.inspector.subject import Subject

HOOK = "draw_sketch"
SIGNIFICANT_DIGITS = 3

# Plain data, which sketch.js draws.
Sketch = dict[str, Any]


def ask_for_sketches(moments: Sequence[Moment]) -> list[Sketch | None]:
    """Of decisions in one game. None for an agent that draws none."""
    if not moments:
        return []
    choices = np.array([moment.choices for moment in moments])
    return moments[0].game.sketches(moments[0].behavior, [x.seat for x in moments], choices)


def with_values(sketch: Sketch, moment: Moment, subjects: Sequence[Subject]) -> Sketch:
    """Adds each subject's values to the sketch, and drops what the page does not need."""
    layout = moment.game.behaviors[moment.behavior].layout
    masks = moment.decisions.masks
    mask = None if masks is None else masks[moment.row][None]
    sensed = np.frombuffer(base64.b64decode(sketch.pop("observations")), "<f4")
    del sketch["text"]
    sketch["values"] = [{} for _ in subjects]
    for subject, values in zip(subjects, sketch["values"], strict=True):
        if sketch["actions"]:
            q = subject.q_values(moment.inputs_as_batch, mask)[0]
            values["actions"] = [
                _action_value(q, subject, layout, key, choice)
                for *_area, key, choice in sketch["actions"]
            ]
        if len(sensed) and not layout.cameras:
            # With a history, each state gets the past that the agent really had.
            inputs = np.tile(moment.inputs, (len(sensed) // layout.width, 1))
            inputs[:, : layout.width] = sensed.reshape(-1, layout.width)
            values |= _state_values(subject.q_values(inputs), subject, layout, sketch["arrows"])
    return sketch


def _action_value(
    q: np.ndarray, subject: Subject, layout: Layout, key: str, choice: float
) -> dict[str, Any]:
    """That of the best legal action with this choice; None if there is none."""
    branch, heads = _branch(layout, key), subject.heads
    if not 0 <= choice < layout.branch_sizes[branch]:
        raise GdqnError(
            f"{HOOK}() asks for choice {choice:g} of '{key}', which has no such choice."
        )
    if heads.is_joint:
        value = q.reshape(layout.branch_sizes).take(int(choice), branch).max()
    else:
        value = q[heads.starts[branch] + int(choice)]
    is_greedy = heads.best(q[None])[0, branch] == choice
    return {"q": float(value) if np.isfinite(value) else None, "greedy": bool(is_greedy)}


def _state_values(
    q: np.ndarray, subject: Subject, layout: Layout, arrows: dict[str, Any]
) -> dict[str, Any]:
    best = q.max(axis=1).astype(np.float64)
    scale = float(np.abs(best).max()) or 1.0
    decimals = SIGNIFICANT_DIGITS - int(np.ceil(np.log10(scale)))
    choices = subject.heads.best(q)
    greedy = choices[:, _branch(layout, arrows["key"])] if arrows else q.argmax(axis=1)
    return {"states": best.round(decimals).tolist(), "greedy": greedy.tolist()}


def _branch(layout: Layout, key: str) -> int:
    keys = [part.key for part in layout.action_keys if part.kind == "discrete"]
    if key not in keys:
        raise GdqnError(
            f"{HOOK}() names the action '{key}'. Use one of the agent's discrete keys: {keys}."
        )
    return [branch.name for branch in layout.branches].index(key)
