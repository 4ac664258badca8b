"""Which file `--env-path` means on this system."""

import os
import platform
import sys
from pathlib import Path

from gdqn.errors import GdqnError

_SUFFIXES = (".x86_64", ".arm64", ".exe", ".app")


def find_executable(env_path: Path) -> Path:
    """The file to run. As with godot-rl, the suffix may be left out, or be another system's."""
    for candidate in _candidates(env_path.absolute()):
        for file in [candidate, *sorted((candidate / "Contents" / "MacOS").glob("*"))]:
            if not file.is_file():
                continue
            if not os.access(file, os.X_OK):
                raise GdqnError(
                    f"{file} is not executable. Give the exported game's binary, and "
                    "make it executable with `chmod +x`."
                )
            return file
    raise GdqnError(
        f"There is no exported game at {env_path} for this system. Give the binary made by "
        "Project > Export in Godot, or by `gdqn export-game --out PATH`."
    )


def _candidates(path: Path) -> list[Path]:
    """One folder often holds a game's exports for every system. This system's comes first."""
    own = _own_suffixes()
    suffix = path.suffix.lower()
    completed = [Path(f"{path}{other}") for other in own]
    if suffix in _SUFFIXES and suffix not in own:
        swapped = [path.with_suffix(other) for other in own]
        return [*swapped, path, *completed]
    # On Windows, a file with no suffix is some other system's binary.
    return [*completed, path] if sys.platform == "win32" else [path, *completed]


def _own_suffixes() -> tuple[str, ...]:
    if sys.platform == "win32":
        return (".exe",)
    if sys.platform == "darwin":
        return (".app",)
    # `export-game` names its binary .x86_64 on ARM too, since godot-rl insists on that.
    return (".arm64", ".x86_64") if platform.machine() == "aarch64" else (".x86_64",)
