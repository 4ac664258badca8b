"""Q-learning for Godot, from tables to deep networks."""
