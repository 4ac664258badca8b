"""`gdqn record`."""

import dataclasses
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import paths
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted, choose_models
from gdqn.cli.game_choice import EVALUATION_ARENAS, game_options
from gdqn.cli.output import note, report
from gdqn.cli.scores import describe_each
from gdqn.errors import GdqnError
from gdqn.seeds import MAX_SEED

if TYPE_CHECKING:
    from gdqn.demos.writer import Writer

MODEL_EPISODES = 100


def command(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The file to make, or to add to.")
    ] = Path("play.demos"),
    episodes: Annotated[
        int | None,
        typer.Option(min=1, max=1_000_000, help="Default: until the window closes, or 100."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Record this agent in place of a person."),
    ] = None,
    epsilon: Annotated[
        float, typer.Option(min=0, max=1, help="The share of --model's actions that are random.")
    ] = 0.0,
    behavior: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose play is recorded, of several kinds.")
    ] = None,
    agent: Annotated[
        int, typer.Option(min=0, help="Which of the behaviour's agents the person plays.")
    ] = 0,
    others: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Plays the agents beside the person. Default: random."),
    ] = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    editor: options.Editor = False,
    seed: options.Seed = None,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Play the game yourself, and store the episodes for `gdqn train --demos`.

    Each episode is stored as it ends. With --model, an agent plays instead, with no window.

    Example: gdqn record --project my_game --out my_play.demos --episodes 10
    """
    _check_player(bool(model), epsilon, bool(others or agent), copies)
    from gdqn.cli.record_model import record_model
    from gdqn.cli.record_person import record_person
    from gdqn.demos.writer import Writer

    flags: dict[str, Any] = {"level": level, "env_path": env_path, "editor": editor}
    flags |= {"project": project, "scene": scene, "copies": copies, "game_args": game_args}
    with Writer(paths.typed(out).absolute()) as writer:
        given = model or others
        models = choose_models(given, Wanted()) if given else {}
        # Another sitting with the same seed would add the same episodes again.
        flags["seed"] = secrets.randbelow(MAX_SEED) if seed is None else seed
        flags["n_envs"] = min(episodes or MODEL_EPISODES, EVALUATION_ARENAS) if model else 1
        game = game_options(next(iter(models.values()), None), overrides, **flags)
        try:
            if model:
                count = episodes or MODEL_EPISODES
                record_model(writer, game, godot, models, behavior, count, epsilon)
            else:
                record_person(writer, game, godot, models, behavior, agent, episodes)
        except KeyboardInterrupt, GdqnError:
            if writer.added:
                note(_stored(writer))
            raise
    _report(writer, "model" if model else "person", as_json)


def _check_player(has_model: bool, epsilon: float, seats_person: bool, copies: int | None) -> None:
    if not 0 <= epsilon <= 1:
        raise GdqnError(f"--epsilon cannot be {epsilon}. Give a share from 0 to 1.")
    if has_model and seats_person:
        raise GdqnError("--others and --agent are for a person's play. Leave them or --model out.")
    if not has_model and (epsilon or copies):
        raise GdqnError("--epsilon and --copies are for a model's play. Add --model MODEL.")


def _stored(writer: Writer) -> str:
    if not writer.added:
        return "No episode ended, so nothing was stored."
    added = f"{writer.added:,} episode{'s' if writer.added > 1 else ''}"
    return f"Added {added} to {writer.path}, which now holds {writer.total:,}."


def _report(writer: Writer, player: str, as_json: bool) -> None:
    from gdqn.scoring.score import Score

    endings = [info for own in writer.endings.values() for info in own]
    values: dict[str, Any] = {"episodes": 0}
    text = [_stored(writer)]
    if endings:
        values = dataclasses.asdict(Score.of(endings))
        text.insert(0, describe_each({name: Score.of(x) for name, x in writer.endings.items()}))
    values |= {"path": writer.path, "player": player, "episodes_in_file": writer.total}
    report(values | {"steps": sum(info["episode"]["l"] for info in endings)}, as_json, *text)
