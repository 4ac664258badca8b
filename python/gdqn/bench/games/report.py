"""The games' table, and their learning curves."""

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdqn import atomic
from gdqn.bench.curves import COLOURS
from gdqn.bench.games.standings import PEER_NAMES, Standing, standings
from gdqn.bench.results import Suite
from gdqn.bench.tables import NAMES, as_text, markdown

COLUMNS = 3
CONTENDERS = ("gdqn", *PEER_NAMES)


def table(suite: Suite) -> str:
    seconds, steps = (suite["conditions"][key] for key in ("seconds", "steps"))
    games = standings(suite)
    scores = markdown(["Score", "Random", "PPO", "SAC", "gdqn", "Authors"], map(_scores, games))
    header = ["gdqn", "Seeds", "Seconds to the peer's score", "Times sooner", "Share"]
    header += ["Cores used", "Time in evaluation"]
    caption = (
        f"The scores are those after {seconds:g} s, and the share is taken at {steps:,} steps."
    )
    return "\n\n".join([scores, markdown(header, map(_race, games)), caption])


def draw_games(path: Path, suite: Suite) -> None:
    games = standings(suite)
    rows, columns = math.ceil(len(games) / COLUMNS), min(len(games), COLUMNS)
    figure = Figure(figsize=(max(3.4 * columns, 7), 2.4 * rows + 0.8), layout="constrained")
    for index, standing in enumerate(games):
        _draw_game(figure.add_subplot(rows, columns, index + 1), standing)
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    figure.legend(handles=lines.values(), loc="outside upper center", ncols=5, frameon=False)
    figure.supxlabel("Seconds since the process started", fontsize="medium")
    figure.supylabel("Reward per 1,000 decisions", fontsize="medium")
    with atomic.replacing(path) as file:
        figure.savefig(file, format="png", dpi=100)


def _draw_game(axes: Axes, standing: Standing) -> None:
    for name in CONTENDERS:
        for record in standing.runs.get(name, []):
            times, scores = ([x[key] for x in record["curve"]] for key in ("seconds", "score"))
            axes.plot(times, scores, ".-", color=COLOURS[name], linewidth=1.2, label=NAMES[name])
    axes.axhline(standing.random, color="grey", linestyle=":", linewidth=1, label="Random play")
    if standing.authors is not None:
        axes.axhline(standing.authors, color="black", linestyle="--", linewidth=1, label="Authors")
    axes.set_title(as_text(standing.game), fontsize="medium")
    axes.set_xlim(0, None)
    axes.grid(alpha=0.25)


def _scores(standing: Standing) -> list[str]:
    peers = map(standing.final_score, PEER_NAMES)
    ours = standing.score_at("seconds", standing.seconds) if "gdqn" in standing.runs else None
    scores = [standing.random, *peers, ours, standing.authors]
    return [as_text(standing.game), *(_figure(score, ",.1f") for score in scores)]


def _race(standing: Standing) -> list[str]:
    runs, took = standing.runs, standing.seconds_to_peer
    seeds = min((len(runs[name]) for name in CONTENDERS if name in runs), default=0)
    race = [_figure(took, ".0f"), _figure(standing.times_sooner, ".1f")]
    return [
        as_text(standing.game),
        str(seeds),
        *(["never", ""] if took == math.inf else race),
        _figure(standing.share, ".2f"),
        _figure(standing.cores_in_use, ".2f"),
        _figure(standing.evaluation_share, ".0%"),
    ]


def _figure(value: float | None, style: str) -> str:
    return "" if value is None else f"{value:{style}}"
