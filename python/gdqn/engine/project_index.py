"""The files of a user's project that its game can use, and which of them a scene uses."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from gdqn import paths
from gdqn.engine import project_file
from gdqn.engine.project_file import RES, SCENE_SUFFIXES, ProjectFile, read_text
from gdqn.errors import GdqnError, suggest

# Godot skips a folder with either of the first two. The third marks a Python environment.
_SKIPPED_WITH = {".gdignore", project_file.NAME, "pyvenv.cfg"}
# A folder with these files holds a training run.
_RUN = {"run.json", "config.yaml"}
_RUN_FILE = re.compile(
    r"run\.json|config\.yaml|checkpoint\.pt|game\.log|learning_curve\.png.*|best_model.*\.zip"
    r"|tensorboard|behaviors"
)
_EXPORTED_GAMES = (".exe", ".x86_64", ".arm64", ".apk", ".dmg")
TEXT_SUFFIXES = (".gd", ".tscn", ".tres")
CLASS_NAME = re.compile(r"^(?:@\w+(?:\(.*?\))? +|extends +\S+ +)*class_name +(\w+)", re.MULTILINE)
_UID = re.compile(r"uid://\w+")
_REFERENCE = re.compile(r"""["']((?:res|uid)://[^"'\n]+|[^"'\n]+\.(?:gd|tscn|tres))["']""")
SHOWN_SCENES = 8


class ProjectIndex:
    """Files go by their path in the project, with forward slashes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = ProjectFile.read(folder)
        self.files = list_files(folder)

    def scene(self, wanted: str | None) -> str:
        """The file of the scene `wanted`, a res:// path or a uid://, else of the main scene."""
        scenes = [name for name in self.files if name.endswith(SCENE_SUFFIXES)]
        own = [name for name in scenes if not name.startswith("addons/")]
        shown = ", ".join(own[:SHOWN_SCENES]) + (", ..." if own[SHOWN_SCENES:] else "")
        remedy = f"Give one of its scenes with --scene: {shown}" if own else "Save a scene in it."
        wanted = wanted or self.settings.main_scene
        if not wanted:
            raise GdqnError(f"{self.folder} has no main scene. {remedy}")
        name = self.file_of(wanted)
        if name in scenes:
            return name
        spellings = (name.casefold(), f"{name}.tscn".casefold())
        alike = [scene for scene in scenes if scene.casefold() in spellings]
        if len(alike) == 1:
            return alike[0]
        if own and (guess := suggest(name, own)).startswith("Did"):
            remedy = guess
        raise GdqnError(f"{self.folder} has no scene {wanted}. {remedy}")

    def file_of(self, reference: str) -> str:
        if reference.startswith("uid://"):
            return self._by_uid.get(reference, reference)
        return reference.removeprefix(RES)

    def used_by(self, name: str) -> dict[str, str]:
        """The text of each script, scene and resource that `name` leads to, by path or class."""
        texts: dict[str, str] = {}
        waiting = [name]
        while waiting:
            name = waiting.pop()
            if name in self.files and name.endswith(TEXT_SUFFIXES) and name not in texts:
                texts[name] = read_text(self.files[name])
                waiting += self._references(name, texts[name])
        return dict(sorted(texts.items()))

    @cached_property
    def classes(self) -> dict[str, str]:
        """The script of each class_name."""
        scripts = (name for name in self.files if name.endswith(".gd"))
        return {
            found[1]: name
            for name in scripts
            if (found := CLASS_NAME.search(read_text(self.files[name])))
        }

    @cached_property
    def _by_uid(self) -> dict[str, str]:
        names = {}
        for name, path in self.files.items():
            if name.endswith((".tscn", ".tres", ".uid")):
                with path.open(encoding="utf-8", errors="replace") as file:
                    if found := _UID.search(file.readline()):
                        names[found[0]] = name.removesuffix(".uid")
        return names

    def _references(self, name: str, text: str) -> Iterator[str]:
        for reference in _REFERENCE.findall(text):
            if "://" in reference:
                yield self.file_of(reference)
            else:
                yield Path(os.path.normpath(PurePosixPath(name).parent / reference)).as_posix()
        if name.endswith(".gd"):
            words = set(re.findall(r"\w+", re.sub(r"#.*", "", text)))
            yield from (script for word, script in self.classes.items() if word in words)


def list_files(top: Path) -> dict[str, Path]:
    """Without hidden files, training runs, exported games, and the folders that Godot skips."""
    files = {}
    for walked, subfolders, names in os.walk(top, followlinks=True):
        folder = Path(walked)
        if folder != top and (_SKIPPED_WITH & set(names) or _is_skipped(folder, top)):
            subfolders.clear()
            continue
        is_run = set(names) >= _RUN
        subfolders[:] = sorted(name for name in subfolders if _is_kept(name, is_run))
        games = {Path(name).stem for name in names if name.endswith(_EXPORTED_GAMES)}
        for name in sorted(names):
            path = folder / name
            is_export = path.stem in games and name.endswith((*_EXPORTED_GAMES, ".pck"))
            if _is_kept(name, is_run) and not is_export and path.is_file():
                files[path.relative_to(top).as_posix()] = path
    return files


def _is_kept(name: str, is_in_run: bool) -> bool:
    # The editor saves to a .tmp file first.
    is_hidden = name.startswith(".") or name.endswith(".tmp")
    return not is_hidden and not (is_in_run and _RUN_FILE.fullmatch(name))


def _is_skipped(folder: Path, top: Path) -> bool:
    real = folder.resolve()
    above = (parent for parent in folder.parents if parent.is_relative_to(top))
    is_loop = folder.is_symlink() and any(x.resolve().is_relative_to(real) for x in above)
    is_gdqns = folder.match(paths.RUNS.as_posix()) or folder.match(paths.SWEEPS.as_posix())
    return is_loop or is_gdqns or real == paths.cache_dir() or folder.suffix == ".app"
