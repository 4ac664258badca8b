"""`gdqn play` in the game that comes with gdqn, where the network runs in GDScript."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn import bundled, paths
from gdqn.cli.agent_choice import Wanted, choose_models
from gdqn.cli.eval import BUNDLED_EPISODES
from gdqn.cli.game_choice import EVALUATION_ARENAS
from gdqn.cli.output import note, notes
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.export.play_request import Request


def make_request(model: str | None, level: str | None, keeps_shipped: bool) -> Request:
    """With `keeps_shipped`, a shipped agent gives way to the next level's when N is pressed."""
    wanted = Wanted.of({"level": level})
    agent = next(iter(choose_models(model, wanted).values()))
    from gdqn.export.play_request import Request
    from gdqn.export.policy_file import policy_file

    metadata = agent.metadata
    if metadata and metadata.game != bundled.NAME:
        raise GdqnError(
            f"{agent.path} was trained on another game. Give it with --project or --env-path."
        )
    trained_level = metadata.level if metadata else None
    level = wanted.level or trained_level or bundled.DEFAULT_LEVEL
    is_shipped = not model and agent.path.parent == paths.MODELS / level
    policy = None if is_shipped and keeps_shipped else policy_file(agent)
    return Request(level, policy, metadata.rewards if metadata else {})


def open_in_editor(request: Request, godot: Path | None) -> tuple[Path, int]:
    """Returns the project's folder and the editor's process id."""
    from gdqn.engine import editable_project, find_godot
    from gdqn.export.editor import open_editor

    project = editable_project(note)
    return project, open_editor(find_godot(godot, note).path, project, request)


def play_headless(
    request: Request, godot: Path | None, episodes: int | None
) -> list[dict[str, Any]]:
    """Plays the episodes of `gdqn eval`, and returns the last info of each."""
    from gdqn.engine import cached_game
    from gdqn.export.playing import play
    from gdqn.scoring.quota import quotas

    game = cached_game(godot, note)
    episodes = episodes or BUNDLED_EPISODES
    arenas = min(episodes, EVALUATION_ARENAS)
    request = replace(request, seed=request.seed or 0, quotas=quotas(episodes, arenas))
    with notes.status(f"Playing {episodes:,} episodes"):
        return play(game, request, ["--headless"])


def play_in_window(
    request: Request, godot: Path | None, episodes: int | None, clip: Path | None, seconds: float
) -> list[dict[str, Any]]:
    """Returns the last info of each episode."""
    from gdqn.engine import cached_game
    from gdqn.export.clip import record
    from gdqn.export.playing import play

    game = cached_game(godot, note)
    request = replace(request, quotas=[episodes] if episodes else [])
    if clip is None:
        return play(game, request)
    with notes.status(f"Recording {seconds:g} seconds"):
        return record(game, request, seconds, clip)
