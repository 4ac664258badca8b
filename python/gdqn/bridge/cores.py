"""Sharing the processor among the games and the trainer."""

import contextlib
import os

import psutil

# A game is costly if its first decisions take this much CPU time each.
TIMED_DECISIONS, COSTLY_SECONDS = 1_000, 200e-6


def usable_cores() -> int:
    physical = psutil.cpu_count(logical=False) or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else physical
    return min(physical, allowed)


def share_of(cores: list[int], index: int, count: int) -> list[int]:
    """Those of one of `count` processes. More than there are cores are split only evenly."""
    if count > len(cores) and count % len(cores):
        return cores
    return cores[index % len(cores) :: count]


def keep_to_share(pid: int, index: int, count: int) -> None:
    """Keeps every thread of one of `count` processes to its share of the cores, on Linux."""
    if hasattr(os, "sched_setaffinity"):
        cores = share_of(sorted(os.sched_getaffinity(pid)), index, count)
        for thread in psutil.Process(pid).threads():
            os.sched_setaffinity(thread.id, cores)


class CoreKeeper:
    """Keeps a costly game to its share of the cores.

    Godot hands pieces of each physics frame to its worker threads, and waits for them. Waking a
    thread on another core can cost more than the piece, and interrupts the game that runs there.
    A cheap game stays free, so that it can make way for the trainer, which then has more to do.
    """

    def __init__(self, pid: int, index: int, n_games: int) -> None:
        self._pid, self._index, self._n_games = pid, index, n_games
        self._decisions = 0
        self._first_cpu_seconds = 0.0

    def see(self, decisions: int) -> None:
        """Call it as each step is sent."""
        if self._decisions >= TIMED_DECISIONS:
            return
        with contextlib.suppress(OSError, psutil.Error):  # The game may have stopped.
            if not self._decisions:
                self._first_cpu_seconds = self._cpu_seconds()
            self._decisions += decisions
            if self._decisions < TIMED_DECISIONS:
                return
            spent = self._cpu_seconds() - self._first_cpu_seconds
            if spent >= COSTLY_SECONDS * self._decisions:
                keep_to_share(self._pid, self._index, self._n_games)

    def _cpu_seconds(self) -> float:
        times = psutil.Process(self._pid).cpu_times()
        return float(times.user + times.system)
