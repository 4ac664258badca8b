"""Which build of PyTorch this machine gets, and why some machines get none."""

import platform
import re
import shutil
import sys
import sysconfig

from gdqn_launcher.steps import Steps

# On Linux, pip's usual index has only the CUDA build.
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# As `pip config list` prints them. That list has the PIP_* variables too.
_OWN_INDEX = re.compile(
    r"^(global|install|:env:)\.(index-url|extra-index-url|find-links|no-index)='.+'", re.MULTILINE
)
_CUDA = "pip takes PyTorch's CUDA build, about 3 GB. docs/install.md tells how to avoid that."

OLDEST_MACOS = 14
OLDEST_GLIBC = (2, 28)
WINDOWS_PATH_LIMIT = 259
# The longest path in the Windows wheel of the PyTorch in requirements.txt.
LONGEST_PATH_IN_TORCH = 126


def prefer_cpu_build(steps: Steps, pip: list[str], pins: list[str]) -> None:
    """Installs it on Linux, unless there is a GPU or the user has told pip where to look."""
    if sys.platform != "linux":
        return
    steps.attempt([*pip, "config", "list"])
    if _OWN_INDEX.search(steps.last_output()):
        return
    if shutil.which("nvidia-smi"):
        steps.note(f"This machine has NVIDIA's driver, so {_CUDA}")
        return
    # Only torch comes from there: the index has old copies of other packages too.
    only_torch = ["--index-url", CPU_INDEX, "--no-deps", *pins, "torch"]
    if not steps.attempt([*pip, "install", "--retries", "1", "--timeout", "15", *only_torch]):
        steps.note(f"{CPU_INDEX} did not supply the CPU build, so {_CUDA}")


def why_no_build() -> str | None:
    """The cause and remedy, if the pinned packages have no builds for the running Python."""
    if sys.maxsize < 2**32:
        return "PyTorch has no build for a 32-bit Python. Install a 64-bit one."
    if sys.platform == "win32" and sysconfig.get_platform() == "win-arm64":
        return "pip has no PyTorch for an ARM64 Python on Windows. Install the x64 Python."
    if sys.platform == "darwin":
        return _why_no_mac_build()
    if sys.platform == "linux":
        library, version = platform.libc_ver()
        if library != "glibc" or _numbers(version) < OLDEST_GLIBC:
            return "PyTorch needs a Linux with glibc 2.28 or later, such as Ubuntu 20.04."
    return None


def _why_no_mac_build() -> str | None:
    if platform.machine() != "arm64":
        return (
            "This Python is built for Intel Macs. PyTorch for those ended at 2.2.2, which is too "
            "old. On Apple silicon, use an arm64 Python, outside Rosetta. On an Intel Mac, use "
            "Linux in a virtual machine."
        )
    version = platform.mac_ver()[0]
    if _numbers(version) < (OLDEST_MACOS,):
        return f"gdqn's packages need macOS {OLDEST_MACOS}, and this is {version}. Update macOS."
    return None


def why_too_deep(venv: str) -> str | None:
    """The cause and remedy, if Windows would refuse one of PyTorch's files in `venv`."""
    if sys.platform != "win32":
        return None
    longest = len(venv + "\\Lib\\site-packages\\") + LONGEST_PATH_IN_TORCH
    if longest <= WINDOWS_PATH_LIMIT or _has_long_paths():
        return None
    return (
        f"Windows limits a path to {WINDOWS_PATH_LIMIT} characters, and PyTorch needs {longest} in "
        f"{venv}. Move this folder to a shorter path, such as C:\\gdqn, or turn on long paths in "
        "Windows."
    )


def _has_long_paths() -> bool:
    if sys.platform != "win32":
        return True
    import winreg

    name = r"SYSTEM\CurrentControlSet\Control\FileSystem"
    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, name) as key:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    except OSError:
        return False


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version))
