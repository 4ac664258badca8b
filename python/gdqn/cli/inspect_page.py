"""`gdqn inspect --html`: playing the episodes, and writing the page."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from gdqn import bundled
from gdqn.atomic import write_bytes
from gdqn.cli.inspect_json import page_values
from gdqn.cli.output import note, notes, report
from gdqn.cli.scores import describe
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.cli.inspect_subjects import Inspection
    from gdqn.dqn.actor import Actor
    from gdqn.inspector.episodes import Episode
    from gdqn.inspector.page import Tab
    from gdqn.inspector.subject import Subject

    # Starts the game afresh. Its keywords change the game's options.
    OpenGame = Callable[..., AbstractContextManager[Fleet]]

BUNDLED_EPISODES, OUTSIDE_EPISODES = 200, 50


def inspect_episodes(
    inspections: Sequence[Inspection],
    open_game: OpenGame,
    count: int | None,
    html: Path,
    as_json: bool,
) -> None:
    tabs = [_play(inspection, open_game, count, 1 / len(inspections)) for inspection in inspections]
    write_page(html, tabs)
    if as_json:
        values = {tab.behavior: page_values(tab) for tab in tabs}
        report({"behaviors": values} if len(tabs) > 1 else values[tabs[0].behavior], True)
        return
    from gdqn.inspector.terminal import plain

    lines: list[str] = []
    for tab in tabs:
        if lines:
            lines.append("")
        if len(tabs) > 1:
            lines.append(tab.behavior)
        lines += _summary(tab)
    report({}, False, *(plain(line).plain for line in lines))


def write_page(html: Path, tabs: Sequence[Tab]) -> None:
    from gdqn.inspector.page import render_page

    with notes.status("Making the page"):
        write_bytes(html, render_page(tabs).encode(errors="replace"))
    note(f"Wrote {html} ({html.stat().st_size / 1e6:.2f} MB): {html.resolve().as_uri()}")


def _play(inspection: Inspection, open_game: OpenGame, count: int | None, share: float) -> Tab:
    from gdqn.inspector.comparison import Comparison
    from gdqn.inspector.footage import shoot
    from gdqn.inspector.page import Tab

    with open_game() as fleet:
        subjects, actors, name = inspection.cast(fleet)
        episodes, is_contest = _record(fleet, actors, name, subjects[0], count)
        with notes.status("Taking pictures"):
            footage = shoot(fleet, actors, name, subjects, episodes, share)
        title = _title(fleet, name)
    if footage.note:
        note(footage.note)
    if len(subjects) == 1:
        return Tab(title, subjects, episodes, name, footage)
    compared = _play_compared(inspection, open_game, count)
    comparison = Comparison.of(episodes, compared, is_contest and len(actors) == 1)
    return Tab(title, subjects, episodes, name, footage, compared, comparison)


def _play_compared(inspection: Inspection, open_game: OpenGame, count: int | None) -> list[Episode]:
    """In a new game, since some are seeded only at launch. It meets the first model's partners."""
    model = inspection.subjects[1].model
    assert model
    trained_repeat = model.metadata.action_repeat if model.metadata else None
    with open_game(action_repeat=trained_repeat or None) as fleet:
        subjects, actors, name = inspection.cast(fleet)
        actors[name] = model.greedy_actor(fleet.layouts[name].branch_sizes)
        return _record(fleet, actors, name, subjects[1], count)[0]


def _record(
    fleet: Fleet, actors: dict[str, Actor], name: str, subject: Subject, count: int | None
) -> tuple[list[Episode], bool]:
    """The episodes, and whether the agents played against each other."""
    from gdqn.dqn.evaluation import Evaluation
    from gdqn.inspector.episodes import record

    count = count or (BUNDLED_EPISODES if fleet.profile.name == bundled.NAME else OUTSIDE_EPISODES)
    evaluation = Evaluation(fleet, actors, count, fleet.options.seed)
    with notes.status(f"Playing {count:,} episodes"):
        episodes = record(evaluation, name, subject)
    if not episodes:
        raise GdqnError(f"No agent of '{name}' played an episode. Check that the game spawns one.")
    return episodes, evaluation.is_contest


def _title(fleet: Fleet, behavior: str) -> str:
    profile, program = fleet.profile, fleet.options.project or fleet.options.env_path
    parts = [profile.name or (program.stem if program else "The editor's game")]
    parts += [Path(profile.level).stem] if profile.level else []
    parts += [behavior] if len(fleet.layouts) > 1 else []
    return ": ".join(parts)


def _summary(tab: Tab) -> list[str]:
    from gdqn.inspector.figures import Figures

    def score_lines(episodes: list[Episode]) -> list[str]:
        return describe(Figures(episodes).score).split("\n")

    if tab.comparison:
        a, b = tab.subjects
        lines = [f"A: {a.path}", *score_lines(tab.episodes), ""]
        lines += [f"B: {b.path}", *score_lines(tab.compared), ""]
        lines.append(tab.comparison.verdict)
        lines += [f"A minus B: {figure}" for figure in tab.comparison.figures]
    else:
        lines = score_lines(tab.episodes)
    if tab.findings:
        whose = "A: " if tab.comparison else ""
        lines += ["", *(whose + found.sentence for found in tab.findings)]
    return lines
