"""Which model a command uses, and the game to run it in."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn import paths
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note
from gdqn.errors import GdqnError, suggest

if TYPE_CHECKING:
    from gdqn.bridge.vec_env import GodotVecEnv
    from gdqn.dqn.model import Model

# Evaluation always deals its episodes to this many arenas, so every machine scores alike.
EVALUATION_ARENAS = 128


def choose_model(given: str | None, level: str | None = None, any_game: bool = True) -> Model:
    """`given`, else the latest run's best model, else the shipped agent; and says which.

    A run on another level than `level` is passed over, as is one on an outside game unless
    `any_game`.
    """
    load_torch()
    from gdqn.bridge.options import DEFAULT_LEVEL, OUR_GAME, level_id
    from gdqn.dqn import run_folder
    from gdqn.dqn.model import load_model

    if given:
        return load_model(given)
    level = level_id(level)
    shipped = {path.parent.name: path for path in paths.MODELS.glob(f"*/{run_folder.BEST_MODEL}")}
    if level and level not in shipped and not Path(level).is_absolute():
        raise GdqnError(f"There is no level '{level}'. {suggest(level, sorted(shipped))}")
    fallback = shipped.get(level or DEFAULT_LEVEL, shipped[DEFAULT_LEVEL])
    for folder in run_folder.recent_runs(run_folder.BEST_MODEL):
        model = load_model(folder)
        card = model.card
        # A plain SB3 zip does not name its game, so only its sizes can tell.
        is_ours = card.game == OUR_GAME if card else _sizes(model) == _sizes(load_model(fallback))
        if (is_ours or any_game) and (level is None or (card and card.level == level)):
            note(f"Using the latest run's best model: {model.path}")
            return model
    note(f"Using the shipped {fallback.parent.name} agent: {fallback}")
    return load_model(fallback)


def _sizes(model: Model) -> tuple[int, int]:
    return len(model.observation_names), model.n_actions


def open_game(
    model: Model | None, overrides: list[str] | None, godot: Path | None, **flags: Any
) -> GodotVecEnv:
    """The game as `model` was trained on it, changed by `--set` and by the flags that are given."""
    from gdqn.bridge.fleet import Fleet
    from gdqn.bridge.options import OUR_GAME, GameOptions
    from gdqn.settings import merged, parse_overrides, validated

    trained: dict[str, Any] = {}
    if model and (card := model.card):
        trained = {
            "action_bins": card.layout.action_bins,
            "action_repeat": card.action_repeat or None,
        }
        trained |= {"level": card.level, "rewards": card.rewards}
    given = {key: value for key, value in flags.items() if value is not None}
    values = merged(trained, given, parse_overrides(overrides or ()))
    options = validated(GameOptions, values)
    names_a_game = options.env_path or options.editor
    if model and model.card and model.card.game != OUR_GAME and not names_a_game:
        raise GdqnError(f"{model.path} was trained on another game. Give it with --env-path.")
    fleet = Fleet(options, godot, note)
    try:
        load_torch()
        from gdqn.bridge.vec_env import GodotVecEnv

        if model:
            fleet.connect(model.check_fits)
        return GodotVecEnv(fleet)
    except BaseException:
        fleet.close()
        raise
