"""`gdqn export-game`."""

from pathlib import Path
from typing import Annotated

import typer

from gdqn.cli import options
from gdqn.cli.output import note, report


def command(
    out: Annotated[
        Path,
        typer.Option(help="The game's path, or an existing folder. This system's suffix is added."),
    ],
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Export the game that comes with gdqn, to play or to train on with any godot-rl trainer.

    An earlier export at that path is replaced; any other file is left alone.

    Example: gdqn export-game --out build/game
    """
    from gdqn.engine import export_game, find_godot
    from gdqn.engine.export import parts

    editor = find_godot(godot, note)
    note(f"Exporting the game with Godot {editor.version}")
    game = export_game(editor, out)
    if not editor.portable:
        note(
            "This binary runs only on this machine: it loads the libraries of the Debian build of "
            f"Godot at {editor.path}. To share the game, export it with --godot set to an "
            "official Godot from https://godotengine.org."
        )
    pack, _ = parts(game)
    keep = "" if pack.is_relative_to(game) else f" (keep {pack.name} beside it)"
    report({"path": game, "portable": editor.portable}, as_json, f"Exported {game}{keep}")
