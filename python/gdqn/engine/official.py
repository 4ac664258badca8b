"""Godot's official release, checked against its published SHA-512."""

import hashlib
import platform
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from gdqn.engine.steps import Progress
from gdqn.errors import GdqnError

RELEASE = "4.6.3-stable"
URL = f"https://github.com/godotengine/godot-builds/releases/download/{RELEASE}"

_BUILDS = {
    ("linux", "x86_64"): "linux.x86_64",
    ("linux", "aarch64"): "linux.arm64",
    ("darwin", "x86_64"): "macos.universal",
    ("darwin", "arm64"): "macos.universal",
    ("win32", "amd64"): "win64.exe",
    ("win32", "arm64"): "windows_arm64.exe",
}
_CHUNK = 1 << 20
_REPORT_EVERY = 10  # chunks


def install(folder: Path, progress: Progress, system: tuple[str, str] | None = None) -> Path:
    """Fills the empty `folder` and returns the editor's binary. `system` is (OS, processor)."""
    system = system or (sys.platform, platform.machine().lower())
    if system not in _BUILDS:
        raise GdqnError(f"Godot has no official build for {' on '.join(system)}.")
    stem = f"Godot_v{RELEASE}_{_BUILDS[system]}"
    archive = folder / f"{stem}.zip"
    published = _published_sum(archive.name)
    progress(f"  downloading {archive.name}")
    digest = hashlib.sha512()
    with archive.open("wb") as file:
        for count, chunk in enumerate(_fetch(archive.name), 1):
            file.write(chunk)
            digest.update(chunk)
            if count % _REPORT_EVERY == 0:
                progress(f"  {file.tell() / 1e6:.0f} MB")
    if digest.hexdigest() != published:
        raise GdqnError(f"The download of {archive.name} does not match its published SHA-512.")
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(folder)
    archive.unlink()
    editor = folder / ("Godot.app/Contents/MacOS/Godot" if system[0] == "darwin" else stem)
    editor.chmod(0o755)  # zipfile drops permissions.
    return editor


def _published_sum(name: str) -> str:
    for line in b"".join(_fetch("SHA512-SUMS.txt")).decode(errors="replace").splitlines():
        if line.split()[1:] == [name]:
            return line.split()[0]
    raise GdqnError(f"{URL} publishes no SHA-512 for {name}.")


def _fetch(name: str) -> Iterator[bytes]:
    import requests  # It brings certificates, which python.org's macOS installer leaves out.

    try:
        with requests.get(f"{URL}/{name}", stream=True, timeout=60) as response:
            response.raise_for_status()
            yield from response.iter_content(_CHUNK)
    except requests.RequestException as error:
        reason = error if isinstance(error, requests.HTTPError) else type(error).__name__
        raise GdqnError(f"Cannot download {URL}/{name} ({reason}).") from error
