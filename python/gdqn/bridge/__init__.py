"""From a running Godot game to a Stable-Baselines3 VecEnv.

Only `vec_env` imports torch, so a command can start its games while torch loads.
"""
