"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from gdqn import bundled
from gdqn.seeds import MAX_SEED

Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Seed = Annotated[
    int | None, typer.Option(min=0, max=MAX_SEED, help="The same seed gives the same result.")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one config key. Repeatable."),
]
Godot = Annotated[
    Path | None,
    typer.Option(envvar="GODOT", help="The Godot 4 editor to use. Default: find or install one."),
]
Level = Annotated[
    str | None,
    typer.Option(
        help=f"{', '.join(bundled.LEVELS)}, the path of a level's file, or your game's own."
    ),
]
EnvPath = Annotated[
    Path | None, typer.Option(help=f"An exported Godot game. Default: gdqn's {bundled.NAME}.")
]
Project = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="A Godot project's folder. It needs no export, and is only read."
    ),
]
Scene = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="The scene of --project to play. Default: its main scene."),
]
Copies = Annotated[
    int | None,
    typer.Option(metavar="N", help="Run N copies of the scene in each process, such as 32."),
]
Editor = Annotated[
    bool, typer.Option("--editor", help="Use the scene that is playing in the Godot editor.")
]
GameArgs = Annotated[
    list[str] | None,
    typer.Option("--game-arg", metavar="ARG", help="Pass an argument to the game. Repeatable."),
]
Behavior = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Which policy is meant, in a game with several behaviours."),
]
Model = Annotated[
    str | None,
    typer.Argument(
        help="A model zip, a checkpoint or a run folder. Default: the latest run on the game.",
        show_default=False,
    ),
]
