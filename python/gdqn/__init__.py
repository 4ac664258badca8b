"""Q-learning for Godot, from tables to deep networks. docs/library.md describes these names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gdqn.bridge.dqn_wrapper import DQNWrapper
    from gdqn.bridge.vec_env import GodotVecEnv
    from gdqn.dqn.evaluation import evaluate
    from gdqn.dqn.learner import Learner
    from gdqn.dqn.loading import load_model
    from gdqn.errors import GdqnError

__all__ = ["DQNWrapper", "GdqnError", "GodotVecEnv", "Learner", "evaluate", "load_model"]

_HOMES = {
    "DQNWrapper": "bridge.dqn_wrapper",
    "GdqnError": "errors",
    "GodotVecEnv": "bridge.vec_env",
    "Learner": "dqn.learner",
    "evaluate": "dqn.evaluation",
    "load_model": "dqn.loading",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, which keeps torch out of `--help` and the tabular reference."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gdqn' has no attribute '{name}'")
    return getattr(importlib.import_module(f"gdqn.{_HOMES[name]}"), name)
