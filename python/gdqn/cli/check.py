"""`gdqn check`."""

import contextlib
import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn.cli import events, options
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note, notes, report
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.check.cost import Cost
    from gdqn.check.finding import Finding
    from gdqn.check.random_play import RandomPlay


def command(
    level: options.Level = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    env_path: options.EnvPath = None,
    editor: options.Editor = False,
    seconds: Annotated[
        float,
        typer.Option(min=0.1, max=3600, help="Of play. Up to four times that if a check needs it."),
    ] = 4.0,
    timesteps: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Play this many steps, however long that takes."),
    ] = None,
    seed: options.Seed = 0,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Play a game at random, and say what would keep an agent from learning it.

    It exits with 1 if it finds a fault.

    Example: gdqn check --project my_game
    """
    from gdqn.bridge.fleet import Fleet
    from gdqn.check.errors import printed_errors, stopping_error
    from gdqn.dqn.config import chosen_settings, resolve

    flags = {
        "level": level,
        "env_path": env_path,
        "editor": editor or None,
        "game_args": game_args,
        "project": project,
        "scene": scene,
        "copies": copies,
        "seed": seed,
    }
    chosen = chosen_settings(None, flags, overrides or ())
    findings: list[Finding] = []
    facts: dict[str, Any] = {"steps": 0, "behaviors": {}, "unchecked": [], "cost": None}
    with contextlib.closing(Fleet(resolve(chosen), godot, _note_unless_error)) as fleet:
        load_torch()
        try:
            _play(fleet, chosen, seconds, timesteps, findings, facts)
        except GdqnError as error:
            findings.insert(0, stopping_error(error))
    findings = [*printed_errors(fleet), *findings]
    findings.sort(key=lambda finding: finding.level != "fault")
    _report(findings, facts, as_json)


def _note_unless_error(message: str) -> None:
    """The game's errors are told once, as findings."""
    if not message.startswith("The game reports:"):
        note(message)


def _play(
    fleet: Fleet,
    chosen: dict[str, Any],
    seconds: float,
    timesteps: int | None,
    findings: list[Finding],
    facts: dict[str, Any],
) -> None:
    """Adds to `findings` and `facts` as it goes, so that an error loses none."""
    from gdqn.check import cost
    from gdqn.check.examine import examine, unsettled
    from gdqn.check.random_play import RandomPlay
    from gdqn.dqn.config import resolve_connected

    fleet.connect()
    note("Playing at random.")
    with notes.status("Checking"):
        game = RandomPlay(fleet)
        if timesteps:
            game.play_steps(timesteps)
        else:
            game.play_for(seconds)
        plays = game.plays
        findings += examine(plays)
        facts |= {"steps": game.steps, "behaviors": _behaviors(game, fleet)}
        facts["unchecked"] = unsettled(plays)
        config = resolve_connected(chosen | {"n_envs": fleet.options.n_envs}, fleet)
        facts["cost"] = cost.measure_cost(config, fleet, game.seconds / game.steps)
    findings += cost.findings(facts["cost"], fleet)


def _behaviors(game: RandomPlay, fleet: Fleet) -> dict[str, dict[str, Any]]:
    behaviors = {}
    for name, play in game.plays.items():
        inputs = zip(play.layout.observation_names, play.is_constant, strict=True)
        behaviors[name] = {
            "agents": fleet.agent_counts[name],
            "inputs": play.layout.width,
            "constant_inputs": [label for label, is_constant in inputs if is_constant],
            "outcomes": dict(game.outcomes[name].most_common()),
        }
    return behaviors


def _report(findings: list[Finding], facts: dict[str, Any], as_json: bool) -> None:
    faults = sum(finding.level == "fault" for finding in findings)
    for finding in findings:
        events.emit("finding", **dataclasses.asdict(finding))
    verdict = _counted(faults, "fault") if faults else "No faults"
    if warnings := len(findings) - faults:
        verdict += f", {_counted(warnings, 'warning')}"
    summary = "\n".join([*_described(facts), f"{verdict}."])
    values = {"ok": not faults, "findings": findings, **facts, "summary": summary}
    report(values, as_json, "\n\n".join([*map(str, findings), summary]))
    if faults:
        raise typer.Exit(1)


def _described(facts: dict[str, Any]) -> list[str]:
    from gdqn.check.finding import listed

    lines = [f"Played {facts['steps']:,} steps at random."] if facts["steps"] else []
    for name, own in facts["behaviors"].items():
        whose = f"'{name}': " if len(facts["behaviors"]) > 1 else ""
        inputs = _counted(own["inputs"], "input")
        if own["constant_inputs"]:
            inputs += f" ({len(own['constant_inputs']):,} constant)"
        endings = listed([f"{outcome} {count:,}" for outcome, count in own["outcomes"].items()])
        agents = _counted(own["agents"], "agent")
        lines.append(f"{whose}{agents}, {inputs}. Endings: {endings or 'none'}.")
    if facts["unchecked"]:
        unchecked = ", ".join(facts["unchecked"])
        lines.append(
            f"That was too little play to judge the {unchecked}. Raise --seconds or --copies."
        )
    return lines + ([_cost_line(facts["cost"])] if facts["cost"] else [])


def _cost_line(cost: Cost) -> str:
    from gdqn.check.cost import duration

    return (
        f"A step costs {cost.seconds_per_step * 1e6:,.0f} µs. Training makes about "
        f"{cost.training_steps_per_second:,.0f} steps/s, so {cost.training_steps:,} steps take "
        f"about {duration(cost.training_seconds)}."
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
