"""`gdqn export-model`."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import atomic, paths
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted, choose_models
from gdqn.cli.game_choice import open_game
from gdqn.cli.output import note, report
from gdqn.errors import GdqnError
from gdqn.export.destination import is_replaceable

if TYPE_CHECKING:
    from gdqn.dqn.model import Model


class Format(StrEnum):
    GODOT = "godot"
    ONNX = "onnx"
    GODOT_RL = "godot-rl"


SUFFIXES = {Format.GODOT: ".json", Format.ONNX: ".onnx", Format.GODOT_RL: ".onnx"}


def command(
    out: Annotated[
        Path, typer.Option(help="The file to write, or a folder. .json or .onnx is added.")
    ],
    model: options.Model = None,
    kind: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="godot-rl is ONNX for a Sync node. Default: onnx for an .onnx --out, else godot.",
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            metavar="STEPS", min=1, help="The run's last snapshot at or before this many steps."
        ),
    ] = None,
    behavior: options.Behavior = None,
    level: options.Level = None,
    env_path: Annotated[
        Path | None,
        typer.Option(help="A game to check the model against. It names a plain SB3 zip's actions."),
    ] = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Write an agent as a policy file for gdqn's Godot addon, or as an ONNX model.

    An earlier export at that path is replaced; any other file is left alone.

    Example: gdqn export-model --format godot --out my_game/policy.json
    """
    kind = kind or (Format.ONNX if out.suffix.lower() == ".onnx" else Format.GODOT)
    path = _destination(paths.typed(out).absolute(), kind)
    flags: dict[str, Any] = {"env_path": env_path, "game_args": game_args}
    flags |= {"project": project, "scene": scene, "copies": copies}
    wanted = dataclasses.replace(Wanted.of(flags | {"level": level}), is_any_game=True)
    models = choose_models(model, wanted)
    from gdqn.dqn.loading import chosen_behavior

    agent, layout = models[chosen_behavior(models, behavior)], None
    if at:
        agent = _snapshot(agent, at)
    if env_path or project:
        with open_game(agent, None, godot, n_envs=1, **flags) as fleet:
            layouts = list(fleet.layouts.values())
        layout = next(filter(agent.fits, layouts), layouts[0])
        agent.check_fits(layout)
    if kind is Format.ONNX:
        from gdqn.export.onnx_file import onnx_file

        atomic.write_bytes(path, onnx_file(agent, layout))
        advice = ""
    elif kind is Format.GODOT_RL:
        from gdqn.export.godot_rl_onnx import godot_rl_onnx

        atomic.write_bytes(path, godot_rl_onnx(agent, layout))
        advice = "\nIn Godot, make it the Onnx Model Path of the Sync node, in Onnx Inference mode."
    else:
        from gdqn.export.policy_file import policy_file

        atomic.write_bytes(path, policy_file(agent, layout))
        advice = "\nIn Godot, pick it as the Policy File of a GdqnPolicyPlayer node."
    report({"path": path}, as_json, f"Wrote {path}{advice}")


def _snapshot(agent: Model, steps: int) -> Model:
    from gdqn.dqn import run_folder
    from gdqn.dqn.loading import load_model

    folder = agent.path.parent
    if agent.path.suffix == ".pt" and agent.metadata:  # One checkpoint holds every behaviour.
        folder = run_folder.best_model(folder, agent.metadata.behavior).parent
    saved = run_folder.snapshots(folder)
    if not saved:
        raise GdqnError(
            f"There are no snapshots in {folder}. Give the folder of a run that has some: they "
            "start at 10,000 steps, unless it was trained with snapshots: false."
        )
    if min(saved) > steps:
        listed = ", ".join(map(str, sorted(saved)))
        raise GdqnError(f"There is no snapshot that early. Give --at one of: {listed}.")
    nearest = max(mark for mark in saved if mark <= steps)
    note(f"Using the snapshot at {nearest:,} steps: {saved[nearest]}")
    return load_model(saved[nearest])


def _destination(out: Path, kind: Format) -> Path:
    """Godot packs a policy into exports only because its name ends in .json."""
    suffix = SUFFIXES[kind]
    if out.is_dir():
        out /= "policy"
    if out.suffix.lower() != suffix:
        out = out.with_name(out.name + suffix)
    if not is_replaceable(out):
        what = "policy" if kind is Format.GODOT else "export"
        raise GdqnError(
            f"{out} exists and is not a gdqn {what}. Choose another path, or remove it first."
        )
    atomic.check_writable(out)
    return out
