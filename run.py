#!/usr/bin/env python3
"""Runs gdqn from this checkout, setting up .venv first if need be.

    python run.py train            any gdqn command; see `python run.py --help`
    python run.py test [ARGS]      the tests; ARGS go to pytest
    python run.py lint             the format, type and import checks

Only the standard library is used, and only syntax that Python 2.7 can read: any `python` gets far
enough to find a supported one or to say what to install. Hence the type comments.
"""

import glob
import hashlib
import os
import shutil
import signal
import subprocess
import sys

SUPPORTED = ("3.11", "3.12")  # godot-rl's limits hold NumPy at 1.26, which ends with 3.12.
WINDOWS = os.name == "nt"
ROOT = os.path.dirname(os.path.realpath(__file__))
VENV = os.path.join(ROOT, ".venv")
SCRIPTS = os.path.join(VENV, "Scripts" if WINDOWS else "bin")
PYTHON = os.path.join(SCRIPTS, "python.exe" if WINDOWS else "python")
# Empty while set-up is under way, and then the hash of what was installed.
STAMP = os.path.join(VENV, "gdqn-stamp")

CHECKS = (
    "ruff check",
    "ruff format --check",
    "gdlint godot_project tests",
    "gdformat --check godot_project tests",
    "mypy",
    "lint-imports",
)

NO_PYTHON = """error: gdqn needs Python {wanted}, and this is Python {found}.
Install Python 3.12 from https://www.python.org/downloads/ or with `uv python install 3.12`,
then run the same command again."""
CUDA = """On Linux, pip takes PyTorch's CUDA build, about 3 GB; gdqn needs only the CPU build.
To get that instead, press Ctrl+C and see "A smaller PyTorch on Linux" in docs/install.md."""


def say(message):
    # type: (str) -> None
    sys.stderr.write(message + "\n")
    sys.stderr.flush()


def ask(command):
    # type: (list[str]) -> str
    """What a command prints; nothing if it is missing or fails."""
    try:
        with open(os.devnull, "w") as nowhere:
            return subprocess.check_output(command, stderr=nowhere, universal_newlines=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def is_supported(python):
    # type: (list[str]) -> bool
    return ask(python + ["-c", "import sys; print('%d.%d' % sys.version_info[:2])"]) in SUPPORTED


def candidate_pythons():
    # type: () -> list[list[str]]
    pythons = [[PYTHON]] + [["python" + version] for version in SUPPORTED]
    pythons += [["py", "-" + version] for version in SUPPORTED] + [["python3"], ["python"]]
    from_uv = (ask(["uv", "python", "find", version]) for version in SUPPORTED)
    return pythons + [[path] for path in from_uv if path]


def become(command):
    # type: (list[str]) -> None
    """Hands this process over, so that signals and the exit code are the command's own."""
    if not WINDOWS:
        os.execvp(command[0], command)
    # Windows has no exec, but its Ctrl+C reaches the whole console: wait while gdqn saves.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def wanted_stamp():
    # type: () -> str
    digest = hashlib.sha256(os.fsencode(ROOT))  # A checkout that has moved is installed again.
    for name in ("requirements.txt", "pyproject.toml"):
        with open(os.path.join(ROOT, name), "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()


def is_ready():
    # type: () -> bool
    if not (os.path.exists(STAMP) and os.path.exists(PYTHON)):
        return False
    with open(STAMP) as file:
        return file.read() == wanted_stamp()


def write_stamp(text):
    # type: (str) -> None
    os.makedirs(VENV, exist_ok=True)
    with open(STAMP, "w") as file:
        file.write(text)


def lock(descriptor):
    # type: (int) -> None
    """Waits for any other set-up. The system frees the lock when its holder dies."""
    for attempt in range(sys.maxsize):
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_LOCK if attempt else msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if attempt else fcntl.LOCK_NB))
            return
        except OSError:
            if not attempt:
                say("Waiting for another run.py that is setting up .venv...")
            elif not WINDOWS:  # Windows gives up after ten seconds, so there we ask again.
                raise


