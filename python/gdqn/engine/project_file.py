"""What a user's project.godot says, and the names of the project's scenes."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from gdqn import paths
from gdqn.errors import GdqnError

NAME = "project.godot"
RES = "res://"
SCENE_SUFFIXES = (".tscn", ".scn")
# Godot 4 writes config_version=5, and Godot 3 a lower one.
GODOT_4_FORMAT = 5


@dataclass(frozen=True)
class ProjectFile:
    text: str

    @classmethod
    def read(cls, project: Path) -> ProjectFile:
        if not (project / NAME).is_file():
            raise GdqnError(f"{project} has no {NAME}. Name the folder of a Godot project.")
        return cls(read_text(project / NAME))

    @property
    def is_before_godot_4(self) -> bool:
        found = re.search(r"^config_version *= *(\d+)", self.text, re.MULTILINE)
        return found is not None and int(found[1]) < GODOT_4_FORMAT

    @property
    def version(self) -> str | None:
        """Of the Godot that last saved it, such as 4.3."""
        found = re.search(r'^config/features *=.*"(\d+\.\d+)"', self.text, re.MULTILINE)
        return found[1] if found else None

    @property
    def main_scene(self) -> str | None:
        """As a res:// path or a uid://."""
        return self._texts("application").get("run/main_scene") or None

    @property
    def autoloads(self) -> dict[str, str]:
        return {name: path.removeprefix("*") for name, path in self._texts("autoload").items()}

    def _texts(self, section: str) -> dict[str, str]:
        lines = "\n".join(re.findall(rf"^\[{section}\](.*?)(?=^\[|\Z)", self.text, re.M | re.S))
        return dict(re.findall(r'^([\w/]+) *= *"(.*)"', lines, re.MULTILINE))


def read_text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")


def project_folder(typed: Path) -> Path:
    """`typed` is a project's folder or its project.godot."""
    path = paths.typed(typed).resolve()
    return path.parent if path.name == NAME else path


def scene_id(typed: str, project: Path) -> str:
    """A scene's res:// path, given that or its path from the project or from here."""
    if typed.startswith("uid://"):
        return typed
    path = paths.typed(typed.removeprefix(RES).replace("\\", "/"))
    in_project = Path(os.path.normpath(project / path))
    if not in_project.exists() and not typed.startswith(RES) and path.exists():
        in_project = path
    if not in_project.is_relative_to(project):
        in_project = in_project.resolve()
    if not in_project.is_relative_to(project):
        raise ValueError(f"it is outside the project {project}")
    return RES + in_project.relative_to(project).as_posix()
