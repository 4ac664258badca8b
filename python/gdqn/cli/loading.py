"""Importing torch quickly, while the games start."""

import gc


def load_torch(threads: int = 1) -> None:
    """Small networks run fastest on one thread, and the games need the other cores."""
    # The import makes a million objects and no garbage: collecting during it, and tracing them
    # ever after, costs half a second.
    gc.disable()
    try:
        import numpy as np
        import stable_baselines3  # noqa: F401
        import torch
    finally:
        gc.freeze()
        gc.enable()
    torch.set_num_threads(threads)
    # Adam's running means of dead units decay into denormals, which are many times slower.
    # NumPy 1 warns if it first looks up its float limits with them turned off.
    np.finfo(np.float32), np.finfo(np.float64)
    torch.set_flush_denormal(True)
