"""The packages that an install may lack."""

import importlib.util
import sys
from contextlib import suppress
from importlib import metadata

from gdqn.errors import GdqnError

# Its caps on Stable-Baselines3 and Gymnasium cannot be met. The parts that gdqn uses need nothing
# that gdqn lacks.
INSTALL_GODOT_RL = 'pip install --no-deps "godot-rl<0.9"'


def installed_versions(*names: str) -> dict[str, str]:
    """Leaves out a package that is not installed."""
    versions = {}
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def require_godot_rl() -> None:
    if importlib.util.find_spec("godot_rl") is None:
        raise GdqnError(
            f"This needs godot-rl, which is not installed in {sys.prefix}. "
            f"With that environment active, run:\n  {INSTALL_GODOT_RL}"
        )
