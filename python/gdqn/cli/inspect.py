"""`gdqn inspect`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import paths
from gdqn.atomic import write_bytes
from gdqn.cli import options
from gdqn.cli.agent_choice import EVALUATION_ARENAS, choose_model, open_game
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note, notes, report, results
from gdqn.cli.scores import describe
from gdqn.errors import GdqnError, suggest

if TYPE_CHECKING:
    import numpy as np
    from rich.console import RenderableType

    from gdqn.bridge.vec_env import GodotVecEnv
    from gdqn.inspector.subject import Subject

    # The observations, and what to print for people.
    Found = tuple[np.ndarray, list[RenderableType]]

OUR_EPISODES, OUTSIDE_EPISODES = 200, 50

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
    compare: Compare = None,
    obs: Obs = None,
    html: Html = None,
    episodes: Episodes = None,
    steps: Steps = None,
    interactive: Interactive = False,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    editor: options.Editor = False,
    seed: options.Seed = 0,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Show what an agent believes: its Q-values, in the terminal or as a page.

    MODEL may also be a run's checkpoint.pt, or a saved Q-table.

    Example: gdqn inspect --html agent.html
    """
    is_outside = bool(env_path or editor)
    _check_options(html, episodes, bool(steps or interactive), bool(obs), is_outside)
    subjects = [_load(model, level, is_outside or bool(obs))]
    if compare:
        subjects.append(_load(compare, level, True))
        subjects[0].check_comparable(subjects[1])
    if subjects[0].table and (is_outside or level or steps or interactive or episodes):
        raise GdqnError("A Q-table runs in no game. Use only --obs, --compare and --html with it.")
    if obs or subjects[0].table:
        seen, text = _from_file(subjects, obs, html, as_json)
    else:
        flags = {"level": level, "env_path": env_path, "editor": editor, "game_args": game_args}
        arenas = min(episodes or OUR_EPISODES, EVALUATION_ARENAS) if html else 1
        player = subjects[0].model
        with open_game(player, overrides, godot, seed=seed, n_envs=arenas, **flags) as env:
            for other in filter(None, (subject.model for subject in subjects[1:])):
                other.check_fits(env.layout)
            subjects = [subject.named_by(env.layout) for subject in subjects]
            if html:
                seen, text = _from_episodes(subjects, env, episodes, html)
            else:
                seen, text = _from_walk(subjects, env, steps, interactive, as_json)
    report(_values(subjects, seen) if as_json else {}, as_json, *text)


def _check_options(
    html: Path | None, episodes: int | None, walks: bool, has_file: bool, is_outside: bool
) -> None:
    if has_file and (walks or episodes or is_outside):
        raise GdqnError(
            "--obs starts no game. Leave out --steps, --interactive, --episodes, --env-path "
            "and --editor."
        )
    if html and walks:
        raise GdqnError("The page plays whole episodes. Leave out --steps and --interactive.")
    if episodes and not html:
        raise GdqnError("--episodes is for the page. Add --html OUT, or use --steps.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise GdqnError(f"--html writes a page, and {html} is not named as one. End it in .html.")


def _load(given: str | None, level: str | None, any_game: bool) -> Subject:
    load_torch()
    from gdqn.dqn.checkpoint import load_latest
    from gdqn.inspector.subject import Subject
    from gdqn.tabular.table import is_table, load_table

    path = paths.typed(given or "")
    if is_table(path) or path.suffix.lower() == ".json":
        return Subject.of_table(path, load_table(path))
    if path.suffix == ".pt":
        return Subject.of_model(load_latest(path))
    return Subject.of_model(choose_model(given, level, any_game))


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
        return seen, []
    if first.table and not obs and len(subjects) == 1:
        return seen, terminal.whole_table(first.table)
    q = np.array([subject.q_values(seen) for subject in subjects])
    return seen, [*terminal.legend(subjects), *terminal.many_rows(seen, q, first)]


def _from_episodes(
    subjects: list[Subject], env: GodotVecEnv, count: int | None, html: Path
) -> Found:
    import numpy as np

    from gdqn.dqn.evaluation import Score
    from gdqn.inspector.episodes import record
    from gdqn.inspector.survey import start_survey
    from gdqn.inspector.terminal import plain

    is_ours, about, program = env.fleet.is_our_game, env.envs[0].about, env.fleet.options.env_path
    count = count or (OUR_EPISODES if is_ours else OUTSIDE_EPISODES)
    title = program.stem if program else "The editor's game"
    if is_ours:
        title = f"{about['game']}: {Path(about['level']).stem}"
        start_survey(env)
    assert subjects[0].model
    with notes.status(f"Playing {count:,} episodes"):
        episodes = record(env, subjects[0].model, count)
    _write_page(html, title, subjects, episodes, env if is_ours else None)
    score = describe(Score.of([episode.ending for episode in episodes if episode.ending]))
    seen = np.concatenate([episode.observations for episode in episodes])
    return seen, [plain(line).plain for line in score.split("\n")]


def _write_page(html: Path, *content: Any) -> None:
    from gdqn.inspector.page import render_page

    with notes.status("Making the page"):
        write_bytes(html, render_page(*content).encode(errors="replace"))
    note(f"Wrote {html} ({html.stat().st_size / 1e6:.2f} MB): {html.resolve().as_uri()}")


def _from_walk(
    subjects: list[Subject], env: GodotVecEnv, steps: int | None, interactive: bool, as_json: bool
) -> Found:
    from gdqn.inspector.terminal import legend
    from gdqn.inspector.walk import walk

    def show(part: RenderableType) -> None:
        if interactive or not as_json:
            (notes if as_json else results).print(part)

    for line in legend(subjects):
        show(line)
    if interactive:
        names = subjects[0].action_names
        return walk(env, subjects, steps, show, lambda greedy: _ask(names, greedy)), []
    return walk(env, subjects, steps or 1, show), []


def _ask(names: list[str], greedy: int) -> int:
    from gdqn.inspector.terminal import plain
    from gdqn.inspector.walk import Quit

    labels = [name.lower() for name in names]
    choices = {"": greedy} | {x: n for n, label in enumerate(labels) for x in (str(n), label)}
    prompt = plain(f"Enter takes {names[greedy]}. Or type an action, or q to quit: ")
    while True:
        try:
            answer = notes.input(prompt).strip().lower()
        except EOFError:
            raise Quit from None
        if answer in choices:
            return choices[answer]
        if answer in ("q", "quit"):
            raise Quit
        notes.print(plain(f"There is no action '{answer}'. {suggest(answer, labels)}"))


def _values(subjects: list[Subject], seen: np.ndarray) -> dict[str, Any]:
    first, *others = (
        {"q_values": q, "greedy": q.argmax(axis=1)}
        for q in (subject.q_values(seen) for subject in subjects)
    )
    names = {
        "actions": subjects[0].action_names,
        "observation_names": subjects[0].observation_names,
    }
    return names | {"observations": seen} | first | {"compared": others[0] if others else None}
