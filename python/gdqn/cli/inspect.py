"""`gdqn inspect`."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import bundled, paths
from gdqn.atomic import check_writable, write_bytes
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted, choose_models, with_partners
from gdqn.cli.game_choice import EVALUATION_ARENAS, open_game
from gdqn.cli.inspect_walk import walk
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note, notes, report
from gdqn.cli.scores import describe
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    import numpy as np
    from rich.console import RenderableType

    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.actor import Actor
    from gdqn.dqn.model import Model
    from gdqn.inspector.subject import Subject

    # The observations, their masks if a game sent any, and what to print for people.
    Found = tuple[np.ndarray, np.ndarray | None, list[RenderableType]]

BUNDLED_EPISODES, OUTSIDE_EPISODES = 200, 50

Compare = Annotated[
    str | None, typer.Option(metavar="MODEL", help="Show this one too, on the same observations.")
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
    _check_options(html, episodes, bool(steps or interactive), bool(obs), is_outside)
    flags: dict[str, Any] = {
        "level": level,
        "env_path": env_path,
        "editor": editor,
        "game_args": game_args,
    }
    flags |= {"project": project, "scene": scene, "copies": copies}
    wanted = Wanted.of(flags, overrides)
    if obs:
        wanted = dataclasses.replace(wanted, is_any_game=True)
    first, models = _load(model, behavior, wanted)
    subjects = [first]
    if compare:
        subjects.append(_load(compare, behavior, wanted)[0])
        first.check_comparable(subjects[1])
    if first.table and (is_outside or level or steps or interactive or episodes):
        raise GdqnError("A Q-table runs in no game. Use only --obs, --compare and --html with it.")
    if obs or first.table:
        seen, masks, text = _from_file(subjects, obs, html, as_json)
    else:
        arenas = min(episodes or BUNDLED_EPISODES, EVALUATION_ARENAS) if html else 1
        with open_game(first.model, overrides, godot, seed=seed, n_envs=arenas, **flags) as fleet:
            actors, name = _cast(subjects, models, behavior, fleet)
            subjects = [subject.named_by(fleet.layouts[name]) for subject in subjects]
            if html:
                seen, masks, text = _from_episodes(subjects, fleet, actors, name, episodes, html)
            else:
                seen, masks = walk(subjects, fleet, actors, name, steps, interactive, as_json)
                text = []
    report(_values(subjects, seen, masks) if as_json else {}, as_json, *text)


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


def _load(
    given: str | None, behavior: str | None, wanted: Wanted
) -> tuple[Subject, dict[str, Model]]:
    """The subject, and all the policies of its run."""
    load_torch()
    from gdqn.dqn.loading import chosen_behavior
    from gdqn.inspector.subject import Subject
    from gdqn.tabular.table import is_table, load_table

    path = paths.typed(given or "")
    if is_table(path) or path.suffix.lower() == ".json":
        return Subject.of_table(path, load_table(path)), {}
    models = choose_models(given, wanted)
    name = chosen_behavior(models, behavior if len(models) > 1 else None)
    return Subject.of_model(models[name]), models


def _cast(
    subjects: list[Subject], models: dict[str, Model], behavior: str | None, fleet: Fleet
) -> tuple[dict[str, Actor], str]:
    """An actor for each of the game's behaviours, and the name of the one that is inspected."""
    from gdqn.dqn.loading import chosen_behavior

    cast = with_partners(models, fleet)
    own = {name: model for name, model in cast.items() if model is subjects[0].model}
    name = chosen_behavior(own or cast, behavior)
    for other in filter(None, (subject.model for subject in subjects)):
        other.check_fits(fleet.layouts[name])
    return {
        key: model.greedy_actor(fleet.layouts[key].branch_sizes) for key, model in cast.items()
    }, name


def _from_file(
    subjects: list[Subject], obs: Path | None, html: Path | None, as_json: bool
) -> Found:
    """Without a file, the observations are the states of a table."""
    import numpy as np

    from gdqn.inspector import terminal
    from gdqn.inspector.episodes import Episode
    from gdqn.inspector.observation_file import read_observations

    first = subjects[0]
    states = len(first.table.q) if first.table else None
    if obs:
        seen, title = read_observations(obs, first.observation_names, states), obs.name
    else:
        assert first.table
        # Holes and other states that were never visited would only blur a summary.
        wants_all = (as_json and not html) or not first.table.visited.any()
        seen, title = np.argwhere(first.table.visited | wants_all), first.table.env
    if html:
        _write_page(html, title, subjects, [Episode(seen, first.q_values(seen))], None)
    if html or as_json:
        return seen, None, []
    if first.table and not obs and len(subjects) == 1:
        return seen, None, terminal.whole_table(first.table)
    q = np.array([subject.q_values(seen) for subject in subjects])
    return seen, None, [*terminal.legend(subjects), *terminal.many_rows(seen, q, first)]


def _from_episodes(
    subjects: list[Subject],
    fleet: Fleet,
    actors: dict[str, Actor],
    name: str,
    count: int | None,
    html: Path,
) -> Found:
    import numpy as np

    from gdqn.dqn.score import Score
    from gdqn.inspector.episodes import record
    from gdqn.inspector.survey import start_survey
    from gdqn.inspector.terminal import plain

    count = count or (BUNDLED_EPISODES if fleet.profile.name == bundled.NAME else OUTSIDE_EPISODES)
    has_board = start_survey(fleet)
    with notes.status(f"Playing {count:,} episodes"):
        episodes = record(fleet, actors, name, subjects[0], count, fleet.options.seed)
    if not episodes:
        raise GdqnError(f"No agent of '{name}' played an episode. Check that the game spawns one.")
    _write_page(html, _title(fleet, name), subjects, episodes, fleet if has_board else None)
    score = describe(Score.of([episode.ending for episode in episodes if episode.ending]))
    seen = np.concatenate([episode.observations for episode in episodes])
    masks = [episode.masks for episode in episodes if episode.masks is not None]
    text: list[RenderableType] = [plain(line).plain for line in score.split("\n")]
    return seen, np.concatenate(masks) if masks else None, text


def _title(fleet: Fleet, behavior: str) -> str:
    profile, program = fleet.profile, fleet.options.project or fleet.options.env_path
    parts = [profile.name or (program.stem if program else "The editor's game")]
    parts += [Path(profile.level).stem] if profile.level else []
    parts += [behavior] if len(fleet.layouts) > 1 else []
    return ": ".join(parts)


def _write_page(html: Path, *content: Any) -> None:
    from gdqn.inspector.page import render_page

    with notes.status("Making the page"):
        write_bytes(html, render_page(*content).encode(errors="replace"))
    note(f"Wrote {html} ({html.stat().st_size / 1e6:.2f} MB): {html.resolve().as_uri()}")


def _values(subjects: list[Subject], seen: np.ndarray, sent: np.ndarray | None) -> dict[str, Any]:
    def values_of(subject: Subject) -> dict[str, Any]:
        outputs = subject.outputs(seen)
        chosen = subject.chosen(heads.masked(outputs, masks))
        return {"q_values": outputs, "greedy": chosen[:, 0] if heads.is_joint else chosen}

    first = subjects[0]
    heads, masks = first.heads, first.masks(seen, sent)
    return {
        "actions": first.action_names,
        "observation_names": first.observation_names,
        "observations": seen,
        "legal": None if masks is None else heads.legal(masks),
        **values_of(first),
        "compared": values_of(subjects[1]) if len(subjects) > 1 else None,
    }
