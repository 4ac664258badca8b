"""Where gdqn's own files are, in a checkout or in an installed wheel."""

import os
import re
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

# Read-only: an installed package may belong to another user.
GODOT_PROJECT = _ROOT / "godot_project"
CONFIGS = _ROOT / "configs"
MODELS = _ROOT / "models"


def project_setting(key: str) -> str:
    """A text that the bundled game declares in its project.godot."""
    project = (GODOT_PROJECT / "project.godot").read_text(encoding="utf-8")
    return str(re.findall(rf'^{key}="(.*)"', project, re.MULTILINE)[0])


RUNS = Path("logs/sb3")
SWEEPS = Path("logs/sweeps")
DEFAULT_RUN = RUNS / f"{project_setting('config/name').lower()}_dqn"


def typed(path: str | Path) -> Path:
    """A path as a user gave it, with `~` as the home folder."""
    # Path.expanduser raises for a name such as ~old.yaml.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def cache_dir() -> Path:
    """The user's cache, for Godot and the exported game. `GDQN_CACHE` moves it."""
    return Path(os.environ.get("GDQN_CACHE") or platformdirs.user_cache_dir("gdqn")).resolve()
