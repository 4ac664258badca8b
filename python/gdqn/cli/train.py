"""`gdqn train`."""

from __future__ import annotations

import contextlib
import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import paths
from gdqn.cli import options
from gdqn.cli.loading import fit_threads, load_torch
from gdqn.cli.output import note, report
from gdqn.cli.scores import describe
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.evaluation import Score
    from gdqn.dqn.training import Run


def command(
    config: Annotated[
        str | None,
        typer.Argument(
            help="A YAML file, or a shipped config's name. Keys left out keep their defaults.",
            show_default=False,
        ),
    ] = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    editor: options.Editor = False,
    run_dir: Annotated[
        Path | None, typer.Option(help=f"Default: {paths.DEFAULT_RUN.as_posix()}.", file_okay=False)
    ] = None,
    seed: options.Seed = None,
    timesteps: Annotated[
        str | None, typer.Option(metavar="N", help="How many transitions, such as 500000 or 2e6.")
    ] = None,
    overrides: options.Set = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on from the run's checkpoint.")
    ] = False,
    viz: Annotated[bool, typer.Option("--viz", help="Watch the training in a window.")] = False,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Train a DQN agent on CrossTheRoad, or on your own game.

    Ctrl+C saves a checkpoint. An earlier run in the same folder is kept.

    Example: gdqn train --level rush_hour --set learning_rate=1e-3
    """
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn import run_folder
    from gdqn.dqn.config import chosen_settings, resolve
    from gdqn.dqn.record import resumed_settings

    started = time.monotonic()
    flags = {"level": level, "env_path": env_path, "seed": seed, "game_args": game_args}
    flags |= {"editor": editor or None, "viz": viz or None}
    extra = [f"total_timesteps={timesteps}"] if timesteps else []
    chosen = chosen_settings(config, flags, [*extra, *(overrides or ())])
    with contextlib.ExitStack() as stack:
        if resume:
            folder = run_dir or next(
                iter(run_folder.recent_runs(run_folder.CONFIG)), paths.DEFAULT_RUN
            )
            chosen = resumed_settings(folder, chosen)
            stack.enter_context(run_folder.claim_existing(folder))
            note(f"Resuming {folder}.")
        fleet = stack.enter_context(Fleet(resolve(chosen), godot, note))
        run = _prepare(fleet, chosen, folder if resume else None)
        if not resume:
            folder = stack.enter_context(run_folder.claim_new(run_dir or paths.DEFAULT_RUN, note))
        score = _train(run, folder)
    result = {
        "run_dir": folder,
        "timesteps": run.learner.num_timesteps,
        "seconds": time.monotonic() - started,
        "steps_per_second": run.steps_per_second,
        "success_rate": score.success_rate,
        "mean_reward": score.mean_reward,
    }
    report(result, as_json, _summary(result, run, score))


def _prepare(fleet: Fleet, chosen: dict[str, Any], resumed: Path | None) -> Run:
    load_torch()
    from gdqn.bridge.vec_env import GodotVecEnv
    from gdqn.dqn.checkpoint import check_fits
    from gdqn.dqn.config import resolve_connected
    from gdqn.dqn.run_folder import CHECKPOINT
    from gdqn.dqn.training import Run

    if resumed:
        fleet.connect(lambda layout: check_fits(resumed / CHECKPOINT, layout))
    env = GodotVecEnv(fleet)
    config = resolve_connected(chosen | {"n_envs": fleet.options.n_envs}, fleet.is_our_game)
    run = Run(config, env)
    fit_threads(run.learner)
    if resumed:
        run.restore(resumed)
    _announce(run)
    return run


def _announce(run: Run) -> None:
    """Says what is about to happen, above all when nothing will be learned."""
    env, total, done = run.env, run.config.total_timesteps, run.learner.num_timesteps
    if done >= total:
        note(
            f"The run already has {done:,} steps, so it is only scored again. To train on, give "
            "a larger total with --timesteps."
        )
        return
    processes = f"{env.n_parallel} process{'es' if env.n_parallel > 1 else ''}"
    note(f"Training {env.num_envs} agents in {processes}.\nThe game has {env.layout.summary()}.")
    if total <= run.config.learning_starts:
        note(
            f"Nothing will be learned: the first {run.config.learning_starts:,} steps are random "
            "play. Raise --timesteps, or lower learning_starts."
        )


def _train(run: Run, folder: Path) -> Score:
    from gdqn.cli.training_bar import TrainingBar
    from gdqn.dqn.run_folder import CHECKPOINT

    try:
        with TrainingBar(run.config.total_timesteps) as bar:
            return run.train(folder, bar.show_status, bar.show_evaluation)
    except (KeyboardInterrupt, GdqnError, OSError):
        if (folder / CHECKPOINT).exists():
            again = f"gdqn train --resume --run-dir {shlex.quote(str(folder))}"
            note(f"Training stopped. Carry on from its checkpoint with:\n  {again}")
        raise


def _summary(result: dict[str, Any], run: Run, score: Score) -> str:
    folder = shlex.quote(str(result["run_dir"]))
    if run.env.fleet.options.editor:
        game = " --editor"
    else:
        game = f" --env-path {shlex.quote(str(run.config.env_path))}"
    follow_ups = [f"gdqn play {folder}", f"gdqn inspect {folder}"]
    if run.config.level is None:
        export = f"gdqn export-model {folder} --format godot --out policy.json"
        follow_ups = [f"gdqn eval {folder}{game}", export]
    return (
        f"Trained for {result['timesteps']:,} steps in {result['seconds']:.1f} s. "
        f"The best model, on fresh episodes:\n{describe(score)}\n"
        f"Saved in {result['run_dir']}. Next:\n  " + "\n  ".join(follow_ups)
    )
