"""The game that comes with gdqn, as its own Godot project declares it."""

from gdqn import paths

NAME = paths.project_setting("config/name")
DEFAULT_LEVEL = paths.project_setting("default_level")
# A level that is small enough for the game to list its every state.
LISTED_LEVEL = paths.project_setting("listed_level")
LEVELS = sorted(path.stem for path in (paths.GODOT_PROJECT / "levels").glob("*.tres"))
