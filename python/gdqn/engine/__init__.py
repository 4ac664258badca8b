"""Find, install and export with Godot."""

from gdqn.engine.export import export_game
from gdqn.engine.find import find_godot
from gdqn.engine.game_cache import cached_game
from gdqn.engine.godot import Godot
from gdqn.engine.project import editable_project

__all__ = ["Godot", "cached_game", "editable_project", "export_game", "find_godot"]
