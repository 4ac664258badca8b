"""What several test files need, beside fixtures."""

import dataclasses
import json
import re
from pathlib import Path

from gdqn.bridge.declaration import read_layout
from gdqn.dqn.checkpoint import Checkpoint
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.model_zip import zipped
from gdqn.engine.steps import run


def layout_of(actions, observations=None, bins=3, **changes):
    observations = observations or {"obs": {"size": [2], "space": "box"}}
    declared = {"observation_space": observations, "action_space": actions}
    return dataclasses.replace(read_layout(declared, bins), **changes)


def save_model(path, model, **metadata_changes):
    metadata = model.metadata and model.metadata.model_copy(update=metadata_changes)
    Path(path).write_bytes(zipped(dataclasses.replace(model, metadata=metadata), LearnerConfig()))
    return path


def saved_state(path):
    """The one behaviour of a checkpoint."""
    (state,) = Checkpoint(Path(path)).behaviors.values()
    return state


def play_alone(binary, frames, *arguments):
    """Runs a playground game with no trainer, and returns what it printed after each @@word."""
    command = [binary, "--headless", "--fixed-fps", "60", "--quit-after", str(frames), "--"]
    log = run([*command, *(f"--{argument}" for argument in arguments)], 60)
    assert "ERROR" not in log, log
    printed = {"ending": [], "decision": []}
    for word, text in re.findall(r"^@@(ending|decision) (.*)", log, re.MULTILINE):
        printed[word].append(json.loads(text))
    return printed
