"""Ctrl+C and the other signals to stop raise KeyboardInterrupt, but never in a `held` block."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_depth = 0
_pending = False


def install() -> None:
    """For the main thread of a program. A library user keeps their own handlers."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        # Under nohup, the user has asked for SIGHUP to be ignored.
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, _interrupt)


@contextmanager
def held() -> Iterator[None]:
    """Puts off an interrupt until the block has left its data whole."""
    global _depth, _pending
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1
    if _pending and not _depth:
        _pending = False
        raise KeyboardInterrupt


def _interrupt(_number: int, _frame: object) -> None:
    global _pending
    if not _depth:
        raise KeyboardInterrupt
    _pending = True
