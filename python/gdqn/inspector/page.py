"""The inspector's page: one HTML file that needs nothing else."""

import base64
import zlib
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
import numpy as np
import orjson
from matplotlib.ticker import MaxNLocator

from gdqn.bridge.fleet import Fleet
from gdqn.confidence import rate_interval
from gdqn.dqn.score import Score, outcome_of
from gdqn.inspector.episodes import Episode, worst_first
from gdqn.inspector.frames import (
    MAX_ACTIONS_SHOWN,
    Frame,
    add_scenes,
    make_frames,
    steps_by_interest,
)
from gdqn.inspector.subject import Subject
from gdqn.inspector.survey import Board, describe_episode
from gdqn.inspector.verdict import action_use, calibrate
from gdqn.tabular.pictures import png, value_figure

# The player's limits. The figures below it always cover every decision.
MAX_EPISODES = 200
MAX_FRAMES = 10_000
MAX_ROWS_OF_A_FILE = 2_000
MAX_MAP_CELLS = 1_000_000
MAX_PACKED_BYTES = 4_400_000
# The fall, the end and the start.
MIN_FRAMES = 3
# Where episodes must be cut short, a failure may be this many times as long as a success.
FAILURE_WEIGHT = 8


@dataclass(eq=False)
class _Reel:
    """An episode's frames, the most interesting first."""

    episode: Episode
    frames: list[Frame]
    board: Board | None

    def packed(self) -> str:
        """The page unpacks one episode at a time, so it opens quickly."""
        frames = sorted(self.frames, key=lambda frame: frame["step"])
        content = {
            "frames": frames,
            "board": self.board,
            "length": len(self.episode.q),
            "fall": [frame["step"] for frame in frames].index(self.episode.fall),
            "outcome": outcome_of(self.episode.ending) if self.episode.ending else None,
        }
        return base64.b64encode(zlib.compress(orjson.dumps(content))).decode()


def render_page(
    title: str, subjects: Sequence[Subject], episodes: list[Episode], fleet: Fleet | None
) -> str:
    """The first subject played the episodes. `fleet` is their game, if it can describe them."""
    seen = np.concatenate([episode.observations for episode in episodes])
    played = np.concatenate([episode.q for episode in episodes])
    others = ([episode.values_of(other) for episode in episodes] for other in subjects[1:])
    q = np.array([played, *map(np.concatenate, others)])
    greedy, finite = subjects[0].chosen(q), q[np.isfinite(q)]
    typical = seen.mean(axis=0, dtype=np.float64)
    reels = _make_reels(worst_first(episodes), subjects, typical, fleet)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("gdqn.inspector", "web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        title=title,
        subjects=subjects,
        packed=_packed_to_fit(reels),
        reels=reels,
        decisions=len(seen),
        agreement=(greedy[0] == greedy[-1]).all(axis=1).mean(),
        action_use=action_use(greedy, subjects[0].action_names, MAX_ACTIONS_SHOWN),
        pictures=[
            base64.b64encode(png(value_figure(x.table))).decode() for x in subjects if x.table
        ],
        outcome_of=outcome_of,
        actions_shown=MAX_ACTIONS_SHOWN,
        shared={
            "actions": subjects[0].action_names,
            "noValue": "none" if subjects[0].table else "masked",
            "inputs": subjects[0].observation_names,
            "typical": typical.round(3).tolist(),
            "qRange": [min(float(finite.min()), 0.0), max(float(finite.max()), 0.0)],
            "valueScale": float(np.abs(q.max(axis=2)).max()),
        },
        **_judgement(episodes),
    )


def _judgement(episodes: list[Episode]) -> dict[str, Any]:
    endings = [episode.ending for episode in episodes if episode.ending]
    if not endings:
        return {"score": None}
    score, calibration = Score.of(endings), calibrate(episodes)
    span = MaxNLocator(6).nonsingular(calibration.points.min(), calibration.points.max())
    outcomes = [
        (name, count, rate_interval(count, score.episodes))
        for name, count in score.outcomes.items()
    ]
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*span)
    return {"score": score, "calibration": calibration, "outcomes": outcomes, "ticks": ticks}


def _make_reels(
    episodes: list[Episode],
    subjects: Sequence[Subject],
    typical: np.ndarray,
    fleet: Fleet | None,
) -> list[_Reel]:
    room = MAX_FRAMES if episodes[0].hindsight else MAX_ROWS_OF_A_FILE
    if fleet:
        board = describe_episode(fleet, episodes[0].agent, episodes[0].number, [])[0]
        room = min(room, MAX_MAP_CELLS // (board["columns"] * len(board["velocities"])))
    episodes = episodes[: min(MAX_EPISODES, room // MIN_FRAMES)]
    allowances = _allowances(episodes, [len(episode.q) for episode in episodes], room)
    reels = []
    for episode, allowed in zip(episodes, allowances, strict=True):
        frames = make_frames(episode, steps_by_interest(episode)[:allowed], subjects, typical)
        drawn = add_scenes(frames, episode, subjects, fleet) if fleet else None
        reels.append(_Reel(episode, frames, drawn))
    return reels


def _packed_to_fit(reels: list[_Reel]) -> list[str]:
    """Drops the dullest frames of the longest episodes until the page is small enough."""
    while True:
        packed = [reel.packed() for reel in reels]
        excess = sum(map(len, packed)) / MAX_PACKED_BYTES
        lengths = [len(reel.frames) for reel in reels]
        if excess <= 1 or max(lengths) == 1:
            return packed
        room = int(0.97 * sum(lengths) / excess)
        allowances = _allowances([reel.episode for reel in reels], lengths, room)
        for reel, allowed in zip(reels, allowances, strict=True):
            del reel.frames[allowed:]


def _allowances(episodes: list[Episode], lengths: list[int], room: int) -> list[int]:
    """How many frames each episode keeps: the largest cap under which all of them fit."""
    weights = [FAILURE_WEIGHT if episode.is_success is False else 1 for episode in episodes]

    def kept(cap: int) -> np.ndarray:
        return np.clip(np.multiply(cap, weights) // FAILURE_WEIGHT, 1, lengths)

    caps = range(1, max(lengths) * FAILURE_WEIGHT + 1)
    return list(kept(bisect(caps, room, key=lambda cap: int(kept(cap).sum()))).tolist())
