"""Godot from Debian sid, unpacked into a folder: Debian's stable releases have only Godot 3.

apt runs with private sources, lists and state, needs no root, and checks every package against
Debian's keyring. The binaries need sid's glibc, so they are patched to load the folder's own.
"""

import os
import platform
import re
import shutil
import sysconfig
import tempfile
from pathlib import Path

from gdqn.engine.steps import Progress, run
from gdqn.errors import GdqnError

APT = Path("/etc/apt")
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
PROGRAMS = ("godot", "godot-template-release")  # Each is also the name of its package.

# The system's hooks and pins have no business with a private download.
_IGNORED_SETTINGS = (
    "APT::Update::Pre-Invoke",
    "APT::Update::Post-Invoke",
    "APT::Update::Post-Invoke-Success",
    "APT::Install",
    "APT::Default-Release",
    "AptCli::Hooks",
    "DPkg",
)


def is_this_system() -> bool:
    return KEYRING.is_file() and shutil.which("apt-get") is not None and mirror() is not None


def mirror() -> str | None:
    """The Debian archive among apt's sources. Read from the files, as apt may have no lists yet."""
    release = _codename()
    for file in [APT / "sources.list", *sorted(APT.glob("sources.list.d/*"))]:
        if file.suffix not in (".list", ".sources") or not os.access(file, os.R_OK):
            continue
        text = re.sub(r"(?m)^\s*#.*\n?", "", file.read_text("utf-8", "replace"))
        entries = re.findall(r"(?m)^\s*deb\s+(?:\[.*?\]\s*)?(\S+)\s+(\S+)\s+(.*)", text)
        for stanza in re.split(r"\n\s*\n", text):
            fields = {k.lower(): v for k, v in re.findall(r"(?m)^([\w-]+):\s*(.*\S)", stanza)}
            if "uris" in fields and fields.get("enabled") != "no":
                uri = fields["uris"].split()[0]
                entries.append((uri, fields.get("suites", ""), fields.get("components", "")))
        # Other vendors name their suites after Debian's too, but not their archives.
        for uri, suites, components in entries:
            names = {release, "oldstable", "stable", "testing", "unstable", "sid"}
            is_debian = re.search(r"/debian(\.list)?/?$", uri) and "main" in components.split()
            if release and is_debian and names & set(suites.split()):
                return uri
    return None


def _codename() -> str | None:
    try:
        system = platform.freedesktop_os_release()
    except OSError:
        return None
    return system.get("VERSION_CODENAME", "sid") if system["ID"] == "debian" else None


def install(folder: Path, progress: Progress) -> Path:
    """Fills the empty `folder` and returns the editor's binary."""
    if set(":$") & set(str(folder)):
        raise GdqnError(f"Libraries cannot load from {folder}: it has a ':' or '$' in its name.")
    with tempfile.TemporaryDirectory(dir=folder, prefix="apt-") as work:
        packages = _download(Path(work), progress)
        progress(f"  unpacking {len(packages)} packages")
        for package in packages:
            run(["dpkg-deb", "--extract", package, folder])
    _use_own_libraries(folder)
    return folder / "usr/bin/godot"


def _download(work: Path, progress: Progress) -> list[Path]:
    for name in ("lists/partial", "archives/partial", "none"):
        (work / name).mkdir(parents=True)
    (work / "status").touch()
    (work / "sid.list").write_text(f"deb [signed-by={KEYRING}] {mirror()} sid main\n")
    (work / "apt.conf").write_text("".join(f"#clear {key};\n" for key in _IGNORED_SETTINGS))
    options = {
        "Dir::Etc::SourceList": work / "sid.list",
        "Dir::Etc::SourceParts": work / "none",
        "Dir::Etc::Preferences": work / "status",
        "Dir::Etc::PreferencesParts": work / "none",
        "Dir::State": work,
        "Dir::State::Lists": work / "lists",
        "Dir::State::status": work / "status",
        "Dir::Cache": work,
        "Dir::Cache::Archives": work / "archives",
        "Dir::Log": work,
        "Acquire::Languages": "none",
        "Acquire::Retries": 3,
        "APT::Update::Error-Mode": "any",
    }
    apt = ["apt-get", "-qq", "-c", str(work / "apt.conf")]
    apt += [word for key, value in options.items() for word in ("-o", f"{key}={value}")]
    progress("  reading the package list of Debian sid")
    run([*apt, "update"])
    progress("  downloading Godot and its libraries (about 180 MB)")
    run([*apt, "install", "--download-only", "--no-install-recommends", *PROGRAMS])
    return sorted(work.glob("archives/*.deb"))


def _use_own_libraries(folder: Path) -> None:
    search = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    patchelf = shutil.which("patchelf", path=search)
    if not patchelf:
        raise GdqnError("patchelf is missing: run `pip install patchelf`.")
    loader = next(folder.glob("usr/lib/*/ld-linux*.so*"), None)
    if not loader:
        raise GdqnError("Debian sid's packages hold no loader where gdqn expects one.")
    libraries = loader.parent
    # An RPATH, unlike a RUNPATH, also serves the libraries that these libraries load.
    rpath = ["--force-rpath", "--set-rpath", f"{libraries}:{libraries}/pulseaudio"]
    for name in PROGRAMS:
        run([patchelf, "--set-interpreter", loader, *rpath, folder / "usr/bin" / name])
    for library in libraries.glob("libpulse*.so.0"):  # Their own RUNPATH points at the system.
        run([patchelf, *rpath, library.resolve()])
