"""Runs the tests on the newest release of every package. CI does not, as it may need gigabytes.

    python3 .ci/stack.py [ARGS]

ARGS go to pytest. The environment is kept in build/; delete it to get today's releases.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python"))

from gdqn_launcher.environment import Environment  # noqa: E402


def main(arguments: list[str]) -> int:
    folder = ROOT / "build" / f"newest-{platform.python_version()}"
    folder.mkdir(parents=True, exist_ok=True)
    pins = folder / "pins.txt"
    pins.write_text("")
    environment = Environment(ROOT, folder / "venv", pins)
    environment.prepare(["sweep", "test"], lambda python: Path(python[0]).exists())
    os.environ["PATH"] = os.pathsep.join([str(environment.python.parent), *os.get_exec_path()])
    python = [str(environment.python), "-P", "-m"]
    tests = ["pytest", "-n", "2", *arguments]
    # doctor prints the main versions, and exports the game before the tests share it.
    return subprocess.call([*python, "gdqn", "doctor"]) or subprocess.call(python + tests, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
