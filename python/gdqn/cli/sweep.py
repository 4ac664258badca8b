"""`gdqn sweep`."""

import enum
import functools
import importlib.util
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import paths
from gdqn.atomic import check_writable
from gdqn.cli import options
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note, report
from gdqn.errors import GdqnError
from gdqn.shell import command_line

if TYPE_CHECKING:
    from gdqn.dqn.config import TrainConfig
    from gdqn.sweep.plan import Plan

FOLDER = paths.SWEEPS
DEFAULT_TRIALS = 20


class Cost(enum.StrEnum):
    seconds = "seconds"
    cpu_seconds = "cpu_seconds"
    timesteps = "timesteps"


def command(
    config: Annotated[
        str | None, typer.Argument(help="The config to start from, as for `gdqn train`.")
    ] = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    trials: Annotated[
        int | None,
        typer.Option(min=1, help=f"Trials of all workers together. Default: {DEFAULT_TRIALS}."),
    ] = None,
    seeds: Annotated[
        str | None, typer.Option(help="Each trial's seeds: a count, or 0,1,2, or 0-2.")
    ] = None,
    seeds_only: Annotated[
        bool, typer.Option("--seeds-only", help="Search nothing: train once with each seed.")
    ] = False,
    space: Annotated[
        Path | None, typer.Option(help="A YAML search space. Default: configs/sweep/default.yaml.")
    ] = None,
    cost: Annotated[
        Cost, typer.Option(case_sensitive=False, help="What to minimise, if a stop mark is set.")
    ] = Cost.seconds,
    storage: Annotated[
        str, typer.Option(envvar="GDQN_STORAGE", help="An SQLite file, or a PostgreSQL URL.")
    ] = (FOLDER / "studies.db").as_posix(),
    study: Annotated[
        str | None, typer.Option(help="The study's name. Default: made from the settings.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help=f"The best config. Default: {FOLDER}/STUDY.yaml."),
    ] = None,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Tune hyperparameters, or repeat seeds, on one machine or many.

    It seeks the best final score or, if stop_success_rate or stop_mean_reward is set, the
    shortest time to that mark. The same command again carries on, or joins as another worker.

    Example: gdqn sweep --trials 20 --set stop_success_rate=0.99
    """
    _need("optuna")
    from gdqn.dqn.config import chosen_settings
    from gdqn.settings import parse_overrides
    from gdqn.sweep.plan import Plan, parse_seeds
    from gdqn.sweep.space import DEFAULT_SPACE, read_space
    from gdqn.sweep.storage import parse_url

    url = parse_url(storage)
    if url.get_backend_name() != "sqlite":
        _need("psycopg")
    if seeds_only and (space or trials):
        raise GdqnError("--seeds-only runs one trial a seed. Leave out --space and --trials.")
    seed_list = parse_seeds(seeds or "0-2") if seeds or seeds_only else None
    flags = {
        "level": level,
        "env_path": env_path,
        "game_args": game_args,
        "project": project,
        "scene": scene,
        "copies": copies,
    }
    base = _base_config(chosen_settings(config, flags, overrides or ()), godot)
    searched = {} if seeds_only else read_space(space or DEFAULT_SPACE, base)
    fixed = parse_overrides(overrides or ())
    searched = {key: span for key, span in searched.items() if not _is_set(key, fixed)}
    if not searched and not seeds_only:
        raise GdqnError("--set fixes every key of the search space. Use --seeds-only.")
    plan = Plan(base, searched, seed_list or [base.seed], cost.value)
    count = len(plan.seeds) if seeds_only else trials or DEFAULT_TRIALS
    result = _sweep(plan, url, study or plan.default_name(), count, out, godot)
    report(result, as_json, _summary(result, plan))


def _need(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise GdqnError(
            f"gdqn sweep needs {package}, which is optional. In gdqn's folder, install it with: "
            'pip install ".[sweep]"'
        )


def _is_set(key: str, values: Any) -> bool:
    head, _, rest = key.partition(".")
    return head in values and (not rest or _is_set(rest, values[head]))


def _base_config(chosen: dict[str, Any], godot: Path | None) -> TrainConfig:
    """Starts the game once: its defaults depend on what it is."""
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.config import resolve, resolve_connected

    if resolve(chosen).editor:
        raise GdqnError("A sweep starts the game for each trial. Give --project or --env-path.")
    with Fleet(resolve(chosen | {"n_parallel": 1}), godot, note) as fleet:
        fleet.connect()
        return resolve_connected(chosen, fleet)


def _sweep(
    plan: Plan, url: Any, name: str, count: int, out: Path | None, godot: Path | None
) -> dict[str, Any]:
    from gdqn.bridge.fleet import open_project
    from gdqn.sweep import results
    from gdqn.sweep.storage import open_study, shown

    out = out or FOLDER / (re.sub(r"[^\w-]", "_", name) + ".yaml")
    check_writable(out)
    # Every trial plays the project as it is now, however it is edited meanwhile.
    project = open_project(plan.base, godot, lambda _message: None) if plan.base.project else None
    with open_study(url, name, plan) as study:
        load_torch()
        from gdqn.sweep.attempt import train_once
        from gdqn.sweep.worker import finished, work

        def standings() -> dict[str, Any]:
            rows = [results.row_of(trial) for trial in finished(study, plan)]
            best = next(iter(results.ranked(rows, plan)), None)
            if best:
                results.write_config(out, plan, best)
            return {"trials": rows, "best": best, "out": str(out) if best else None}

        note(f"Study {name} in {shown(url)}: {len(finished(study, plan))} of {count} trials done.")
        train = functools.partial(train_once, godot=godot, project=project)
        for trial in work(study, plan, count, train):
            note(results.line(results.row_of(trial), plan))
            standings()
        result = standings()
    spread = None if plan.space else results.spread(result["trials"])
    about = {"study": name, "storage": shown(url), "objective": plan.objective}
    return {**about, **result, "spread": spread}


def _summary(result: dict[str, Any], plan: Plan) -> str:
    from gdqn.sweep import results

    rows = result["trials"]
    kept = results.ranked(rows, plan)
    if not kept:
        return (
            f"None of the {len(rows)} trials ran to a result, so no config was written. "
            "Raise total_timesteps, or lower the stop mark."
        )
    if plan.space:
        lines = [f"{len(rows)} trials, {len(rows) - len(kept)} of them pruned. The best:"]
        lines += [results.line(row, plan) for row in kept[:3]]
    else:
        middle, low, high = (results.amount(value, plan) for value in result["spread"].values())
        lines = [results.line(row, plan) for row in rows]
        lines += [f"{len(kept)} of {len(rows)} seeds: median {middle}, from {low} to {high}."]
    return "\n".join([*lines, "Next:", "  " + command_line("gdqn", "train", result["out"])])
