"""Slow steps: telling the user, waiting for another process, and running a program."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from gdqn.errors import GdqnError

Progress = Callable[[str], None]

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def exclusively(lock_file: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """One process at a time. The system frees the lock when its holder dies."""
    import filelock  # 50 ms, which `gdqn --help` need not pay

    lock = filelock.FileLock(lock_file)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            on_wait()
            lock.acquire()
    except OSError as error:
        raise GdqnError(
            f"Cannot write to {lock_file.parent}: {error.strerror}. "
            "Set GDQN_CACHE to a folder that you can write to."
        ) from error
    try:
        yield
    finally:
        lock.release()


def own_home(home: Path) -> dict[str, str]:
    """An environment in which Godot neither reads nor changes the user's settings and saves."""
    home.mkdir(exist_ok=True)
    names = ("HOME", "APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
    return {**os.environ, **dict.fromkeys(names, str(home))}


def run(
    command: Sequence[str | Path],
    timeout: float | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> str:
    """What a program prints on both streams. Its failure is a GdqnError with its last lines."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            env=env,
            cwd=cwd,
        )
    except subprocess.TimeoutExpired as error:
        raise GdqnError(f"{name} did not end within {timeout:.0f} s.") from error
    except OSError as error:
        raise GdqnError(f"Cannot run {command[0]}: {error.strerror}.") from error
    output = _COLOUR.sub("", done.stdout)
    if done.returncode:
        last_lines = "".join(f"\n  {line}" for line in output.strip().splitlines()[-10:])
        raise GdqnError(f"{name} ended with code {done.returncode}.{last_lines}")
    return output
