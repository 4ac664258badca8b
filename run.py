#!/usr/bin/env python3
"""Runs gdqn from this checkout, setting up .venv first if need be.

    python run.py train            any gdqn command; see `python run.py --help`
    python run.py test [ARGS]      the tests; ARGS go to pytest
    python run.py lint             the format, type and import checks

Only the standard library is used, and only syntax that Python 2.7 can read: any `python` gets far
enough to find a supported one or to say what to install. Hence the type comments. The set-up itself
is in python/gdqn_launcher.
"""

import os
import signal
import subprocess
import sys

# As in .python-version. docs/install.md names the packages that lack builds for the next one.
VERSION = "3.14"
WINDOWS = os.name == "nt"
ROOT = os.path.dirname(os.path.realpath(__file__))
VENV = os.path.join(ROOT, ".venv")
SCRIPTS = os.path.join(VENV, "Scripts" if WINDOWS else "bin")
PYTHON = os.path.join(SCRIPTS, "python.exe" if WINDOWS else "python")

# The extras of pyproject.toml that a command needs. They are installed when it is first run.
EXTRAS = {"sweep": ["sweep"], "test": ["sweep", "test"], "lint": ["sweep", "lint"]}
CHECKS = (
    "ruff check",
    "ruff format --check",
    "gdlint godot_project tests",
    "gdformat --check godot_project tests",
    "mypy",
    "lint-imports",
)

NO_PYTHON = """error: gdqn needs Python {wanted}, and this is Python {found}.
Install Python {wanted} from https://www.python.org/downloads/ or with `uv python install {wanted}`,
then run the same command again."""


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
    return ask(python + ["-c", "import sys; print('%d.%d' % sys.version_info[:2])"]) == VERSION


def candidate_pythons():
    # type: () -> list[list[str]]
    pythons = [[PYTHON], ["python" + VERSION], ["py", "-" + VERSION], ["python3"], ["python"]]
    from_uv = ask(["uv", "python", "find", VERSION])
    return pythons + [[from_uv]] if from_uv else pythons


def become(command):
    # type: (list[str]) -> None
    """Hands this process over, so that signals and the exit code are the command's own."""
    if sys.platform != "win32":
        os.execvp(command[0], command)
    # Windows has no exec, but its Ctrl+C reaches the whole console: wait while gdqn saves.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGBREAK, lambda *_: None)
    sys.exit(subprocess.call(command))


def command_name(args):
    # type: (list[str]) -> str
    """The first word after gdqn's own options, each of which takes a value."""
    while args and args[0].startswith("--"):
        args = args[1:] if "=" in args[0] else args[2:]
    return args[0] if args else ""


def set_up(extras):
    # type: (list[str]) -> None
    sys.path.insert(0, os.path.join(ROOT, "python"))
    from gdqn_launcher.environment import Environment

    Environment(ROOT, VENV, "requirements.txt").prepare(extras, is_supported)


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
    if running != VERSION:
        for python in candidate_pythons():
            if is_supported(python):
                become(python + [os.path.realpath(__file__)] + args)
        sys.exit(NO_PYTHON.format(wanted=VERSION, found=running))
    set_up(EXTRAS.get(command_name(args), []))
    os.environ["PATH"] = os.pathsep.join([SCRIPTS] + os.get_exec_path())
    if args == ["lint"]:
        sys.exit(lint())
    if args[:1] == ["test"]:
        if not os.path.join(os.getcwd(), "").startswith(os.path.join(ROOT, "")):
            os.chdir(ROOT)
        become([PYTHON, "-P", "-m", "pytest", "-n", "2"] + args[1:])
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
