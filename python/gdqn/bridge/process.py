"""A game's process: started, listened to, and never left behind."""

import contextlib
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from gdqn.bridge.game_log import GameLog, printable
from gdqn.errors import GdqnError

KEPT_LINES = 12
# Keeps the terminal's Ctrl+C from a process, so that the trainer can save first. Each system
# ignores the other's key.
DETACHED: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
# A stock game that has not connected yet plays on for ever if its trainer is killed. This
# watchdog reads the game's id, and kills it once the trainer's end of the pipe has closed.
_WATCHDOG = """
import os, sys
game = sys.stdin.read()
if game: os.killpg(int(game), 9) if hasattr(os, "killpg") else os.kill(int(game), 9)
"""


@dataclass(frozen=True)
class Program:
    """How a game is started."""

    executable: Path
    arguments: Sequence[str] = ()
    folder: Path | None = None
    # Godot's options for the clock and the window, in place of those of training.
    screen: Sequence[str] | None = None


class GameProcess:
    def __init__(self, program: Program, arguments: list[str], log: GameLog | None = None) -> None:
        self._log = log or GameLog()
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self._watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **DETACHED,
        )
        try:
            self._game = subprocess.Popen(
                [program.executable, *program.arguments, *arguments],
                cwd=program.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                **DETACHED,
            )
        except OSError as error:
            self._watchdog.communicate()
            raise GdqnError(
                f"Cannot start {program.executable}: {error.strerror}. "
                "Export the game for this system."
            ) from None
        assert self._watchdog.stdin
        self._watchdog.stdin.write(str(self._game.pid).encode())
        self.pid = self._game.pid
        if hasattr(os, "SCHED_BATCH"):
            # Otherwise a game that is sent its actions pushes the trainer off its core, and the
            # other games wait for theirs.
            with contextlib.suppress(OSError):
                os.sched_setscheduler(self.pid, os.SCHED_BATCH, os.sched_param(0))
        self._reader = threading.Thread(target=self._log.follow, args=[self._output()], daemon=True)
        self._reader.start()

    @property
    def exit_code(self) -> int | None:
        return self._game.poll()

    def has_failed(self) -> bool:
        # Without its .pck, Godot may sit behind an alert box instead of exiting.
        no_pack = any("Couldn't load project data" in line for line in self._lines.copy())
        return no_pack or self._game.poll() is not None

    def last_words(self, patience: float = 0.3) -> str:
        """The exit code, the first errors and the end of the output, to follow a message."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._game.wait(patience)
            self._reader.join(0.3)
        code = self._game.returncode
        words = "" if code is None else f" Its exit code was {code}."
        errors, lines = self._log.errors(), list(map(printable, self._lines.copy()))
        if errors:
            words += "\nFix the errors that it reported first:" + _indented(errors)
        if lines:
            words += "\nIts last output:" + _indented(lines)
        return words

    def stop(self, patience: float) -> None:
        """Gives the game `patience` seconds to exit, then kills it and whatever it started."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._game.wait(patience)
        if self._game.returncode is None:
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(self.pid).children(recursive=True):
                    child.kill()
            self._game.kill()
        self._watchdog.kill()
        self._watchdog.communicate()
        self._game.wait()
        self._reader.join(0.3)

    def _output(self) -> Iterator[str]:
        assert self._game.stdout
        with self._game.stdout as output:
            while line := output.readline(1000):
                if text := line.decode(errors="replace").rstrip():
                    self._lines.append(text)
                    yield text


def _indented(lines: list[str]) -> str:
    return "".join(f"\n  {line:.400}" for line in lines)