def in_site_packages(pattern):
    # type: (str) -> list[str]
    folder = "Lib/site-packages" if WINDOWS else "lib/python*/site-packages"
    return glob.glob(os.path.join(glob.escape(VENV), folder, pattern))


def forget_half_installed_packages():
    # type: () -> None
    """pip would take them for installed. It writes INSTALLER once all other files are there."""
    for record in in_site_packages("*.dist-info"):
        if not os.path.exists(os.path.join(record, "INSTALLER")):
            shutil.rmtree(record)
    for old_version in in_site_packages("~*"):
        shutil.rmtree(old_version, ignore_errors=True)


def set_up(lock_descriptor):
    # type: (int) -> None
    def step(command, remedy):
        # type: (list[str], str) -> None
        # A pip that outlives a killed run.py inherits the lock, and keeps the next one out.
        keep = () if WINDOWS else (lock_descriptor,)
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr, pass_fds=keep):
            sys.exit("error: the set-up failed, as shown above. " + remedy)

    usable = is_supported([PYTHON])
    if not usable and os.path.isdir(VENV) and os.listdir(VENV) and not os.path.exists(STAMP):
        sys.exit(
            "error: {} was not made by run.py and holds no Python {}. "
            "Rename or delete it, then run again.".format(VENV, " or ".join(SUPPORTED))
        )
    say("Setting up {} (a few minutes the first time)".format(VENV))
    write_stamp("")
    if not usable:
        for name in set(os.listdir(VENV)) - {os.path.basename(STAMP)}:
            shutil.rmtree(os.path.join(VENV, name), ignore_errors=True)
    forget_half_installed_packages()
    if not in_site_packages("pip-*.dist-info"):
        make = [PYTHON, "-m", "ensurepip"] if usable else [sys.executable, "-m", "venv", VENV]
        step(make, "On Debian and Ubuntu, run `sudo apt install python3-venv` and try again.")
    chosen_torch = in_site_packages("torch-*.dist-info") or os.environ.get("PIP_EXTRA_INDEX_URL")
    if sys.platform == "linux" and not chosen_torch:
        say(CUDA)
    install = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    again = "Check the network and the free disk space, then run the same command again."
    step(install + ["--requirement", "requirements.txt"], again)
    step(install + ["--quiet", "--no-deps", "--editable", "."], again)
    write_stamp(wanted_stamp())


def lint():
    # type: () -> int
    failed = []
    for check in CHECKS:
        say("== " + check)
        words = check.split()
        if subprocess.call([os.path.join(SCRIPTS, words[0])] + words[1:], cwd=ROOT):
            failed.append(check)
    say("Failed: " + "; ".join(failed) if failed else "All checks passed.")
    return 1 if failed else 0


def main(args):
    # type: (list[str]) -> None
    running = "{}.{}".format(*sys.version_info[:2])
    if running not in SUPPORTED:
        for python in candidate_pythons():
            if is_supported(python):
                become(python + [os.path.realpath(__file__)] + args)
        sys.exit(NO_PYTHON.format(wanted=" or ".join(SUPPORTED), found=running))
    if not is_ready():
        with open(VENV + ".lock", "a") as file:
            lock(file.fileno())
            if not is_ready():
                set_up(file.fileno())
    os.environ["PATH"] = os.pathsep.join([SCRIPTS] + os.get_exec_path())
    if args == ["lint"]:
        sys.exit(lint())
    if args[:1] == ["test"]:
        if not os.path.join(os.getcwd(), "").startswith(os.path.join(ROOT, "")):
            os.chdir(ROOT)
        become([PYTHON, "-P", "-m", "pytest", "-n", "2", "--dist", "loadfile"] + args[1:])
    become([PYTHON, "-P", "-m", "gdqn"] + args)


if __name__ == "__main__":
    # As with Ctrl+C, a running pip is ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        say("\nInterrupted. Run the same command again to carry on.")
        sys.exit(130)
    except OSError as error:
        sys.exit("error: {}. Check the permissions and the free disk space.".format(error))
