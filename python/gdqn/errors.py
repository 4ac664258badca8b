"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class GdqnError(Exception):
    """A fault that the user can mend. The message names the cause and the remedy."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not among `choices`: the nearest one, else all of them."""
    names = list(choices)
    nearest = get_close_matches(word, names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
