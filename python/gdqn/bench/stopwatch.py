"""The wall time, CPU time and peak memory of a command and all that it starts."""

import contextlib
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from gdqn.errors import GdqnError

SAMPLE_SECONDS = 0.2
KEPT_LINES = 8


@dataclass(frozen=True)
class Timing:
    # time.time() at the launch, to place what the command logs.
    launched: float
    seconds: float
    cpu_seconds: float
    # The largest sum of the processes' resident memory.
    peak_mb: float
    capped: bool
    output: str

    def figures(self) -> dict[str, float]:
        return {"seconds": self.seconds, "cpu_seconds": self.cpu_seconds, "peak_mb": self.peak_mb}


class _Tree:
    def __init__(self, pid: int) -> None:
        self.root = psutil.Process(pid)
        self.cpu_seconds: dict[psutil.Process, float] = {}
        self.peak_bytes = 0

    def sample(self) -> None:
        resident = 0
        with contextlib.suppress(psutil.Error):
            for process in [self.root, *self.root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    self.cpu_seconds[process] = sum(process.cpu_times()[:2])
                    resident += process.memory_info().rss
        self.peak_bytes = max(self.peak_bytes, resident)

    def kill(self) -> None:
        """Games have sessions of their own, so they would outlive their trainer."""
        self.sample()
        for process in self.cpu_seconds:
            with contextlib.suppress(psutil.Error):
                process.kill()


def time_command(
    name: str,
    command: Sequence[str | Path],
    cwd: Path,
    cap: float,
    env: Mapping[str, str] = {},
    until: Callable[[], bool] = lambda: False,
) -> Timing:
    """Kills the command after `cap` seconds, or once `until` holds. One that fails is an error."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        launched, started = time.time(), time.monotonic()
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=errors,
        )
        tree = _Tree(process.pid)
        # A wait with a time-out polls, and would round the time up.
        waiter = threading.Thread(target=process.wait)
        waiter.start()
        try:
            while waiter.is_alive() and (elapsed := time.monotonic() - started) < cap:
                tree.sample()
                if until():
                    break
                waiter.join(min(SAMPLE_SECONDS, elapsed / 10 + 0.005))
            seconds, capped = time.monotonic() - started, waiter.is_alive()
        finally:
            tree.kill()
            waiter.join()
        if process.returncode and not capped:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").splitlines()[-KEPT_LINES:]
            said = "".join(f"\n  {line}" for line in lines)
            raise GdqnError(f"{name} failed with exit code {process.returncode}:{said}")
        out.seek(0)
        output = out.read().decode(errors="replace")
    cpu_seconds = sum(tree.cpu_seconds.values())
    return Timing(launched, seconds, cpu_seconds, tree.peak_bytes / 1e6, capped, output)
