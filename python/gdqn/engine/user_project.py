"""A user's project as a game. The editor's binary plays an imported copy of it, as Play does."""

import hashlib
import re
from pathlib import Path, PurePosixPath

from gdqn import paths
from gdqn.engine import project_file
from gdqn.engine.godot import Godot
from gdqn.engine.project_cache import lease_copy
from gdqn.engine.project_copy import IMPORTED, Edited, Source
from gdqn.engine.project_file import RES, read_text
from gdqn.engine.project_index import ProjectIndex, list_files
from gdqn.engine.shared_state import is_users_script, kept_to_own_copy, shared_state
from gdqn.engine.steps import Progress
from gdqn.errors import GdqnError

ADDON = "addons/gdqn"
_LAUNCHER, _COPIES_SCENE, _OVERRIDES = ".gdqn/launcher.gd", ".gdqn/copies.tscn", "override.cfg"
# Only the game reads these. With a user:// of its own, training cannot overwrite saved games.
_GAME_SETTINGS = f"""
[application]
config/use_custom_user_dir=true
config/custom_user_dir_name="gdqn/games/%s"
[autoload]
GdqnLauncher="{RES}{_LAUNCHER}"
[debug]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
"""
# Each physics world wakes every worker thread on every frame, and there is already a game a core.
_ONE_WORKER = """[threading]
worker_pool/max_threads=1
"""
# Blender's path is in the user's editor settings, so a .blend file comes as the editor imported it.
_IMPORT_SETTINGS = """
[filesystem]
import/blender/enabled=false
"""
_COPIES = """[gd_scene format=3]
[ext_resource type="Script" path="res://%s" id="1"]
[node name="Copies" type="Node"]
script = ExtResource("1")
"""
_OUR_PLUGIN = re.compile(
    r'"res://addons/gdqn/plugin\.cfg"(?:, *)?|, *"res://addons/gdqn/plugin\.cfg"'
)
# What does not shape a game: notes, pages, exported models, and the editor's own records.
_NO_PART_OF_PLAY = (".md", ".html", ".onnx", ".uid", ".import", ".log", "export_presets.cfg")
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
            self._copies_script = index.classes.get("GdqnCopies", f"{ADDON}/copies.gd")
            self._has_copies_node = any(
                f'path="{RES}{self._copies_script}"' in text for text in self._used.values()
            )
            self.is_copied = self._has_copies_node or (copies or 1) > 1
            self._lease = lease_copy(folder, self._sources(), list(index.classes), godot, tell)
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
            return ["--path", ".", RES + _COPIES_SCENE, f"--gdqn_copied_scene={scene}"]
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
        """Why a project that plays in the user's editor may fail here."""
        causes = []
        saved_with = self._index.settings.version
        if saved_with and not self.godot.version.startswith("{}.{}.".format(*saved_with)):
            causes.append(
                "The project was saved with Godot {}.{}, ".format(*saved_with)
                + f"and gdqn ran it with {self.godot.version}. Open it in that version to upgrade "
                "it, give your own Godot with --godot, or export it yourself and use --env-path."
            )
        for name in self._index.files:
            is_used = name.endswith(".blend") and any(name in x for x in self._used.values())
            if is_used and not any(self.folder.glob(f"{IMPORTED}*.blend-*")):
                causes.append(f"Open the project in the editor once, so that it imports {name}.")
                break
        return causes

    def fingerprint(self) -> str:
        """Of the files that shape the game. A policy is one only if a player trains against it."""
        has_opponent = any("plays_in_training = true" in text for text in self._used.values())
        marks = [self.scene]
        for name in self._index.files:
            copy = self.folder / name
            if name.endswith(_NO_PART_OF_PLAY) or name.startswith(f"{ADDON}/"):
                continue
            if has_opponent or not _is_policy(copy):
                marks += [name, self._content(name)]
        return hashlib.sha256(repr(marks).encode()).hexdigest()

    def _content(self, name: str) -> str:
        if is_users_script(name):  # The same with copies and without.
            return kept_to_own_copy(read_text(self.folder / name))
        return self._lease.copy.entries[name].content

    def _sources(self) -> dict[str, Source]:
        index = self._index
        sources: dict[str, Source] = dict(index.files)
        if "GdqnTrainerLink" not in index.classes:
            addon = list_files(paths.GODOT_PROJECT / ADDON)
            sources |= {f"{ADDON}/{name}": path for name, path in addon.items()}
        if self.is_copied:
            if self._copies_script not in sources:
                raise GdqnError(
                    "The project's gdqn addon is too old for --copies. Update it with "
                    f"`gdqn install-addon` on {index.folder}."
                )
            for name in filter(is_users_script, index.files):
                sources[name] = Edited(index.files[name], kept_to_own_copy)
        for path in (index.folder / IMPORTED).glob("*"):
            if path.is_file() and path.suffix != ".tmp":
                sources[IMPORTED + path.name] = path
        own = read_text(index.files[_OVERRIDES]) if _OVERRIDES in index.files else ""
        user_folder = re.sub(r"\W", "_", index.folder.name)
        settings = _OUR_PLUGIN.sub("", index.settings.text) + _IMPORT_SETTINGS
        return sources | {
            project_file.NAME: settings.encode(),
            _OVERRIDES: (_ONE_WORKER + own + _GAME_SETTINGS % user_folder).encode(),
            _LAUNCHER: Path(__file__).with_name("launcher.gd"),
            _COPIES_SCENE: (_COPIES % self._copies_script).encode(),
        }


def _refuse_other_kinds(index: ProjectIndex) -> None:
    if index.settings.is_before_godot_4:
        raise GdqnError(
            f"{index.folder} is a Godot 3 project, and gdqn needs Godot 4. Import it in Godot 4's "
            "Project Manager, which offers to convert it."
        )
    # Godot RL Agents has C# of its own in addons/, which training does not use.
    for name in index.files:
        if PurePosixPath(name).suffix == ".cs" and not name.startswith("addons/"):
            raise GdqnError(
                f"{index.folder} has C# scripts, such as {name}, which gdqn cannot build. Export "
                "it from Godot's .NET edition and give the game with --env-path, or use --editor."
            )


def _is_policy(path: Path) -> bool:
    if path.suffix != ".json":
        return False
    with path.open("rb") as file:
        return b'"gdqn-policy"' in file.read(200)
