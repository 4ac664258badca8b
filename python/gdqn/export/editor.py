"""Opening the bundled game in the Godot editor, with an agent ready under Play."""

import hashlib
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from gdqn import paths
from gdqn.bridge.process import DETACHED
from gdqn.errors import GdqnError
from gdqn.export.play_request import Request

# An editor that cannot open a window gives up within this time.
EDITOR_START_SECONDS = 1.5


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
