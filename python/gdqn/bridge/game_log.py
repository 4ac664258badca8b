"""What games print: kept for the run folder, with their errors picked out and shown at once."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

SHOWN_ERRORS = 5
# The lines below an error give its file and line, and follow within this time.
MAX_DETAILS, DETAILS_SECONDS = 8, 0.1
# The log keeps this many lines from the start, and as many from the end.
KEPT_LINES = 5_000
# Leaks that Godot reports "at exit" are no fault of play.
_ERROR = re.compile(r"(?:SCRIPT |USER |USER SCRIPT |SHADER )?ERROR: (?!.*\bat exit)")
_PLACE = re.compile(r"\s+(?:at: |\[\d+\] )(.*)")
# Godot reports a graphics or sound driver that it cannot start, and then uses another.
_IN_DRIVER = re.compile(r"\s+at: \w*init\w* \((?:\./)?drivers/(?:vulkan|d3d12|alsa|pulseaudio)/")
# A script, a scene or an asset that did not load. The game then runs on without it.
_NOT_LOADED = re.compile(r"Parse Error|Compile Error|Failed (?:to load script|loading scene)")
# Only a debug build has GDScript's run-time checks, and so their messages.
_ANY_BUILD, _DEBUG_BUILD = b"GDScriptFunction", b"Invalid operands '"


class GameLog:
    """One for all of a command's game processes, which add to it from their own threads."""

    def __init__(self, tell: Callable[[str], None] = lambda _message: None) -> None:
        self.error_count = 0
        self.has_failed_to_load = False
        self._tell = tell
        # The first errors that differ, each with the indented lines below it.
        self._errors: dict[str, list[str]] = {}
        self._timers: list[threading.Timer] = []
        self._head: list[str] = []
        self._tail: deque[str] = deque(maxlen=KEPT_LINES)
        self._line_count = 0
        self._lock = threading.Lock()

    def follow(self, lines: Iterable[str]) -> None:
        """Takes in one process's output, until it ends."""
        details: list[str] | None = None
        error = ""
        for line in lines:
            with self._lock:
                self._line_count += 1
                kept = self._head if len(self._head) < KEPT_LINES else self._tail
                kept.append(line)
                if not line[:1].isspace():
                    error = line if _ERROR.match(line) else ""
                    details = self._add_error(error) if error else None
                elif error and _IN_DRIVER.match(line):
                    self.error_count -= 1
                    self._errors.pop(error, None)
                    error, details = "", None
                elif details is not None and len(details) < MAX_DETAILS:
                    details.append(line)

    def errors(self) -> list[str]:
        return [self._placed(error) for error in list(self._errors)]

    def load_error(self) -> str:
        """The first error that kept something from loading. Those after it follow from it."""
        errors = self.errors()
        return next(filter(_NOT_LOADED.search, errors), errors[0])

    def text(self) -> str:
        with self._lock:
            dropped = self._line_count - len(self._head) - len(self._tail)
            gap = [f"[{dropped:,} lines left out]"] if dropped else []
            return "".join(f"{line}\n" for line in [*self._head, *gap, *self._tail])

    def flush(self) -> None:
        """Returns once every error so far has been told."""
        for timer in list(self._timers):
            timer.join()

    def _add_error(self, line: str) -> list[str] | None:
        self.error_count += 1
        if _NOT_LOADED.search(line):
            self.has_failed_to_load = True
        if line in self._errors or len(self._errors) == SHOWN_ERRORS:
            return None
        self._errors[line] = []
        timer = threading.Timer(DETAILS_SECONDS, self._show, [line])
        timer.start()
        self._timers.append(timer)
        return self._errors[line]

    def _show(self, error: str) -> None:
        if error in self._errors:
            self._tell(f"The game reports: {self._placed(error)}")

    def _placed(self, error: str) -> str:
        places = [place for line in self._errors.get(error, ()) for place in _PLACE.findall(line)]
        # For push_error, the first place is inside the engine, and a release build gives no other.
        own = [place for place in places if not place.startswith("push_error ")]
        own.sort(key=lambda place: "res://" not in place)
        return printable(f"{error}, at {own[0]}" if own else error)


def printable(text: str) -> str:
    """Without the control codes that a terminal would obey."""
    return "".join(mark if mark.isprintable() else "?" for mark in text)


def hides_script_errors(executable: Path) -> bool:
    """Whether it is a release build of Godot, which carries on past a script error in silence."""
    found = set()
    with executable.open("rb") as file:
        while piece := file.read(2**22):
            found |= {mark for mark in (_ANY_BUILD, _DEBUG_BUILD) if mark in piece}
    return found == {_ANY_BUILD}
