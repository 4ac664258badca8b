"""Stopping a command as Ctrl+C does, for a program that cannot send one, or that has died."""

import signal
import threading
import time
from pathlib import Path

import psutil

from gdqn.errors import GdqnError

POLL_SECONDS = 0.1


def stop_when_asked(stop_file: Path | None, parent_id: int | None) -> None:
    """Interrupts the main thread once `stop_file` exists or the process `parent_id` has ended."""
    try:
        parent = psutil.Process(parent_id) if parent_id else None
    except psutil.NoSuchProcess:
        raise GdqnError(f"There is no process {parent_id}. Give --parent a running one.") from None
    threading.Thread(target=_wait, args=(stop_file, parent), daemon=True).start()


def _wait(stop_file: Path | None, parent: psutil.Process | None) -> None:
    while not (stop_file and stop_file.exists()) and not (parent and _has_ended(parent)):
        time.sleep(POLL_SECONDS)
    main = threading.main_thread().ident
    if main and hasattr(signal, "pthread_kill"):
        signal.pthread_kill(main, signal.SIGINT)  # This also ends a wait in a system call.
    else:
        signal.raise_signal(signal.SIGINT)


def _has_ended(process: psutil.Process) -> bool:
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
