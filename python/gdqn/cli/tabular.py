"""`gdqn tabular`: learn a Q-table and show it, or compare ways to learn one."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn.atomic import write_bytes
from gdqn.cli import options
from gdqn.cli.output import note, report
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.tabular.config import Config
    from gdqn.tabular.problems import Problem
    from gdqn.tabular.table import QTable

DEFAULT_SEEDS = 10

ConfigFile = Annotated[
    Path | None,
    typer.Argument(help="A YAML file. Default: the environment's tuned settings."),
]
Env = Annotated[
    str | None,
    typer.Option(
        metavar="ID",
        help="frozen_lake (the default), frozen_lake_8x8, taxi, cliff_walking, dyna_maze, "
        "maximization_bias, cart_pole, or any Gymnasium id.",
    ),
]
Algo = Annotated[
    str | None, typer.Option(help="q_learning, sarsa, monte_carlo, double_q or dyna_q.")
]
Slippery = Annotated[
    bool | None, typer.Option("--slippery/--no-slippery", help="Whether FrozenLake's ice slips.")
]
Map = Annotated[Path | None, typer.Option("--map", help="Your own FrozenLake: rows of S, F, H, G.")]
Episodes = Annotated[int | None, typer.Option(help="How many episodes to learn from.")]
Compare = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Compare algorithms, `all` of them, or KEY=A,B of a setting."),
]
Seeds = Annotated[
    int | None,
    typer.Option(min=1, max=100_000, help=f"Seeds to repeat on; {DEFAULT_SEEDS} with --compare."),
]
Plot = Annotated[Path | None, typer.Option(metavar="DIR", help="Draw pictures into this folder.")]
Save = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the table, as JSON.")]
Load = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Show and score a saved table. No learning.")
]


def command(
    config: ConfigFile = None,
    env: Env = None,
    algo: Algo = None,
    slippery: Slippery = None,
    map_file: Map = None,
    episodes: Episodes = None,
    seed: options.Seed = None,
    settings: options.Set = None,
    compare: Compare = None,
    seeds: Seeds = None,
    plot: Plot = None,
    save: Save = None,
    load: Load = None,
    as_json: options.Json = False,
) -> None:
    """Learn a Q-table for FrozenLake or another small problem. Needs no Godot.

    Prints the table, its policy, and how far both are from the exact answer.

    Example: gdqn tabular --slippery --plot pictures
    """
    from gdqn.settings import parse_overrides
    from gdqn.tabular.config import load_config

    flags = {"env": env, "algo": algo, "slippery": slippery, "map": map_file}
    given = (flags | {"episodes": episodes, "seed": seed}).items()
    changes = {key: value for key, value in given if value is not None}
    changes |= parse_overrides(settings or [])
    if (compare or seeds) and (save or load):
        raise GdqnError("--save and --load take one table. Leave out --compare and --seeds.")
    if load and (config or save):
        raise GdqnError("A saved table brings its own config. Leave out CONFIG and --save.")
    _prepare_outputs(plot, save)
    if load:
        _show_saved(load, changes, plot, as_json)
    elif compare or seeds:
        _compare(config, changes, compare, seeds or DEFAULT_SEEDS, plot, as_json)
    else:
        _learn(load_config(config, changes), save, plot, as_json)


def _prepare_outputs(plot: Path | None, save: Path | None) -> None:
    """Finds a bad path before the work is done, not after."""
    from gdqn.tabular.table import is_table

    if save and save.exists():
        is_empty_file = save.is_file() and not save.stat().st_size
        if not (is_table(save) or is_empty_file):
            raise GdqnError(f"{save} exists and is not a Q-table. Give --save another file name.")
    for folder in filter(None, [plot, save and save.parent]):
        folder.mkdir(parents=True, exist_ok=True)


def _learn(config: Config, save: Path | None, plot: Path | None, as_json: bool) -> None:
    from gdqn.tabular.comparison import measure, window_means
    from gdqn.tabular.problems import make_problem
    from gdqn.tabular.table import QTable, save_table
    from gdqn.tabular.training import train

    problem = make_problem(config)
    note(f"{problem.title}: {config.algo}, {config.episodes:,} episodes, seed {config.seed}")
    run = train(problem.world, config)
    table = QTable(
        run.q, run.visited, problem.actions, problem.title, problem.map, config.model_dump()
    )
    if save:
        save_table(table, save)
        note(f"Saved {save}")
    if plot:
        curve = window_means(measure(run, config.curve), config.episodes_per_point)
        _draw_curves({config.algo: curve[None]}, config, problem.title, plot / "learning.png")
    steps = int(run.lengths.sum())
    facts = {"steps_per_second": run.steps_per_second, "final_epsilon": run.final_epsilon}
    line = (
        f"{steps:,} steps at {run.steps_per_second:,.0f} a second. "
        f"Final epsilon {run.final_epsilon:.3g}."
    )
    _show(table, problem, config, facts | {"steps": steps}, line, plot, as_json)


def _show_saved(path: Path, changes: dict[str, Any], plot: Path | None, as_json: bool) -> None:
    from gdqn.tabular.config import config_of_table
    from gdqn.tabular.problems import make_problem
    from gdqn.tabular.table import load_table

    table = load_table(path)
    config = config_of_table(table.config, changes)
    problem = make_problem(config)
    shape = len(problem.world.action_counts), len(problem.actions)
    if table.q.shape != shape or table.map != problem.map:
        raise GdqnError(
            f"{path} is for {table.env}, with {len(table.q)} states, and does not fit this "
            f"{problem.title}, with {shape[0]}. Leave out the options that change the environment."
        )
    line = f"Learned on {table.env}; scored on {problem.title}."
    _show(table, problem, config, {"steps_per_second": None}, line, plot, as_json)


def _show(
    table: QTable,
    problem: Problem,
    config: Config,
    facts: dict[str, Any],
    headline: str,
    plot: Path | None,
    as_json: bool,
) -> None:
    from gdqn.tabular.assessment import assess
    from gdqn.tabular.summary import assessment_text
    from gdqn.tabular.text import policy_text, values_text

    if plot:
        from gdqn.tabular.pictures import png, value_figure

        _write_picture(plot / "values.png", png(value_figure(table)))
    assessment = assess(problem, table.q, config)
    scores = asdict(assessment)
    values = scores.pop("sampled") | scores | facts
    values |= {"actions": table.actions, "policy": table.policy, "q_table": table.q}
    parts = [values_text(table), policy_text(table), headline]
    parts.append(assessment_text(assessment, config.gamma))
    report(values | {"config": config.model_dump()}, as_json, "\n\n".join(filter(None, parts)))


def _compare(
    path: Path | None,
    changes: dict[str, Any],
    choices: str | None,
    seeds: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    from gdqn.tabular.comparison import run_trial, variants
    from gdqn.tabular.config import load_config
    from gdqn.tabular.exact import optimal_score
    from gdqn.tabular.problems import make_problem
    from gdqn.tabular.summary import comparison_text, trial_figures

    config = load_config(path, changes)
    recipes = variants(choices or config.algo, lambda varied: load_config(path, changes | varied))
    problem, trials = make_problem(config), {}
    for name, recipe in recipes.items():
        note(f"{problem.title}: {name}, {config.episodes:,} episodes on each of {seeds:,} seeds")
        trials[name] = run_trial(problem, recipe, seeds)
    if plot:
        curves = {name: trial.curves for name, trial in trials.items()}
        _draw_curves(curves, config, f"{problem.title}, {seeds:,} seeds", plot / "comparison.png")
    optimum = optimal_score(problem.mdp, config.gamma) if problem.mdp else None
    results = {name: trial_figures(trial) for name, trial in trials.items()}
    values = {"seeds": seeds, "results": results, "optimum": optimum, "config": config.model_dump()}
    report(values, as_json, comparison_text(trials, optimum, config))


def _draw_curves(curves: dict[str, Any], config: Config, title: str, path: Path) -> None:
    from gdqn.tabular.comparison import CURVE_LABELS
    from gdqn.tabular.pictures import curve_figure, png

    figure = curve_figure(curves, config.episodes_per_point, CURVE_LABELS[config.curve], title)
    _write_picture(path, png(figure))


def _write_picture(path: Path, content: bytes) -> None:
    write_bytes(path, content)
    note(f"Drew {path}")
