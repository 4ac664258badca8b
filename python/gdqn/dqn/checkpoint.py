"""Checkpoints: one file with all that a run needs to carry on, read without unpickling."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from gdqn import atomic, interrupts
from gdqn.dqn.learner import Learner
from gdqn.dqn.model import Card, check_same_layout
from gdqn.errors import GdqnError

FORMAT = 1


def save_checkpoint(path: Path, learner: Learner, history: dict[str, Any]) -> None:
    """`history` is plain data that the run wants back."""
    learner.check_finite()
    assert learner.card
    content = {
        "format": FORMAT,
        "card": learner.card.model_dump_json(),
        "learner": learner.state(),
        "replay": _converted(learner.replay.state(), np.ndarray, torch.from_numpy),
        "history": history,
    }
    with interrupts.held(), atomic.replacing(path) as file:
        try:
            torch.save(content, file)
        except RuntimeError as error:  # torch reports a failed write in its own way.
            raise error.__context__ or OSError("the write failed") from None


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        content = torch.load(path, "cpu", weights_only=True, mmap=True)
        is_newer = content["format"] > FORMAT
    except Exception:  # torch fails in many ways on a foreign file.
        raise GdqnError(
            f"{path} is not a readable gdqn checkpoint. Restore it, or train without --resume."
        ) from None
    if is_newer:
        raise GdqnError(f"{path} was saved by a newer gdqn. Upgrade gdqn to resume it.")
    return dict(content)


def restore_checkpoint(path: Path, learner: Learner) -> dict[str, Any]:
    """Puts `learner` back as it was, and returns the run's history."""
    content = read_checkpoint(path)
    assert learner.card
    trained = Card.model_validate_json(content["card"])
    check_same_layout(trained.layout, learner.card.layout, str(path))
    learner.restore(content["learner"])
    learner.replay.restore(_converted(content["replay"], torch.Tensor, torch.Tensor.numpy))
    return dict(content["history"])


def _converted(value: Any, kind: type, convert: Any) -> Any:
    if isinstance(value, dict):
        return {key: _converted(item, kind, convert) for key, item in value.items()}
    return convert(value) if isinstance(value, kind) else value
