"""Letting the bundled game play by itself. game/play/play_request.gd reads what is asked."""

import hashlib
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import orjson

from gdqn import atomic, interrupts, paths
from gdqn.bridge.messages import parse_json
from gdqn.bridge.process import DETACHED, GameProcess, Program, find_executable
from gdqn.errors import GdqnError

POLL_SECONDS = 0.02
# An editor that cannot open a window gives up within this time.
EDITOR_START_SECONDS = 1.5


@dataclass(frozen=True)
class Request:
    level: str
    # A policy file's content. None plays each level's shipped policy.
    policy: bytes | None
    rewards: dict[str, float] = field(default_factory=dict)
    # None gives new boards on every run.
    seed: int | None = None
    # Episodes per arena. A window has one arena, and with no quota plays until it is closed.
    quotas: Sequence[int] = ()
    overlay: bool = True

    def write(self, folder: Path, **more: Any) -> Path:
        fields = asdict(self) | more | {"policy": ""}
        if self.policy:
            atomic.write_bytes(folder / "policy.json", self.policy)
            fields["policy"] = (folder / "policy.json").as_posix()
        given = {key: value for key, value in fields.items() if value is not None}
        atomic.write_bytes(folder / "request.json", orjson.dumps(given))
        return folder / "request.json"


def play(
    game: Path, request: Request, engine_arguments: Sequence[str] = (), **more: Any
) -> list[dict[str, Any]]:
    """Runs the exported `game` until it ends, and returns the last info of each episode."""
    with tempfile.TemporaryDirectory(prefix="gdqn-play-") as work:
        result = Path(work, "result.json")
        asked = request.write(Path(work), result=result.as_posix(), **more)
        process = None
        try:
            with interrupts.held():
                arguments = [*engine_arguments, "--", f"--play={asked.as_posix()}"]
                process = GameProcess(Program(find_executable(game)), arguments)
            while not process.has_failed():
                time.sleep(POLL_SECONDS)
            if not result.is_file():
                raise GdqnError(
                    f"The game stopped unexpectedly. Run `gdqn doctor`.{process.last_words()}"
                )
        finally:
            if process:
                process.stop(0)
        outcome = parse_json(result.read_bytes())
    if outcome["problem"]:
        raise GdqnError(outcome["problem"].replace(f" '{Path(work).as_posix()}/policy.json'", ""))
    return list(outcome["endings"])


def open_editor(godot: Path, project: Path, request: Request) -> int:
    """Returns the id of an editor that outlives this process, so that no edit is lost with it.

    The game inherits the request through the editor's environment: the project is not written to.
    """
    folder = paths.cache_dir() / "play" / hashlib.sha256(repr(request).encode()).hexdigest()[:16]
    environment = {**os.environ, "GDQN_PLAY": request.write(folder).as_posix()}
    log = folder / "editor.log"
    with log.open("wb") as output:
        editor = subprocess.Popen(
            [godot, "--editor", "--path", "."],
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            **DETACHED,
        )
    with suppress(subprocess.TimeoutExpired):
        if code := editor.wait(EDITOR_START_SECONDS):
            raise GdqnError(f"The Godot editor ended with code {code}. Its output is in {log}.")
    return editor.pid
