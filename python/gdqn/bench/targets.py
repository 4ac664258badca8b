"""gdqn's targets, each worked out from the suites that have been run."""

import math
from collections.abc import Iterator
from statistics import geometric_mean
from typing import NamedTuple

from gdqn.bench.games.standings import Standing, standings
from gdqn.bench.results import Suite, middle, time_to_mark
from gdqn.bench.tables import NAMES, markdown
from gdqn.bench.task import Record

# Each task's name, the Zoo's DQN score, and the lowest score that counts as matching it.
ZOO_SCORES = {"cartpole": ("CartPole", 500, 495), "acrobot": ("Acrobot", -76.6, -80)}
# The share of the authors' score that gdqn should reach, on these games and on the others.
HARD_GAMES = ("3DCarParking", "DownFall", "MultiLevelRobot", "3DLander")
HARD_SHARE, SHARE = 0.7, 0.95


class Row(NamedTuple):
    work: str
    against: str
    target: str
    measured: str
    met: bool


class Race(NamedTuple):
    ours: list[Record]
    rivals: dict[str, list[Record]]


def rows(suites: dict[str, Suite]) -> Iterator[Row]:
    for work, ours, theirs, times in (
        ("Outside game, time to the mark", "official", "tutorial", 10),
        ("Outside game, time to the mark", "official", "official", 2),
        ("`highway`, time to 99%", "highway", "highway", 3),
        ("CartPole, the Zoo's settings", "cartpole", "cartpole", 1),
        ("Acrobot, the Zoo's settings", "acrobot", "acrobot", 1),
    ):
        if race := _race(suites, ours, theirs):
            yield _sooner(work, race.ours, race.rivals, times)
    yield from _speeds(suites)
    yield from _zoo_scores(suites)
    if "games" in suites:
        yield from _games(standings(suites["games"]))


def table(suites: dict[str, Suite]) -> str:
    lines = [[*row[:-1], "yes" if row.met else "no"] for row in rows(suites)]
    return markdown(["Work", "Against", "Target", "Measured", "Met"], lines) if lines else ""


def _race(suites: dict[str, Suite], ours: str, theirs: str) -> Race | None:
    """gdqn's runs in one suite and its rivals' in another, if both were measured alike."""
    if ours not in suites or theirs not in suites:
        return None
    if suites[ours]["conditions"] != suites[theirs]["conditions"]:
        return None
    own = suites[ours]["runs"].get("gdqn")
    rivals = {name: runs for name, runs in suites[theirs]["runs"].items() if name != "gdqn"}
    return Race(own, rivals) if own and rivals else None


def _speeds(suites: dict[str, Suite]) -> Iterator[Row]:
    for suite, target, target_text, style in (
        ("speed", 3.0, "3x", "{:.2f}x"),
        ("limit", 0.7, "70%", "{:.0%}"),
    ):
        race = _race(suites, "speed", suite)
        if race is None:
            continue
        name, records = race.rivals.popitem()
        ours = middle(race.ours, "steps_per_second")
        theirs = middle(records, "steps_per_second")
        if ours and theirs:
            ratio = ours / theirs
            work = "`highway`, training steps/s"
            yield Row(work, NAMES[name], target_text, style.format(ratio), ratio >= target)


def _zoo_scores(suites: dict[str, Suite]) -> Iterator[Row]:
    for name, (title, theirs, least) in ZOO_SCORES.items():
        records = suites[name]["runs"].get("gdqn", []) if name in suites else []
        if (score := middle(records, "mean_reward")) is not None:
            work, against = f"{title}, the best model's reward", f"The Zoo's {theirs}"
            yield Row(work, against, f"at least {least}", f"{score:.1f}", score >= least)


def _games(games: list[Standing]) -> Iterator[Row]:
    if ratios := [game.times_sooner for game in games if game.times_sooner is not None]:
        reached = [ratio for ratio in ratios if ratio]
        measured = f"{geometric_mean(reached):.2f}x" if reached else "never"
        if 0 < len(reached) < len(ratios):
            measured += f" on the {len(reached)} where it gets there"
        is_met = len(reached) == len(ratios) and geometric_mean(reached) >= 3
        work = f"Time to the score, over {len(ratios)} of the games"
        yield Row(work, "The best peer's final score", "3x sooner", measured, is_met)
        later = sum(ratio < 1 for ratio in ratios)
        yield Row("Games on which gdqn is later", "The best peer", "0", str(later), not later)
    hard = [game for game in games if game.game in HARD_GAMES]
    others = [game for game in games if game.game not in HARD_GAMES]
    for kind, own, target in (("hard", hard, HARD_SHARE), ("other", others, SHARE)):
        if shares := [game.share for game in own if game.share is not None]:
            work, lowest = f"The lowest share of the score on the {kind} games", min(shares)
            yield Row(work, "The authors' agents", str(target), f"{lowest:.3f}", lowest >= target)


def _sooner(work: str, ours: list[Record], rivals: dict[str, list[Record]], times: int) -> Row:
    def rank(name: str) -> tuple[float, float]:
        return time_to_mark(rivals[name]), middle(rivals[name], "seconds") or 0.0

    name = min(rivals, key=rank)
    against = NAMES[name] + (f", the fastest of {len(rivals)}" if len(rivals) > 1 else "")
    target, own = f"{times}x sooner" if times > 1 else "sooner", time_to_mark(ours)
    if math.isinf(own):
        return Row(work, against, target, "gdqn missed the mark", False)
    theirs, spent = rank(name)
    if math.isinf(theirs):  # All that is known is that it needs longer than it ran.
        bound = f"over {spent / own:.2f}x; the peer missed the mark"
        return Row(work, against, target, bound, spent / own >= times)
    return Row(work, against, target, f"{theirs / own:.2f}x", theirs / own >= times)
