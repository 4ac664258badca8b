"""One set-up at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gdqn_launcher.steps import say


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Yields the lock's descriptor. The system frees the lock when its holders have died."""
    with path.open("a") as file:
        if not _take(file.fileno(), wait=False):
            say(f"Waiting for another run.py that is setting up {path.stem}...")
            while not _take(file.fileno(), wait=True):
                pass  # Windows gives up after ten seconds.
        yield file.fileno()


def _take(descriptor: int, wait: bool) -> bool:
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        except OSError:
            return False
    else:
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            return False
    return True
