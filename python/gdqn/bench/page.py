"""Filling the marked regions of a Markdown page with tables and pictures."""

import re
from pathlib import Path

from gdqn import atomic
from gdqn.bench import tables, targets
from gdqn.bench.curves import draw_race
from gdqn.bench.games import report as games_report
from gdqn.bench.races import HIGHWAY_MARK
from gdqn.bench.results import Suite
from gdqn.errors import GdqnError

# A region holds no other marker, so a lost end marker cannot swallow the text after it.
_REGION = re.compile(r"<!-- bench: *(\w+) -->(?:(?!<!-- bench:).)*?<!-- /bench -->", re.S | re.I)


def read_page(page: Path) -> str:
    """A page that does not exist yet has every region."""
    if not page.exists():
        names = ("machine", "targets", "games", *tables.COLUMNS)
        return "# Benchmarks\n" + "".join(f"\n## {name}\n\n{_region(name, '')}\n" for name in names)
    text = page.read_text(encoding="utf-8", errors="surrogateescape")
    if not _REGION.search(text):
        raise GdqnError(
            f"{page} has no region to fill. Put <!-- bench: targets --> and <!-- /bench --> "
            "in it, or give --page a new file."
        )
    return text


def table(name: str, suite: Suite) -> str:
    return games_report.table(suite) if name == "games" else tables.table(name, suite)


def write_page(page: Path, suites: dict[str, Suite]) -> None:
    """The regions of suites that have no results stay as they are."""
    contents = {name: table(name, suite) for name, suite in suites.items()}
    contents |= {"machine": tables.machines(suites), "targets": targets.table(suites)}
    for name, key in (("official", "mean_reward"), ("highway", "success_rate")):
        if name in suites:
            picture = f"images/bench_{name}.png"
            mark = suites[name]["conditions"].get("mark", HIGHWAY_MARK)
            draw_race(page.parent / picture, suites[name], key, mark)
            contents[name] += f"\n\n![Learning curves, a line for each seed]({picture})"
    if "games" in suites:
        picture = "images/bench_games.png"
        games_report.draw_games(page.parent / picture, suites["games"])
        contents["games"] += f"\n\n![Each game's learning curves, a line for each seed]({picture})"

    def filled(region: re.Match[str]) -> str:
        name = region[1].lower()
        return _region(name, contents[name]) if contents.get(name) else region[0]

    text = _REGION.sub(filled, read_page(page))
    atomic.write_bytes(page, text.encode(errors="surrogateescape"))


def _region(name: str, content: str) -> str:
    return f"<!-- bench: {name} -->\n\n{content or 'Not measured.'}\n\n<!-- /bench -->"
