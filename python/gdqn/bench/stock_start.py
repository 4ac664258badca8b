"""Starting a game as a peer does: godot-rl's own wrapper launches it."""

from typing import Any

from gdqn.bridge.stock import free_ports, stock_class


def start_stock(env_path: str, n_parallel: int, seed: int, **launch: Any) -> Any:
    """Returns a `StableBaselinesGodotEnv`, which gets `launch` as it is."""
    port = free_ports(n_parallel)
    # Each process adds its number to the seed, so runs are spaced apart.
    return stock_class()(env_path, n_parallel, seed * 64, port=port, **launch)
