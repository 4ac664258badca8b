"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class GdqnError(Exception):
    """A fault that the user can mend. The message names the cause and the remedy."""


def file_trouble(error: OSError) -> str:
    """The cause and remedy of a failure to read or write."""
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "Part of that path is a file, where a folder is needed. Choose another path."
    return f"{error.strerror or error}. Check the path, its permissions and the free disk space."


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not among `choices`: the nearest one, else all of them."""
    names = list(choices)
    nearest = get_close_matches(word, names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
