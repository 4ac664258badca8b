"""The two ways to a game: gdqn's own link, and godot-rl."""

import contextlib
from collections.abc import Iterator

from gdqn.bridge.decisions import Games
from gdqn.bridge.fleet import Fleet


@contextlib.contextmanager
def bridged(fleet: Fleet, bridge: str) -> Iterator[Games]:
    """The games to play, given a connected fleet and the config key `bridge`."""
    if bridge == "gdqn":
        yield fleet
        return
    from gdqn.bridge.stock_bridge import StockBridge

    with contextlib.closing(StockBridge(fleet)) as games:
        yield games
