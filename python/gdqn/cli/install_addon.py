"""`gdqn install-addon`."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from gdqn.cli import options
from gdqn.cli.output import report


def command(
    project: Annotated[Path, typer.Argument(help="The folder that holds your project.godot.")],
    as_json: options.Json = False,
) -> None:
    """Copy gdqn's addon into a Godot project, or update it there.

    The first time, it turns the editor's dock on.

    A file that you have edited is kept. If gdqn has changed it too, gdqn's is put beside it.

    Example: gdqn install-addon my_game
    """
    from gdqn.export.addon import install_addon
    from gdqn.export.plugin import enable_plugin, note_installer

    done = install_addon(project)
    note_installer(done.path.parents[1])
    # A .uid is written only once. After that, a plugin that is off was turned off by the user.
    if has_new_dock := "editor/plugin.gd.uid" in done.written:
        enable_plugin(done.path.parents[1])
    changed = done.written or done.removed
    lines = [f"{'Installed the addon in' if changed else 'Nothing to update in'} {done.path}"]
    if done.kept:
        lines.append(f"Kept your edits to: {', '.join(done.kept)}")
    if done.to_merge:
        lines.append(f"Merge gdqn's changes into those from: {', '.join(done.to_merge)}")
    if has_new_dock:
        lines.append("Open the project in Godot, or reload it. The dock is in the bottom panel.")
    report(dataclasses.asdict(done), as_json, "\n".join(lines))
