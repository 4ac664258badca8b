"""`gdqn eval`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from gdqn import bundled
from gdqn.cli import options
from gdqn.cli.agent_choice import Wanted
from gdqn.cli.contestant import Contestant
from gdqn.cli.game_choice import EVALUATION_ARENAS, open_game
from gdqn.cli.loading import load_torch
from gdqn.cli.output import notes, report
from gdqn.cli.scores import describe, describe_each

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet

BUNDLED_EPISODES, OUTSIDE_EPISODES = 2000, 100


def command(
    model: options.Model = None,
    behavior: options.Behavior = None,
    opponent: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A model or a baseline that plays the other side."),
    ] = None,
    opening: Annotated[
        int | None,
        typer.Option(min=0, help="Random first moves of each side in a match. Default: up to 2."),
    ] = None,
    level: options.Level = None,
    env_path: options.EnvPath = None,
    project: options.Project = None,
    scene: options.Scene = None,
    copies: options.Copies = None,
    editor: options.Editor = False,
    episodes: Annotated[
        int | None,
        typer.Option(min=1, max=1_000_000, help="Default: 2,000, or 100 on another game."),
    ] = None,
    seed: options.Seed = 0,
    overrides: options.Set = None,
    game_args: options.GameArgs = None,
    godot: options.Godot = None,
    as_json: options.Json = False,
) -> None:
    """Score an agent on greedy episodes, with confidence intervals.

    MODEL may also be a baseline: random, always:ACTION with an action's name or number, or
    scripted, a rule for gdqn's own game.

    Example: gdqn eval --episodes 5000
    """
    flags: dict[str, Any] = {
        "level": level,
        "env_path": env_path,
        "editor": editor,
        "game_args": game_args,
    }
    flags |= {"project": project, "scene": scene, "copies": copies}
    wanted = Wanted.of(flags, overrides)
    player = Contestant.named(model, wanted)
    rival = Contestant.named(opponent, wanted) if opponent else None
    arenas = min(episodes or BUNDLED_EPISODES, EVALUATION_ARENAS)
    trained = player.first_model or (rival.first_model if rival else None)
    with open_game(trained, overrides, godot, seed=seed, n_envs=arenas, **flags) as fleet:
        load_torch()
        is_bundled = fleet.profile.name == bundled.NAME
        episodes = episodes or (BUNDLED_EPISODES if is_bundled else OUTSIDE_EPISODES)
        behavior = player.behavior_in(fleet, behavior)
        with notes.status(f"Playing {episodes:,} episodes"):
            if rival:
                result, text = _match(player, rival, behavior, fleet, episodes, opening)
            else:
                result, text = _score(player, behavior, fleet, episodes)
    report(result | {"game_errors": fleet.log.error_count}, as_json, text)


def _score(
    player: Contestant, behavior: str | None, fleet: Fleet, episodes: int
) -> tuple[dict[str, Any], str]:
    from gdqn.dqn.evaluation import Evaluation

    sheet = Evaluation(fleet, player.all_actors(fleet), episodes, fleet.options.seed).play()
    text = describe(sheet.score(behavior)) if behavior else describe_each(sheet.scores())
    return sheet.summary(behavior), text


def _match(
    player: Contestant,
    rival: Contestant,
    behavior: str | None,
    fleet: Fleet,
    episodes: int,
    opening: int | None,
) -> tuple[dict[str, Any], str]:
    from gdqn.dqn.match import Referee, scoresheet_of

    actors = player.own_actors(fleet)
    actors = {behavior: actors[behavior]} if behavior in actors else actors
    referee = Referee(fleet, opening)
    legs = referee.play(actors, rival.own_actors(fleet), episodes, fleet.options.seed)
    own, other = scoresheet_of(legs), scoresheet_of([leg.reversed() for leg in legs])
    text = f"{player.name}, against {rival.name}:\n{describe_each(own.scores())}"
    text += f"\n\nThe opponent:\n{describe_each(other.scores())}"
    return own.summary() | {"opponent": other.summary()}, text
