"""Checkpoints: one file with all that a run needs to carry on, read without unpickling."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gdqn import atomic
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import observation_space
from gdqn.dqn import migration
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.heads import Heads
from gdqn.dqn.metadata import Metadata, check_same_layout, misfit
from gdqn.dqn.model import Model
from gdqn.dqn.q_learner import QLearner
from gdqn.dqn.trainee import Trainee
from gdqn.errors import GdqnError

FORMAT = 2


def save_checkpoint(
    path: Path,
    trainees: Mapping[str, Trainee],
    metadata_by_name: Mapping[str, Metadata],
    history: dict[str, Any],
    league: dict[str, Any] | None = None,
) -> None:
    """`history` is plain data that the run wants back."""
    behaviors = {}
    for name, trainee in trainees.items():
        trainee.learner.check_finite()
        behaviors[name] = trainee.state() | {"card": metadata_by_name[name].model_dump_json()}
    content = {"format": FORMAT, "behaviors": behaviors, "history": history, "league": league}
    with atomic.replacing(path) as file:
        try:
            torch.save(_converted(content, np.ndarray, torch.from_numpy), file)
        except RuntimeError as error:  # torch reports a failed write in its own way.
            raise error.__context__ or OSError("the write failed") from None


class Checkpoint:
    """One that has been read, of any format."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise GdqnError(f"There is no checkpoint at {path}. Give a run's checkpoint.pt.")
        try:
            # torch writes checksums but does not check them, and would use damaged numbers.
            with zipfile.ZipFile(path) as archive:
                if archive.testzip():
                    raise ValueError
            # Windows cannot replace a file that is mapped, as a resumed run must.
            content = torch.load(path, "cpu", weights_only=True, mmap=os.name != "nt")
            if content["format"] > FORMAT:
                raise GdqnError(f"{path} was saved by a newer gdqn. Upgrade gdqn to read it.")
            if content["format"] == 1:
                content = migration.checkpoint_from_format_1(content, path)
            self.behaviors: dict[str, dict[str, Any]] = content["behaviors"]
            self.history: dict[str, Any] = content["history"]
            self.league: dict[str, Any] | None = content.get("league")
            self.metadata_by_name = {
                name: Metadata.model_validate_json(state["card"])
                for name, state in self.behaviors.items()
            }
        except GdqnError:
            raise
        except Exception:  # torch fails in many ways on a foreign file.
            raise GdqnError(
                f"{path} is damaged, or is not a gdqn checkpoint. Restore it from a copy, or train "
                "again."
            ) from None

    def check_fits(self, layouts: Mapping[str, Layout]) -> None:
        if len(self.metadata_by_name) > 1 and set(self.metadata_by_name) != set(layouts):
            raise misfit(str(self.path), ", ".join(self.metadata_by_name), ", ".join(layouts))
        for name, layout in layouts.items():
            check_same_layout(
                self.metadata_by_name[self.own_name(name)].layout, layout, str(self.path)
            )

    def own_name(self, name: str) -> str:
        """The one network of a run with one behaviour serves whichever the game has now."""
        return name if len(self.behaviors) > 1 else next(iter(self.behaviors))

    def restore(self, name: str, trainee: Trainee) -> None:
        state = self.behaviors[self.own_name(name)]
        steps = {key: state.get(key) for key in ("replay", "demos")}
        try:
            trainee.restore(state | _converted(steps, torch.Tensor, torch.Tensor.numpy))
        except RuntimeError, LookupError, ValueError:
            raise GdqnError(
                f"{self.path} is not from the same run as the files beside it. Keep a checkpoint "
                "in its run's folder."
            ) from None

    def models(self) -> dict[str, Model]:
        """The latest network of each behaviour."""
        return {
            name: self._model(state, self.metadata_by_name[name])
            for name, state in self.behaviors.items()
        }

    def _model(self, state: dict[str, Any], metadata: Metadata) -> Model:
        saved, layout = state["learner"], metadata.layout
        shape = {key: saved[key] for key in ("net_arch", "dueling")}
        config = LearnerConfig.model_validate(shape | {"device": "cpu"})
        heads = Heads(layout.branch_sizes, saved["joint_actions"])
        learner = QLearner(observation_space(layout), heads, config)
        learner.restore(saved)
        weights = learner.weights(layout.has_joint_outputs)
        return Model.of(self.path, weights, state["gamma"], state["timesteps"], metadata)


def _converted(value: Any, kind: type, convert: Any) -> Any:
    if isinstance(value, dict):
        return {key: _converted(item, kind, convert) for key, item in value.items()}
    return convert(value) if isinstance(value, kind) else value
