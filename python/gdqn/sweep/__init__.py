"""Hyperparameter searches and repeated seeds with Optuna. See docs/sweeps.md."""
