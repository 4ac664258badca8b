"""What stands in for Godot's binary. An export is a copy of the binary, and needs the real one."""

import re
from pathlib import Path

# Godot's console wrapper starts the file whose name lacks this ending.
_CONSOLE = re.compile(r"[._ ]?console\.exe$", re.IGNORECASE)
# Scoop's shim reads its target from a .shim file beside it.
_SHIM_TARGET = re.compile(r'^path *= *"?(.+?)"?\s*$', re.MULTILINE)
# Shims and wrappers are far below this, and the editor is far above it.
_SMALLEST_ENGINE_BYTES = 10_000_000


def engine_behind(path: Path) -> Path:
    """The binary that a macOS app, a Scoop shim or a console wrapper starts; else `path`."""
    if path.suffix == ".app":
        return path / "Contents/MacOS/Godot"
    if path.suffix.lower() != ".exe":
        return path
    shim = path.with_suffix(".shim")
    if shim.is_file() and (target := _SHIM_TARGET.search(shim.read_text("utf-8-sig", "replace"))):
        path = Path(target[1]).resolve()
    wrapped = path.parent / _CONSOLE.sub(".exe", path.name)
    return wrapped if wrapped.is_file() else path


def is_windows_launcher(path: Path) -> bool:
    """True for a script or a small program whose target gdqn cannot tell, as Chocolatey's shim."""
    if path.suffix.lower() in (".cmd", ".bat", ".ps1"):
        return True
    is_small = path.suffix.lower() == ".exe" and path.stat().st_size < _SMALLEST_ENGINE_BYTES
    return is_small and path.read_bytes().startswith(b"MZ")
