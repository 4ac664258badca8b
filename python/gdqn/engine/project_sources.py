"""What gdqn's copy of a project holds: the project's files, and what makes it ready to train."""

import re
from pathlib import Path

from gdqn import paths
from gdqn.engine import project_file
from gdqn.engine.project_copy import IMPORTED, Edited, Source
from gdqn.engine.project_file import read_text
from gdqn.engine.project_index import ProjectIndex, list_files
from gdqn.engine.shared_state import has_users_scripts, kept_to_own_copy
from gdqn.errors import GdqnError

ADDON = "addons/gdqn"
# Where the files of `launch/` go. No import looks into a hidden folder.
LAUNCH = ".gdqn"
# The game reads this file, and an import does not.
_OVERRIDES = "override.cfg"
# Each physics world wakes every worker thread on every frame, and there is already a game a core.
_ONE_WORKER = """[threading]
worker_pool/max_threads=1
"""
# With a user:// of its own, training cannot overwrite saved games.
_GAME_SETTINGS = f"""
[application]
config/use_custom_user_dir=true
config/custom_user_dir_name="gdqn/games/%s"
[autoload]
GdqnLauncher="res://{LAUNCH}/launcher.gd"
[debug]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
"""
# Blender's path is in the user's editor settings, so a .blend file comes as the editor imported it.
_IMPORT_SETTINGS = """
[filesystem]
import/blender/enabled=false
"""
_PLUGIN = re.escape(f'"res://{ADDON}/plugin.cfg"')


def sources_of(index: ProjectIndex, is_copied: bool) -> dict[str, Source]:
    """With `is_copied`, each script is kept to its own copy of the scene."""
    sources: dict[str, Source] = dict(index.files)
    if "GdqnTrainerLink" not in index.classes:
        sources |= _inside(ADDON, paths.GODOT_PROJECT / ADDON)
    elif is_copied and "GdqnCopies" not in index.classes:
        raise GdqnError(
            "The project's gdqn addon is too old for --copies. Update it with "
            f"`gdqn install-addon` on {index.folder}."
        )
    if is_copied:
        for name in filter(has_users_scripts, index.files):
            sources[name] = Edited(index.files[name], kept_to_own_copy)
    for path in (index.folder / IMPORTED).glob("*"):
        if path.is_file() and path.suffix != ".tmp":
            sources[IMPORTED + path.name] = path
    return sources | _inside(LAUNCH, Path(__file__).with_name("launch")) | _settings(index)


def _inside(name: str, folder: Path) -> dict[str, Source]:
    return {f"{name}/{file}": path for file, path in list_files(folder).items()}


def _settings(index: ProjectIndex) -> dict[str, Source]:
    # Other plugins stay on, since some import files.
    without_dock = re.sub(f"{_PLUGIN}(?:, *)?|, *{_PLUGIN}", "", index.settings.text)
    own = read_text(index.files[_OVERRIDES]) if _OVERRIDES in index.files else ""
    user_folder = re.sub(r"\W", "_", index.folder.name)
    return {
        project_file.NAME: (without_dock + _IMPORT_SETTINGS).encode(),
        _OVERRIDES: (_ONE_WORKER + own + _GAME_SETTINGS % user_folder).encode(),
    }
