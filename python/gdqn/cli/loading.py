"""Importing torch quickly, while the games start, and giving it the right number of threads."""

import gc
from typing import TYPE_CHECKING

from gdqn import interrupts

if TYPE_CHECKING:
    from gdqn.dqn.training import Run


def load_torch() -> None:
    """Small networks run fastest on one thread, and the games need the other cores."""
    # The import makes a million objects and no garbage: collecting during it, and tracing them
    # ever after, costs half a second.
    gc.disable()
    try:
        with interrupts.held():  # An interrupt while a compiled module loads can crash Python.
            import numpy as np
            import stable_baselines3  # noqa: F401
            import torch
    finally:
        gc.freeze()
        gc.enable()
    torch.set_num_threads(1)
    # Adam's running means of dead units decay into denormals, which are many times slower.
    # NumPy 1 warns if it first looks up its float limits with them turned off.
    np.finfo(np.float32), np.finfo(np.float64)
    torch.set_flush_denormal(True)


def fit_threads(run: Run) -> None:
    """Gives every core to a CNN or a large network."""
    import torch

    from gdqn.bridge.cores import usable_cores

    if any(trainee.learner.is_heavy for trainee in run.practice.trainees.values()):
        torch.set_num_threads(usable_cores())
