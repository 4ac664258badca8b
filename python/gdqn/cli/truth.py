"""`gdqn truth`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import bundled
from gdqn.atomic import check_writable, write_bytes
from gdqn.cli import options
from gdqn.cli.game_choice import open_game
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note, notes, report
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.inspector.truth import Accuracy, Learned, Truth

LEVEL = bundled.LISTED_LEVEL


def command(
    model: Annotated[
        str | None,
        typer.Argument(help="Check this zip or run, and train no network.", show_default=False),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(help=f"{LEVEL}, or the .tres file of another level with one board."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Draw it into a .png file.")
    ] = None,
    seed: options.Seed = None,
    timesteps: Annotated[
        str | None, typer.Option(metavar="N", help="How many transitions the network learns from.")
    ] = None,
    overrides: options.Set = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Train a Q-table and a DQN on a small level, and check both against the exact Q*.

    The game lists every transition, and value iteration solves them.

    Example: gdqn truth --plot truth.png --set double_q=false
    """
    if plot and plot.suffix.lower() != ".png":
        raise GdqnError(f"--plot writes a picture, and {plot} is not named as one. End it in .png.")
    if plot:
        check_writable(plot)
    if model and timesteps:
        raise GdqnError("With a MODEL, no network is trained. Leave out --timesteps.")
    if model:
        truth, network = _check(model, level, overrides, godot)
    else:
        extra = [f"total_timesteps={timesteps}"] if timesteps else []
        flags = {"level": level, "seed": seed}
        truth, network = _train(flags, [*extra, *(overrides or ())], godot)
    from gdqn.inspector.truth import learn_table
    from gdqn.inspector.truth_views import truth_figure, truth_text
    from gdqn.tabular.pictures import png

    with notes.status("Learning the table"):
        learned = {"table": learn_table(truth, seed or 0), "network": network}
    time = truth.richest_moment()
    if plot:
        write_bytes(plot, png(truth_figure(truth, learned, time)))
        note(f"Drew {plot}")
    values = {"gamma": truth.gamma, "states": truth.listing.states, "q_star": truth.q}
    values |= {name: _figures(truth, result) for name, result in learned.items()}
    report(values, as_json, *truth_text(truth, learned, time))


def _train(flags: dict[str, Any], changes: list[str], godot: Path | None) -> tuple[Truth, Learned]:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.config import chosen_settings, resolve

    config = resolve(chosen_settings(LEVEL, flags, changes))
    if config.history:
        raise GdqnError("A listed state has no past. Leave out history.")
    with Fleet(config, godot, note) as fleet, notes.status("Listing the states") as status:
        load_torch()
        from gdqn.inspector.survey import list_states
        from gdqn.inspector.truth import Truth, learn_network

        def show(steps: int, found: Accuracy) -> None:
            status.update(f"The network: {steps:,} steps, {found.optimal_actions:.1%} optimal")

        fleet.connect()
        truth = Truth(list_states(fleet), config.gamma)
        return truth, learn_network(truth, fleet, config, show)


def _check(
    given: str, level: str | None, overrides: list[str] | None, godot: Path | None
) -> tuple[Truth, Learned]:
    load_torch()
    from gdqn.dqn.loading import load_model
    from gdqn.inspector.survey import list_states
    from gdqn.inspector.truth import Learned, Truth

    model = load_model(given)
    if model.metadata and not model.metadata.level:
        raise GdqnError(
            f"{model.path} is from another game. Give one trained with --level {LEVEL}."
        )
    level = level or (None if model.metadata else LEVEL)
    with open_game(model, overrides, godot, level=level, n_envs=1) as fleet:
        for layout in fleet.layouts.values():
            model.check_fits(layout)
        listing = list_states(fleet)
    q = model.q_values(listing.observations)
    return Truth(listing, model.gamma), Learned(q, model.timesteps, {})


def _figures(truth: Truth, result: Learned) -> dict[str, Any]:
    history = [{"steps": steps, **asdict(found)} for steps, found in result.history.items()]
    learned = {"steps": result.steps, "q_values": result.q, "history": history}
    return asdict(truth.accuracy(result.q)) | learned
