"""From a running Godot game to decisions, and to a Stable-Baselines3 VecEnv.

`fleet` and what it uses import no torch, so a command can start its games while torch loads.
"""
