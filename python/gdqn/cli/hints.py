"""The commands that a finished run suggests. Each works as printed."""

from pathlib import Path
from typing import TYPE_CHECKING

from gdqn import bundled
from gdqn.shell import command_line

if TYPE_CHECKING:
    from gdqn.dqn.training import Run


def next_commands(run: Run, folder: Path) -> list[str]:
    from gdqn.dqn.run_folder import best_model
    from gdqn.export.destination import is_replaceable

    fleet, model = run.fleet, command_path(folder)
    game = fleet.options.game_flags()
    if fleet.profile.name == bundled.NAME:
        commands = [["play", model], ["inspect", model]]
    else:
        commands = [["eval", model, *game]]
        for name, layout in fleet.layouts.items():
            behavior = [f"--behavior={name}"] if len(fleet.layouts) > 1 else []
            stem = best_model(folder, name).parent.name if behavior else "policy"
            out = Path(f"{stem}.{'onnx' if layout.cameras else 'json'}")
            if not is_replaceable(out):
                out = folder / out
            commands.append(["export-model", model, *behavior, "--out", command_path(out)])
    return [command_line("gdqn", *words) for words in commands]


def command_path(path: Path) -> str:
    """So that it cannot be read as an option, or as a baseline's name."""
    text = str(path)
    is_misread = text.startswith("-") or text.lower() == "random" or text.lower()[:7] == "always:"
    return f"./{text}" if is_misread else text
