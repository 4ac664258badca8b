"""Opening a model's game as it was trained, and saying what went wrong in it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn import bundled
from gdqn.cli.output import note
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet, Prepare
    from gdqn.bridge.options import GameOptions
    from gdqn.dqn.model import Model

# Evaluation always deals its episodes to this many arenas, so every machine scores alike.
EVALUATION_ARENAS = 128
FEW_AGENTS = 4


@contextlib.contextmanager
def open_game(
    model: Model | None, overrides: list[str] | None, godot: Path | None, **flags: Any
) -> Iterator[Fleet]:
    """Starts the game of `game_options`."""
    with started(game_options(model, overrides, **flags), godot) as fleet:
        yield fleet


@contextlib.contextmanager
def started(
    options: GameOptions, godot: Path | None, prepare: Prepare | None = None
) -> Iterator[Fleet]:
    from gdqn.bridge.fleet import Fleet

    with watched(Fleet(options, godot, note, prepare=prepare)) as fleet:
        fleet.connect()
        yield fleet


def game_options(model: Model | None, overrides: list[str] | None, **flags: Any) -> GameOptions:
    """The game as `model` was trained on it, changed by `--set` and by the flags that are given."""
    from gdqn.bridge.options import GameOptions
    from gdqn.engine.project_file import project_folder
    from gdqn.settings import merged, parse_overrides, validated

    given = {key: value for key, value in flags.items() if value is not None}
    changes = parse_overrides(overrides or ())
    trained: dict[str, Any] = {}
    if model and (metadata := model.metadata):
        trained = {"level": metadata.level, "rewards": metadata.rewards}
        trained |= {"parameters": metadata.parameters}
        trained |= {"action_bins": metadata.layout.action_bins}
        trained |= {"action_repeat": metadata.action_repeat or None}
        if project := merged(given, changes).get("project"):
            trained |= _scene_of(model, project_folder(Path(project)))
        if "game_args" not in changes:
            given["game_args"] = _arguments(model, given.get("game_args", []), "level" in given)
    options = validated(GameOptions, merged(trained, given, changes))
    names_a_game = bool(options.game_flags())
    if model and model.metadata and model.metadata.game != bundled.NAME and not names_a_game:
        raise GdqnError(
            f"{model.path} was trained on another game. Give it with --env-path or --project."
        )
    return options


@contextlib.contextmanager
def watched(fleet: Fleet) -> Iterator[Fleet]:
    """Closes the fleet afterwards, and counts the errors that its games printed."""
    try:
        yield fleet
    finally:
        fleet.close()
        was_refused = fleet.project is not None and not fleet.sources
        if (count := fleet.log.error_count) and not was_refused:
            errors = f"{count:,} error{'s' if count > 1 else ''}"
            note(f"The game reported {errors}, so the results may be wrong. Fix the first above.")


def tell_of_hidden_errors(fleet: Fleet) -> None:
    from gdqn.bridge.game_log import hides_script_errors

    if fleet.options.env_path and fleet.executable and hides_script_errors(fleet.executable):
        note(
            "The game is a release build, which hides script errors. To see them, export it once "
            "with Export With Debug."
        )


def suggest_copies(fleet: Fleet) -> None:
    """Copies are no default, since a scene's scripts may share state that gdqn cannot see."""
    if fleet.project is None or fleet.project.is_copied or fleet.options.copies:
        return
    if fleet.games and fleet.games[0].n_agents <= FEW_AGENTS and not fleet.has_cameras:
        note("This scene has few agents. --copies 32 makes it train 2 to 4 times as fast.")


def _scene_of(model: Model, project: Path) -> dict[str, Any]:
    """The scene and copies of training, if the project has that scene, wherever it is now."""
    metadata = model.metadata
    if metadata and metadata.scene and (project / metadata.scene.removeprefix("res://")).is_file():
        return {"scene": metadata.scene, "copies": metadata.copies}
    return {}


def _arguments(model: Model, given: list[str], has_level: bool) -> list[str]:
    """Those of training, but for any that the user has now given another value."""
    from gdqn.bridge.options import argument_key
    from gdqn.dqn.run_folder import known_runs

    assert model.metadata
    replaced = {*map(argument_key, given), *(["level"] if has_level else [])}
    kept, is_kept = [], True
    for argument in model.metadata.game_args:
        if argument.startswith("-"):  # Any other is the value of the one before it.
            is_kept = argument_key(argument) not in replaced
        if is_kept and argument not in given:
            kept.append(argument)
    # Godot's own options, such as --script FILE, take their values in this way.
    could_run_code = not all(argument.startswith("--") for argument in kept)
    is_own = any(model.path.resolve().is_relative_to(run.resolve()) for run in known_runs())
    if could_run_code and not is_own:
        raise GdqnError(
            f"{model.path} was trained with the arguments {kept}, which could make Godot run a "
            "file. If you trust them, give each again with --game-arg."
        )
    if kept:
        note(f"The game gets the arguments that it was trained with: {' '.join(kept)}")
    return kept + given
