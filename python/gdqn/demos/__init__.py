"""Demonstrations: recorded play, and its files. docs/formats.md gives their bytes."""

from gdqn.demos.episode import Episode
from gdqn.demos.reader import Demos, read_demos

__all__ = ["Demos", "Episode", "read_demos"]
