"""The one reader of demonstration files. Nothing in one can run code."""

from pathlib import Path

from gdqn import paths
from gdqn.demos.recorded import RecordedDemos
from gdqn.demos.records import is_demo_file
from gdqn.demos.stock import StockDemos
from gdqn.errors import GdqnError

Demos = RecordedDemos | StockDemos


def read_demos(source: str | Path) -> Demos:
    """A file from `gdqn record`, or Godot RL Agents' expert demos."""
    path = paths.typed(source)
    if not path.is_file():
        raise GdqnError(f"There is no demonstration file at {source}. `gdqn record` makes one.")
    return RecordedDemos(path) if is_demo_file(path) else StockDemos(path)
