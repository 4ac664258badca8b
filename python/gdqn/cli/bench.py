"""`gdqn bench`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from gdqn.cli import options
from gdqn.cli.output import note, report
from gdqn.errors import GdqnError

SUITES_HELP = (
    "games, official, tutorial, highway, speed, limit, copies, rays, cartpole, acrobot, commands, "
    "inference, tabular, or all. With none, the page is written from earlier results."
)


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SUITE]...", help=SUITES_HELP)
    ] = None,
    games: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="A folder of exported games, for `games`."),
    ] = None,
    minutes: Annotated[
        float, typer.Option(min=0.1, max=1440, help="How long each peer trains in `games`.")
    ] = 3,
    godot_rl_addon: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Godot RL Agents' addon, for `rays`."),
    ] = None,
    env_path: Annotated[
        Path | None, typer.Option(help="The outside game, for `official` and `tutorial`.")
    ] = None,
    config: Annotated[
        str | None, typer.Option(help="gdqn's config there. Default: official_cross_the_road.")
    ] = None,
    mark: Annotated[float, typer.Option(help="The mean reward to reach there.")] = 1.5,
    sbx_python: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The Python of an environment with SBX."),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How many runs of each.")] = 3,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Run only this contender, such as gdqn. Repeatable."),
    ] = None,
    cap: Annotated[float, typer.Option(min=1, help="Seconds after which a run has missed.")] = 600,
    smoke: Annotated[
        bool, typer.Option("--smoke", help="One tiny run of each, kept in RESULTS/smoke.")
    ] = False,
    results: Annotated[
        Path, typer.Option(file_okay=False, help="The folder of raw results, a file a suite.")
    ] = Path("logs/bench"),
    page: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The page to fill. Default: RESULTS/benchmarks.md."),
    ] = None,
    overrides: options.Set = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Time gdqn and its peers in turn, and write the tables and learning curves.

    Run it on a quiet machine. Each suite's results are merged with the earlier ones.

    Example: gdqn bench speed limit
    """
    from gdqn.bench import suites
    from gdqn.bench.page import read_page
    from gdqn.bench.setup import Setup

    if smoke:  # Smoke figures mean nothing, so they never reach the real page.
        results, page, seeds = results / "smoke", None, 1
    page = page or results / "benchmarks.md"
    # If the page or the earlier results cannot be read, say so before the long runs.
    read_page(page)
    suites.read_all(results)
    if godot:  # The commands that are timed must use it too.
        os.environ["GODOT"] = str(godot.absolute()) if godot.exists() else str(godot)
    with tempfile.TemporaryDirectory(prefix="gdqn-bench-") as work:
        setup = Setup(
            Path(work),
            seeds=seeds,
            smoke=smoke,
            cap_seconds=cap,
            env_path=env_path,
            games=games,
            minutes=minutes,
            godot_rl_addon=godot_rl_addon,
            # An environment's Python is a link. Resolving it would leave the environment.
            sbx_python=sbx_python and sbx_python.absolute(),
            godot=godot,
            config=config,
            overrides=overrides or [],
            mark=mark,
            only=only or [],
            tell=note,
        )
        chosen = suites.chosen(names or [], setup)
        for name in chosen:
            suites.run_suite(name, setup, results)
    _publish(suites.read_all(results), chosen, results, page, as_json)


def _publish(
    found: dict[str, Any], chosen: list[str], results: Path, page: Path, as_json: bool
) -> None:
    from rich.markdown import Markdown

    from gdqn.bench import targets
    from gdqn.bench.page import table, write_page

    if not found:
        raise GdqnError(f"There are no results in {results}. Name a suite: gdqn bench speed")
    write_page(page, found)
    parts = [f"**{name}**\n\n{table(name, found[name])}" for name in chosen]
    rows = [row._asdict() for row in targets.rows(found)]
    report(
        {"results": str(results), "page": str(page), "targets": rows, "suites": found},
        as_json,
        Markdown("\n\n".join([*parts, targets.table(found)])),
        f"The raw results are in {results}, and the tables in {page}.",
    )
