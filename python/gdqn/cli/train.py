"""`gdqn train`."""

import contextlib
import dataclasses
import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import bundled, paths
from gdqn.cli import events, options
from gdqn.cli.game_choice import suggest_copies, tell_of_hidden_errors, watched
from gdqn.cli.hints import command_path, next_commands
from gdqn.cli.output import note, report, show
from gdqn.cli.scores import describe_each
from gdqn.cli.train_offline import train_offline
from gdqn.cli.train_setup import prepare_run
from gdqn.errors import GdqnError
from gdqn.shell import command_line

if TYPE_CHECKING:
    from gdqn.check.finding import Finding
    from gdqn.dqn.progress import Status
    from gdqn.dqn.scoresheet import Scoresheet
    from gdqn.dqn.training import Run

SCORE_KEYS = ("success_rate", "mean_reward", "reward_per_step", "behaviors")


class Bridge(StrEnum):
    GDQN = "gdqn"
    GODOT_RL = "godot-rl"


def command(
    config: Annotated[
        str | None,
        typer.Argument(
            help="A YAML file, or a shipped config's name. Keys left out keep their defaults.",
            show_default=False,
        ),
    ] = None,
    level: options.Level = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    env_path: options.EnvPath = None,
    editor: options.Editor = False,
    run_dir: Annotated[
        Path | None, typer.Option(help=f"Default: {paths.DEFAULT_RUN.as_posix()}.", file_okay=False)
    ] = None,
    seed: options.Seed = None,
    timesteps: Annotated[
        str | None, typer.Option(metavar="N", help="How many transitions, such as 500000 or 2e6.")
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(
            metavar="M", help="How long, evaluations included. On --resume, how much more."
        ),
    ] = None,
    overrides: options.Set = None,
    from_model: Annotated[
        Path | None,
        typer.Option("--from", metavar="MODEL", help="Start with this model's or run's weights."),
    ] = None,
    demos: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Learn from the play in this file of `gdqn record`."),
    ] = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Learn from --demos alone, with no game running.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on from the run's checkpoint.")
    ] = False,
    viz: Annotated[bool, typer.Option("--viz", help="Watch the training in a window.")] = False,
    bridge: Annotated[
        Bridge | None,
        typer.Option(
            case_sensitive=False,
            help="godot-rl goes through its StableBaselinesGodotEnv. Default: gdqn's faster link.",
        ),
    ] = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Train a DQN agent on the game that comes with gdqn, or on your own.

    Ctrl+C saves a checkpoint. An earlier run in the same folder is kept.

    Example: gdqn train --set learning_rate=1e-3
    """
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn import run_folder
    from gdqn.dqn.config import chosen_settings, resolve
    from gdqn.dqn.record import resumed_settings

    started = time.monotonic()
    flags = {
        "level": level,
        "project": project,
        "scene": scene,
        "copies": copies,
        "env_path": env_path,
        "seed": seed,
        "game_args": game_args,
        "minutes": minutes,
    }
    flags |= {"editor": editor or None, "viz": viz or None, "bridge": bridge and bridge.value}
    flags |= {"from_model": from_model, "demos": demos, "offline": offline or None}
    extra = [f"total_timesteps={timesteps}"] if timesteps else []
    chosen = chosen_settings(config, flags, [*extra, *(overrides or ())])
    has_new_budget = chosen.get("minutes") is not None
    with contextlib.ExitStack() as stack:
        if resume and from_model:
            raise GdqnError("--from starts a new run, and --resume carries one on. Give only one.")
        if resume:
            recent = run_folder.recent_runs(lambda folder: [folder / run_folder.CONFIG])
            folder = run_dir or next(iter(recent), paths.DEFAULT_RUN)
            chosen = resumed_settings(folder, chosen)
            stack.enter_context(run_folder.claim_existing(folder))
            note(f"Resuming {folder}.")
        if resolve(chosen).offline:
            train_offline(chosen, run_dir, folder if resume else None, has_new_budget, as_json)
            return
        fleet = stack.enter_context(watched(Fleet(resolve(chosen), godot, note)))
        tell_of_hidden_errors(fleet)
        run = prepare_run(fleet, chosen, folder if resume else None, has_new_budget, stack)
        run.length.started = started
        _announce(run)
        if not resume:
            folder = stack.enter_context(run_folder.claim_new(run_dir or paths.DEFAULT_RUN, note))
        final = _train(run, folder)
    summary = final.summary()
    result = {
        "run_dir": folder,
        "timesteps": run.history.timesteps,
        "seconds": time.monotonic() - started,
        "steps_per_second": run.progress.steps_per_second,
        **{key: summary[key] for key in SCORE_KEYS if key in summary},
        "still_improving": run.length.is_still_improving(),
        "game_errors": fleet.log.error_count,
    }
    if run.league:
        result["elo"] = {name: max(own.values()) for name, own in run.history.ratings.items()}
    report(result, as_json, _summary(result, run, final))


def _announce(run: Run) -> None:
    """Says what is about to happen, above all when nothing will be learned."""
    from gdqn.dqn.config import AUTO_STEP_CAP

    fleet, total, done = run.fleet, run.config.total_timesteps, run.history.timesteps
    if run.length.is_spent() and done:
        note(
            f"The run already has {done:,} steps, so it is only scored again. To train on, give "
            "a larger total with --timesteps, or more time with --minutes."
        )
        return
    count = fleet.options.process_count()
    note(f"Training {run.n_agents} agents in {count} process{'es' if count > 1 else ''}.")
    for name, layout in fleet.layouts.items():
        subject = f"'{name}'" if len(fleet.layouts) > 1 else "The game"
        note(f"{subject} has {layout.summary()}.")
    if fleet.profile.link_version == 1 and fleet.profile.action_repeat:
        note(
            "The game has an older gdqn addon, which mixes up episodes that end between two "
            "decisions. Run `gdqn install-addon` on its project, and export it again."
        )
    if run.length.is_open:
        note(
            f"It trains until it no longer improves, for at most {AUTO_STEP_CAP:,} steps. "
            "--minutes or --timesteps sets a budget instead."
        )
    if isinstance(total, int) and total <= run.config.learning_starts:
        note(
            f"Nothing will be learned: the first {run.config.learning_starts:,} steps are random "
            "play. Raise --timesteps, or lower learning_starts."
        )
    suggest_copies(fleet)


def _train(run: Run, folder: Path) -> Scoresheet:
    from gdqn.check.watch import Watch
    from gdqn.cli.training_bar import TrainingBar
    from gdqn.cli.training_events import TrainingEvents
    from gdqn.dqn.progress import Listener
    from gdqn.dqn.run_folder import CHECKPOINT

    stream, watch = TrainingEvents(run, folder), Watch(run, _tell_of_finding)

    def on_status(status: Status) -> None:
        bar.show_status(status)
        stream.tell_of_status(status)

    try:
        with TrainingBar() as bar:
            listener = Listener(on_status, bar.show_evaluation, note, watch.see_round)
            return run.train(folder, listener)
    except KeyboardInterrupt, GdqnError, OSError:
        if (folder / CHECKPOINT).exists():
            again = command_line("gdqn", "train", "--resume", "--run-dir", command_path(folder))
            show(f"Training stopped. Carry on from its checkpoint with:\n  {again}")
        raise
    finally:
        stream.tell_of_points()
        if (folder / CHECKPOINT).exists():
            stream.tell_of_checkpoint()


def _tell_of_finding(finding: Finding) -> None:
    events.emit("finding", **dataclasses.asdict(finding))
    show(str(finding))


def _summary(result: dict[str, Any], run: Run, final: Scoresheet) -> str:
    commands, trend = next_commands(run, result["run_dir"]), ""
    if result["still_improving"] and run.fleet.profile.name != bundled.NAME:
        more = [] if run.length.is_open else ["--minutes", f"{max(result['seconds'] / 60, 1):.0f}"]
        folder = command_path(result["run_dir"])
        trend = "It was still improving. To train on:\n  "
        trend += command_line("gdqn", "train", "--resume", "--run-dir", folder, *more) + "\n"
    where = "on fresh episodes"
    if run.league:
        ratings = " and ".join(f"{rating:,.0f}" for rating in result["elo"].values())
        where = f"rated {ratings} Elo above random play, against the run's middle snapshot"
    return (
        f"Trained for {result['timesteps']:,} steps in {result['seconds']:.1f} s. "
        f"The best model, {where}:\n{describe_each(final.scores())}\n"
        f"{trend}Saved in {result['run_dir']}. Next:\n  " + "\n  ".join(commands)
    )
