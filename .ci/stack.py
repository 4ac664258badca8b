"""Runs the tests on other versions than the pinned ones. CI does not, as each may need gigabytes.

    python3.14 .ci/stack.py newest [ARGS]    the newest release of every package
    python3.11 .ci/stack.py oldest [ARGS]    the lowest of each that pyproject.toml allows

ARGS go to pytest. The environment is kept in build/; delete it to get today's releases.
"""

import os
import platform
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python"))

from gdqn_launcher.environment import Environment  # noqa: E402


def floors() -> str:
    """Each `name>=1.2` of pyproject.toml as `name==1.2`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = project["dependencies"] + project["optional-dependencies"]["sweep"]
    return "\n".join(need.replace(">=", "==").replace("[binary]", "") for need in needs)


def main(stack: str, arguments: list[str]) -> int:
    folder = ROOT / "build" / f"{stack}-{platform.python_version()}"
    folder.mkdir(parents=True, exist_ok=True)
    pins = folder / "pins.txt"
    pins.write_text(floors() if stack == "oldest" else "")
    environment = Environment(ROOT, folder / "venv", pins)
    environment.prepare(["sweep", "test"], lambda python: Path(python[0]).exists())
    os.environ["PATH"] = os.pathsep.join([str(environment.python.parent), *os.get_exec_path()])
    python = [str(environment.python), "-P", "-m"]
    tests = ["pytest", "-n", "2", *arguments]
    # doctor prints the main versions, and exports the game before the tests share it.
    return subprocess.call([*python, "gdqn", "doctor"]) or subprocess.call(python + tests, cwd=ROOT)


if __name__ == "__main__":
    if sys.argv[1:2] not in (["newest"], ["oldest"]):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2:]))
