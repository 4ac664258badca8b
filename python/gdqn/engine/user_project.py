"""A user's project as a game. The editor's binary plays an imported copy of it, as Play does."""

from pathlib import Path

from gdqn import paths
from gdqn.engine.godot import Godot
from gdqn.engine.project_cache import lease_copy
from gdqn.engine.project_copy import IMPORTED
from gdqn.engine.project_file import RES
from gdqn.engine.project_fingerprint import project_fingerprint
from gdqn.engine.project_index import ProjectIndex
from gdqn.engine.project_sources import ADDON, LAUNCH, sources_of
from gdqn.engine.shared_state import shared_state
from gdqn.engine.steps import Progress
from gdqn.errors import GdqnError

SHOWN_PLACES = 5


class UserProject:
    """Making one imports the project if it has changed. Its copy stays as it is until `release`."""

    def __init__(
        self, folder: Path, scene: str | None, copies: int | None, godot: Godot, tell: Progress
    ) -> None:
        self.godot = godot
        try:
            self._index = index = ProjectIndex(folder)
            _refuse_other_kinds(index)
            self.scene = index.scene(scene)
            self._used = index.used_by(self.scene)
            self._has_copies_node = self._mentions(
                index.classes.get("GdqnCopies", f"{ADDON}/copies.gd")
            )
            self.is_copied = self._has_copies_node or (copies or 1) > 1
            sources = sources_of(index, self.is_copied)
            self._lease = lease_copy(folder, sources, list(index.classes), godot, tell)
        except OSError as error:
            raise GdqnError(
                f"Cannot copy {error.filename or folder}: {error.strerror}. Check its permissions, "
                f"and the free disk space in {paths.cache_dir()}."
            ) from error
        self.folder = self._lease.copy.project
        self.release = self._lease.release

    @property
    def arguments(self) -> list[str]:
        """For the editor's binary, started in `folder`."""
        scene = RES + self.scene
        if self.is_copied and not self._has_copies_node:
            copier = f"{RES}{LAUNCH}/copied_scene.tscn"
            return ["--path", ".", copier, f"--gdqn_copied_scene={scene}"]
        return ["--path", ".", scene]

    def warnings(self) -> list[str]:
        places = shared_state(self._index, self._used) if self.is_copied else []
        if not places:
            return []
        more = [f"and {len(places) - SHOWN_PLACES} more"] if places[SHOWN_PLACES:] else []
        return [
            "The copies share what these lines use. If it affects play, move it into the scene, "
            "or train without copies:\n  " + "\n  ".join(places[:SHOWN_PLACES] + more)
        ]

    def likely_causes(self) -> list[str]:
        """Why a project that plays in the user's editor may fail to load here."""
        causes = []
        saved_with = self._index.settings.version
        if saved_with and not self.godot.version.startswith(f"{saved_with}."):
            causes.append(
                f"The project was saved with Godot {saved_with}, and gdqn ran it with "
                f"{self.godot.version}. If it plays in your editor, give that Godot with --godot, "
                "or export the game and use --env-path."
            )
        imported = {path.name.rpartition("-")[0] for path in (self.folder / IMPORTED).glob("*")}
        for name, path in self._index.files.items():
            if name.endswith(".blend") and path.name not in imported and self._mentions(name):
                causes.append(f"Open the project in the editor once, so that it imports {name}.")
        return causes

    def fingerprint(self) -> str:
        files = project_fingerprint(self._lease.copy, self._index.files, self._used.values())
        return f"{self.scene} {files}"

    def _mentions(self, name: str) -> bool:
        return any(f'"{RES}{name}"' in text for text in self._used.values())


def _refuse_other_kinds(index: ProjectIndex) -> None:
    if index.settings.is_before_godot_4:
        raise GdqnError(
            f"{index.folder} is a Godot 3 project, and gdqn needs Godot 4. Import it in Godot 4's "
            "Project Manager, which offers to convert it."
        )
    # Godot RL Agents has C# of its own in addons/, which training does not use.
    for name in index.files:
        if name.endswith(".cs") and not name.startswith("addons/"):
            raise GdqnError(
                f"{index.folder} has C# scripts, such as {name}, which gdqn cannot build. Export "
                "it from Godot's .NET edition and give the game with --env-path, or use --editor."
            )
