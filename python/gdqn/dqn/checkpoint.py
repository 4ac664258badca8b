"""Checkpoints: one file with all that a run needs to carry on, read without unpickling."""

import copy
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils import vector_to_parameters

from gdqn import atomic
from gdqn.bridge.layout import Layout
from gdqn.dqn.learner import Learner
from gdqn.dqn.model import Card, Model, check_same_layout, load_model
from gdqn.dqn.scaling import Scaling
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
    with atomic.replacing(path) as file:
        try:
            torch.save(content, file)
        except RuntimeError as error:  # torch reports a failed write in its own way.
            raise error.__context__ or OSError("the write failed") from None


def read_checkpoint(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise GdqnError(f"There is no checkpoint at {path}. Give a run's checkpoint.pt.")
    try:
        content = torch.load(path, "cpu", weights_only=True, mmap=True)
        if content["format"] > FORMAT:
            raise GdqnError(f"{path} was saved by a newer gdqn. Upgrade gdqn to read it.")
        return dict(content) | {"card": Card.model_validate_json(content["card"])}
    except GdqnError:
        raise
    except Exception:  # torch fails in many ways on a foreign file.
        raise _damaged(path) from None


def check_fits(path: Path, layout: Layout) -> None:
    check_same_layout(read_checkpoint(path)["card"].layout, layout, str(path))


def restore_checkpoint(path: Path, learner: Learner) -> dict[str, Any]:
    """Puts `learner` back as it was, and returns the run's history."""
    content = read_checkpoint(path)
    # torch writes checksums but does not check them, and would train on damaged numbers.
    with zipfile.ZipFile(path) as archive:
        if archive.testzip():
            raise _damaged(path)
    try:
        learner.restore(content["learner"])
        learner.replay.restore(_converted(content["replay"], torch.Tensor, torch.Tensor.numpy))
    except (RuntimeError, LookupError, ValueError):
        raise _misplaced(path) from None
    return dict(content["history"])


def load_latest(checkpoint: Path) -> Model:
    """The network in a run's checkpoint. The best model beside it gives the layers and gamma."""
    content = read_checkpoint(checkpoint)
    best = load_model(checkpoint.parent)
    q_net = copy.deepcopy(best.q_net)
    try:
        state = content["learner"]
        weights = {
            key.removeprefix("q_net."): tensor
            for key, tensor in state["policy"].items()
            if key.startswith("q_net.")
        }
        if any(key.endswith(".scale") for key in weights):
            Scaling(len(best.observation_names)).attach(q_net.features_extractor)
        q_net.load_state_dict(weights)
        # As in a saved model, the running average stands in for the last update's weights.
        vector_to_parameters(state["average"].clone(), q_net.parameters())
    except (RuntimeError, LookupError, TypeError, AttributeError):
        raise _misplaced(checkpoint) from None
    return replace(best, path=checkpoint, q_net=q_net, timesteps=state["timesteps"])


def _damaged(path: Path) -> GdqnError:
    return GdqnError(
        f"{path} is damaged, or is not a gdqn checkpoint. Restore it from a copy, or train again."
    )


def _misplaced(path: Path) -> GdqnError:
    return GdqnError(
        f"{path} is not from the same run as the files beside it. Keep a checkpoint in its "
        "run's folder."
    )


def _converted(value: Any, kind: type, convert: Any) -> Any:
    if isinstance(value, dict):
        return {key: _converted(item, kind, convert) for key, item in value.items()}
    return convert(value) if isinstance(value, kind) else value
