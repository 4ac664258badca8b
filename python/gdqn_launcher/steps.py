"""Running the set-up's commands behind one line of progress, with their output in a log."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

SHOWN_LINES = 12
REDRAW_SECONDS = 0.5
_PIP_ACTIVITY = re.compile(r"^Collecting ([\w.-]+)|^Installing collected", re.MULTILINE)
# The first that matches gives the remedy. Without a network, pip also finds no matching build.
_REMEDIES = {
    "No space left|Errno 28|WinError 112": "The disk is full. Free some space, then run again.",
    "ensurepip": "On Debian and Ubuntu, run `sudo apt install python3-venv`, then run again.",
    "Long Path|WinError 206": "A path is too long for Windows. Move this folder to a shorter one.",
    "Retrying|ConnectionError|timed out|SSLError": "Check the network, then run again.",
    "No matching distribution|ResolutionImpossible": (
        "pip found no build of a package for this system and Python, or your index lacks it. "
        "docs/install.md lists the systems that have builds."
    ),
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Steps:
    """A context for commands. A terminal sees the line change; a file gets it once."""

    def __init__(self, title: str, log: Path, folder: Path, lock_descriptor: int) -> None:
        self._title = title
        self._log = log
        self._folder = folder
        # A pip that outlives a killed run.py inherits the lock, and keeps the next one out.
        self._inherited = () if sys.platform == "win32" else (lock_descriptor,)
        self._started = time.monotonic()
        self._last_step_at = 0

    def __enter__(self) -> Steps:
        self._log.write_bytes(b"")
        if not sys.stderr.isatty():
            say(self._title)
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def note(self, message: str) -> None:
        self._draw("")
        say(message)

    def run(self, command: list[str]) -> None:
        """Ends the program if the command fails."""
        if self.attempt(command):
            return
        output = self.last_output()
        last_lines = "".join(f"  {line:.300}\n" for line in output.splitlines()[-SHOWN_LINES:])
        remedies = [remedy for sign, remedy in _REMEDIES.items() if re.search(sign, output)]
        remedy = remedies[0] if remedies else "Mend that, then run again."
        sys.exit(f"error: the set-up failed:\n{last_lines}{remedy}\nThe whole log is {self._log}")

    def attempt(self, command: list[str]) -> bool:
        with self._log.open("ab") as log:
            self._last_step_at = log.tell()
            process = subprocess.Popen(
                command,
                cwd=self._folder,
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                stdout=log,
                stderr=log,
                pass_fds=self._inherited,
            )
        try:
            return self._wait(process) == 0
        finally:
            process.kill()
            process.wait()

    def last_output(self) -> str:
        return self._log.read_bytes()[self._last_step_at :].decode(errors="replace")

    def _wait(self, process: subprocess.Popen[bytes]) -> int:
        while True:
            seconds = time.monotonic() - self._started
            self._draw(f"{self._title} {seconds:.0f} s{self._activity()}")
            try:
                return process.wait(REDRAW_SECONDS)
            except subprocess.TimeoutExpired:
                continue

    def _activity(self) -> str:
        packages = _PIP_ACTIVITY.findall(self.last_output())
        if not packages:
            return ""
        return f", fetching {packages[-1]}" if packages[-1] else ", unpacking"

    def _draw(self, line: str) -> None:
        """Without escape codes, which cmd.exe prints as they are."""
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]:{width}}\r", end="", file=sys.stderr, flush=True)
