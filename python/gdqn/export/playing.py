"""Letting the bundled game play by itself."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdqn import interrupts
from gdqn.bridge.executable import find_executable
from gdqn.bridge.messages import parse_json
from gdqn.bridge.process import GameProcess, Program
from gdqn.errors import GdqnError
from gdqn.export.play_request import Request

POLL_SECONDS = 0.02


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
