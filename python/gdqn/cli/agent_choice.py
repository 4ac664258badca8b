"""Which models a command uses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gdqn import bundled, paths
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note
from gdqn.errors import GdqnError, suggest

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.model import Model

    # A run's policies, by behaviour.
    Models = dict[str, Model]


@dataclass(frozen=True)
class Wanted:
    """The game that a command names. With nothing set, that is the one that comes with gdqn."""

    level: str | None = None
    env_path: Path | None = None
    game_args: Sequence[str] = ()
    # For the editor's game, which is not known in advance, and for a command that needs none.
    is_any_game: bool = False
    project: Path | None = None
    scene: str | None = None

    @classmethod
    def of(cls, flags: dict, overrides: list[str] | None = None) -> Wanted:
        from gdqn.bridge.options import GameOptions
        from gdqn.settings import merged, parse_overrides, validated

        given = {key: value for key, value in flags.items() if value is not None}
        options = validated(GameOptions, merged(given, parse_overrides(overrides or ())))
        return cls(
            options.level,
            options.env_path,
            options.game_args,
            options.editor,
            options.project,
            options.scene,
        )


def choose_models(given: str | None, wanted: Wanted) -> Models:
    """`given`, else the latest run on the `wanted` game and level, else the shipped agent."""
    load_torch()
    from gdqn.dqn.loading import load_models

    if given:
        return load_models(given)
    if wanted.project:
        return _for_project(wanted, wanted.project)
    if wanted.env_path:
        return _for_binary(wanted, wanted.env_path)
    return _for_bundled_game(wanted)


def with_partners(models: Models, fleet: Fleet) -> Models:
    """A model for each of the game's behaviours. One policy plays with the others of its run."""
    from gdqn.dqn import run_folder
    from gdqn.dqn.loading import load_models

    first = next(iter(models.values()))
    has_role = first.metadata is not None and first.metadata.behavior is not None
    if not has_role or (len(models) == len(fleet.layouts) == 1):
        models = dict.fromkeys(fleet.layouts, first)
    elif len(models) == 1 and first.path.absolute().parent.parent.name == run_folder.BEHAVIORS:
        models = load_models(first.path.absolute().parents[2]) | models
    if missing := [name for name in fleet.layouts if name not in models]:
        raise GdqnError(
            f"{first.path} has no policy for the game's '{missing[0]}' agents. Give the folder of "
            "a run that trained all of its behaviours."
        )
    for name, layout in fleet.layouts.items():
        models[name].check_fits(layout)
    return {name: models[name] for name in fleet.layouts}


def _for_bundled_game(wanted: Wanted) -> Models:
    from gdqn.dqn.loading import load_model, load_models

    level = wanted.level
    is_shipped_level = level in bundled.LEVELS
    shipped = paths.MODELS / str(level if is_shipped_level else bundled.DEFAULT_LEVEL)

    def is_on_game(model: Model) -> bool:
        if wanted.is_any_game:
            return True
        # A plain SB3 zip does not name its game, so only its sizes can tell.
        return (
            model.metadata.game == bundled.NAME
            if model.metadata
            else _alike(model, load_model(shipped))
        )

    if found := _latest(is_on_game, wanted):
        return found
    if level and not is_shipped_level and not Path(level).is_absolute():
        raise GdqnError(f"There is no level '{level}'. {suggest(level, bundled.LEVELS)}")
    models = load_models(shipped)
    note(f"Using the shipped {shipped.name} agent: {next(iter(models.values())).path}")
    if not level and next(_runs(), None):
        note("Your own runs are on another game. To use one, give it with --project or --env-path.")
    return models


def _for_project(wanted: Wanted, project: Path) -> Models:
    from gdqn.engine.project_index import ProjectIndex

    index = ProjectIndex(project)
    scene = wanted.scene and f"res://{index.scene(wanted.scene)}"

    def is_on_project(model: Model) -> bool:
        if not (model.metadata and model.metadata.project):
            return False
        trained = Path(model.metadata.project)
        # If it is no longer there, it has moved, perhaps to here.
        return trained == project if trained.exists() else trained.name == project.name

    def is_on_scene(model: Model) -> bool:
        return is_on_project(model) and model.metadata is not None and model.metadata.scene == scene

    # An agent is often trained in one scene, and tried in another.
    if found := _latest(is_on_scene, wanted) or _latest(is_on_project, wanted):
        return found
    raise GdqnError(
        f"No run that was started from this folder is on {project}. Give a run folder or a model "
        "zip, or train one with `gdqn train --project`."
    )


def _for_binary(wanted: Wanted, env_path: Path) -> Models:
    from gdqn.bridge.executable import find_executable
    from gdqn.bridge.fleet import Fleet
    from gdqn.bridge.options import GameOptions
    from gdqn.settings import validated

    binary = find_executable(env_path).resolve()

    def is_same_file(model: Model) -> bool:
        if not (model.metadata and model.metadata.env_path):
            return False
        try:
            return find_executable(Path(model.metadata.env_path)).resolve() == binary
        except GdqnError:  # It has moved, perhaps to here.
            return Path(model.metadata.env_path).stem == binary.stem

    if found := _latest(is_same_file, wanted):
        return found
    # Only the game itself can say whether it is another copy of one that was trained on.
    options = validated(
        GameOptions, {"env_path": env_path, "game_args": wanted.game_args, "n_envs": 1}
    )
    with Fleet(options) as fleet:
        fleet.connect()
    if fleet.profile.name == bundled.NAME:
        return _for_bundled_game(Wanted(wanted.level))

    def is_same_game(model: Model) -> bool:
        metadata = model.metadata
        if metadata and (metadata.game or metadata.env_path):
            return metadata.game is not None and metadata.game == fleet.profile.name
        return any(model.fits(layout) for layout in fleet.layouts.values())

    if found := _latest(is_same_game, wanted):
        return found
    raise GdqnError(
        f"No run that was started from this folder is on {env_path}. Give a run folder or a model "
        "zip, or train one with `gdqn train --env-path`."
    )


def _latest(is_on_game: Callable[[Model], bool], wanted: Wanted) -> Models | None:
    """A run with the `wanted` arguments comes before a later one with others."""
    chosen = None
    for folder, models in _runs():
        model = next(iter(models.values()))
        level, arguments = (
            (model.metadata.level, model.metadata.game_args) if model.metadata else (None, [])
        )
        if not is_on_game(model) or wanted.level not in (None, level):
            continue
        has_arguments = set(wanted.game_args) <= set(arguments)
        if chosen is None or has_arguments:
            chosen = folder, models
        if has_arguments:
            break
    if chosen is None:
        return None
    folder, models = chosen
    path = folder if len(models) > 1 else next(iter(models.values())).path
    note(f"Using the latest run's best model: {path}")
    return models


def _runs() -> Iterator[tuple[Path, Models]]:
    from gdqn.dqn import run_folder
    from gdqn.dqn.loading import load_models

    return ((x, load_models(x)) for x in run_folder.recent_runs(run_folder.best_models))


def _alike(model: Model, other: Model) -> bool:
    return (len(model.observation_names), model.n_actions) == (
        len(other.observation_names),
        other.n_actions,
    )
