"""Writing a command so that the user can paste it into this system's shell."""

import re
import shlex
import sys
from pathlib import Path

# cmd.exe and PowerShell both pass these characters on as they are.
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def command_line(*words: str | Path) -> str:
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """cmd.exe keeps single quotes, and `subprocess.list2cmdline` leaves & and ( unquoted."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # A backslash escapes a quote, so those before a quote or at the end are doubled.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
