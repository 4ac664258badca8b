"""What a diagnosis found, and the words that all of them use."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdqn.inspector.episodes import Episode

MAX_NAMED = 4
# In fewer decisions, it is no surprise that something never happened.
FEWEST_DECISIONS = 500


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    sentence: str
    advice: str
    # The decision that shows it best.
    episode: Episode
    step: int


def locate(episodes: Sequence[Episode], row: int) -> tuple[Episode, int]:
    """The episode and step of a row among all their decisions."""
    for episode in episodes:
        if row < len(episode.q):
            return episode, row
        row -= len(episode.q)
    raise IndexError(row)


def listed(names: Sequence[str]) -> str:
    words = [f"“{name}”" for name in names[:MAX_NAMED]]
    if len(names) > MAX_NAMED:
        words.append(f"{len(names) - MAX_NAMED:,} more")
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"
