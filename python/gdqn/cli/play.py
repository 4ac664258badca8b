"""`gdqn play`."""

import dataclasses
from pathlib import Path
from typing import Annotated, Any

import typer

from gdqn import paths
from gdqn.atomic import check_writable
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted, choose_models
from gdqn.cli.output import note, report
from gdqn.cli.play_bundled import make_request, open_in_editor, play_headless, play_in_window
from gdqn.cli.play_own import own_game_options, play_own_game
from gdqn.cli.scores import describe
from gdqn.errors import GdqnError

CLIP_SECONDS = 6


def command(
    model: options.Model = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    project: options.Project = None,
    scene: options.Scene = None,
    editor: Annotated[
        bool, typer.Option("--editor", help="Open the Godot editor, with the agent under Play.")
    ] = False,
    headless: Annotated[
        bool, typer.Option("--headless", help="Show nothing, and score as `gdqn eval` does.")
    ] = False,
    episodes: Annotated[
        int | None,
        typer.Option(min=1, max=1_000_000, help="Default: 2,000 if headless, else no limit."),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.gif", help="Save a clip instead of playing on.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.1, max=60, help="The clip's length. Default: 6.")
    ] = None,
    overlay: Annotated[bool, typer.Option(help="Start with the rays and Q-values shown.")] = True,
    seed: options.Seed = None,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Watch an agent play, in your game with --project or --env-path, or else in gdqn's own.

    In gdqn's game the network runs in GDScript, and you can take over. Keys are on screen.

    Example: gdqn play --seed 3
    """
    if seconds and not record:
        raise GdqnError("--seconds is a clip's length. Add --record FILE.gif, or use --episodes.")
    flags = {
        "level": level,
        "env_path": env_path,
        "project": project,
        "scene": scene,
        "game_args": game_args,
    }
    wanted = Wanted.of(flags, overrides)
    is_own_game = bool(wanted.env_path or wanted.project)
    _check_game(is_own_game, editor, headless, has_settings=bool(overrides or game_args))
    _check_mode(editor, headless, record, episodes)
    clip = paths.typed(record).absolute() if record else None
    seconds = seconds or CLIP_SECONDS
    if clip:
        check_writable(clip)
    if is_own_game:
        models = choose_models(model, wanted)
        chosen = own_game_options(models, overrides, seed, flags)
        _report(play_own_game(models, chosen, godot, episodes, clip, seconds), as_json, clip)
        return
    request = make_request(model, level, keeps_shipped=not headless)
    request = dataclasses.replace(request, seed=seed, overlay=overlay)
    if editor:
        project, pid = open_in_editor(request, godot)
        report({"project": project, "pid": pid}, as_json, f"Opened {project}. Press Play (F5).")
    elif headless:
        _report(play_headless(request, godot, episodes), as_json)
    else:
        _report(play_in_window(request, godot, episodes, clip, seconds), as_json, clip)


def _check_game(is_own_game: bool, editor: bool, headless: bool, has_settings: bool) -> None:
    if is_own_game and headless:
        raise GdqnError("--headless is for gdqn's own game. Score yours with `gdqn eval`.")
    if is_own_game and editor:
        raise GdqnError(
            "--editor opens gdqn's own game. Leave it out, or add a GdqnPolicyPlayer to your scene."
        )
    if has_settings and not is_own_game:
        raise GdqnError("--set and --game-arg are for your own game. Add --project or --env-path.")


def _check_mode(editor: bool, headless: bool, record: Path | None, episodes: int | None) -> None:
    from gdqn.bridge.fleet import has_display

    modes = {"--editor": editor, "--headless": headless, "--record": record}
    chosen = [name for name, value in modes.items() if value]
    if editor and episodes:
        chosen.append("--episodes")
    if len(chosen) > 1:
        raise GdqnError(f"{chosen[0]} and {chosen[1]} do not go together. Leave one of them out.")
    if record and (record.suffix.lower() != ".gif" or record.is_dir()):
        raise GdqnError(f"A clip is a GIF file, and {record} is not. Give a name such as clip.gif.")
    if not headless and not has_display():
        raise GdqnError(
            "There is no display to play on. Use a desktop or `xvfb-run gdqn play ...`, or score "
            "the agent with `gdqn eval`."
        )


def _report(endings: list[dict[str, Any]], as_json: bool, clip: Path | None = None) -> None:
    from gdqn.scoring.score import Score

    more = {"path": clip} if clip else {}
    if clip:
        note(f"Wrote {clip} ({clip.stat().st_size / 1e6:.1f} MB)")
    if endings:
        score = Score.of(endings)
        report(dataclasses.asdict(score) | more, as_json, describe(score))
    else:
        empty = {part.name: None for part in dataclasses.fields(Score)}
        report(empty | {"episodes": 0, "outcomes": {}} | more, as_json, "No episode ended.")
