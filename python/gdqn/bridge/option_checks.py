"""Refusing options that contradict each other, or that the game cannot follow."""

from gdqn.bridge.declaration import Profile
from gdqn.bridge.options import GAME_KEYS, GameOptions
from gdqn.bridge.parameters import check_names
from gdqn.errors import GdqnError


def check_one_game(options: GameOptions) -> None:
    flags = sorted(f"--{key.replace('_', '-')}" for key in GAME_KEYS if getattr(options, key))
    if len(flags) > 1:
        raise GdqnError(f"{flags[0]} and {flags[1]} name two games. Leave one of them out.")
    if options.editor and options.copies:
        raise GdqnError(
            "--copies cannot change the editor's game. Use --project, or add a GdqnCopies node."
        )


def check_game_can_follow(options: GameOptions, profile: Profile) -> None:
    check_names(options.parameters, profile)
    wants_copies = (options.copies or 1) > 1
    if wants_copies and not (options.project or profile.copies):
        raise GdqnError("--copies needs --project, or a game with a GdqnCopies node. Leave it out.")
    for name in ("level", "rewards"):
        if getattr(options, name) and name not in profile.parameters:
            raise GdqnError(
                f"This game declares no parameter '{name}'. Leave it out; --game-arg passes "
                "arguments to a game."
            )
