"""`gdqn inspect`."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from gdqn.atomic import check_writable
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted
from gdqn.cli.game_choice import EVALUATION_ARENAS, open_game
from gdqn.cli.inspect_file import inspect_file
from gdqn.cli.inspect_json import decision_values
from gdqn.cli.inspect_page import BUNDLED_EPISODES, inspect_episodes
from gdqn.cli.inspect_subjects import load_inspections
from gdqn.cli.inspect_walk import walk
from gdqn.cli.output import report
from gdqn.errors import GdqnError

Compare = Annotated[
    str | None, typer.Option(metavar="MODEL", help="Show this one too. For a page, both play.")
]
Obs = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Observations as JSON, CSV or .npy. No game starts."),
]
Html = Annotated[
    Path | None,
    typer.Option(metavar="OUT", dir_okay=False, help="Write a page that works offline."),
]
Episodes = Annotated[
    int | None,
    typer.Option(min=1, max=10_000, help="For the page. Default: 200, or 50 on another game."),
]
Steps = Annotated[
    int | None, typer.Option(min=1, help="Follow an episode for up to this many steps. Default: 1.")
]
Interactive = Annotated[
    bool, typer.Option("--interactive", "-i", help="Step with Enter, or type your own action.")
]


def command(
    model: options.Model = None,
    behavior: options.Behavior = None,
    compare: Compare = None,
    obs: Obs = None,
    html: Html = None,
    episodes: Episodes = None,
    steps: Steps = None,
    interactive: Interactive = False,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    editor: options.Editor = False,
    seed: options.Seed = 0,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Show what an agent believes: its Q-values, in the terminal or as a page.

    MODEL may also be a saved Q-table.

    Example: gdqn inspect --html agent.html
    """
    is_outside = bool(env_path or project or editor)
    walks = bool(steps or interactive)
    _check_options(html, episodes, walks, has_file=bool(obs), is_outside=is_outside)
    flags: dict[str, Any] = {
        "level": level,
        "env_path": env_path,
        "editor": editor,
        "game_args": game_args,
        "project": project,
        "scene": scene,
        "copies": copies,
    }
    wanted = Wanted.of(flags, overrides)
    if obs:
        wanted = dataclasses.replace(wanted, is_any_game=True)
    plays_for_page = bool(html and not obs)
    inspections = load_inspections(model, compare, behavior, wanted, wants_all=plays_for_page)
    first = inspections[0].subjects[0]
    if first.table and (is_outside or level or walks or episodes):
        raise GdqnError("A Q-table runs in no game. Use only --obs, --compare and --html with it.")
    if obs or first.table:
        inspect_file(inspections[0].subjects, obs, html, as_json)
        return
    arenas = min(episodes or BUNDLED_EPISODES, EVALUATION_ARENAS) if html else 1
    start_game = partial(
        open_game, first.model, overrides, godot, seed=seed, n_envs=arenas, **flags
    )
    if html:
        inspect_episodes(inspections, start_game, episodes, html, as_json)
        return
    with start_game() as fleet:
        subjects, actors, name = inspections[0].cast(fleet)
        seen, masks = walk(subjects, fleet, actors, name, steps, interactive, as_json)
    report(decision_values(subjects, seen, masks) if as_json else {}, as_json)


def _check_options(
    html: Path | None, episodes: int | None, walks: bool, has_file: bool, is_outside: bool
) -> None:
    if has_file and (walks or episodes or is_outside):
        raise GdqnError(
            "--obs starts no game. Leave out --steps, --interactive, --episodes, --project, "
            "--env-path and --editor."
        )
    if html and walks:
        raise GdqnError("The page plays whole episodes. Leave out --steps and --interactive.")
    if episodes and not html:
        raise GdqnError("--episodes is for the page. Add --html OUT, or use --steps.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise GdqnError(f"--html writes a page, and {html} is not named as one. End it in .html.")
    if html:
        check_writable(html)
