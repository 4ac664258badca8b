"""The episodes that the page's player holds, cut to fit its size."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.inspector.diagnoses import Finding
from gdqn.inspector.episodes import Episode
from gdqn.inspector.packing import packed_json
from gdqn.inspector.steps import Frame, make_frames, make_track, steps_by_interest, values_of_all
from gdqn.inspector.subject import Subject
from gdqn.scoring.score import outcome_of

# The player's limits. The page's figures always cover every decision.
MAX_EPISODES = 200
MAX_TRACK_STEPS = 100_000
MAX_FRAMES = 10_000
# Explaining an image takes many passes through a CNN.
MAX_CAMERA_FRAMES = 600
MAX_ROWS_OF_A_FILE = 2_000
# The fall, the end and the start.
MIN_FRAMES = 3
# Where details must be left out, an episode keeps them in proportion to its weight. The worst few
# weigh most, so that they stay whole.
WORST_FEW = 3
WORST_WEIGHT, FAILURE_WEIGHT = 64, 8


@dataclass(eq=False)
class Reel:
    """One episode as the player holds it."""

    episode: Episode
    track: dict[str, Any]
    # The most interesting first.
    frames: list[Frame]
    weight: int

    def packed(self) -> str:
        """The page unpacks one episode at a time, so it opens quickly."""
        episode = self.episode
        content = {
            "track": self.track,
            "frames": sorted(self.frames, key=lambda frame: frame["step"]),
            "length": len(self.track["value"][0]),
            "fall": episode.fall,
            "outcome": outcome_of(episode.ending) if episode.ending else None,
            "parts": [(name, float(paid.sum())) for name, paid in episode.reward_parts.items()],
        }
        return packed_json(content)


def choose_listed(
    episodes: Sequence[Episode], needed: Sequence[Episode], subject: Subject, share: float
) -> list[Episode]:
    """Those `needed`, and as many of the first as fit into this `share` of the page."""
    most = min(MAX_EPISODES, _room(episodes[0], subject) // MIN_FRAMES)
    # At each step a track has four numbers, and one for each branch. The limit assumes one branch.
    numbers_per_step = 4 + len(subject.heads.branch_sizes)
    steps_left = share * MAX_TRACK_STEPS * 5 / numbers_per_step
    listed = {episodes[0], *needed}
    steps_left -= sum(len(episode.q) for episode in listed)
    for episode in episodes:
        if episode in listed:
            continue
        steps_left -= len(episode.q)
        if len(listed) >= most or steps_left < 0:
            break
        listed.add(episode)
    return [episode for episode in episodes if episode in listed]


def make_reels(
    listed: Sequence[Episode],
    needed: Sequence[Episode],
    findings: Sequence[Finding],
    subjects: Sequence[Subject],
    typical: np.ndarray,
) -> list[Reel]:
    weights = [
        _weight(episode, is_among_worst=rank < WORST_FEW, is_needed=episode in needed)
        for rank, episode in enumerate(listed)
    ]
    lengths = [len(episode.q) for episode in listed]
    allowances = _allowances(weights, lengths, _room(listed[0], subjects[0]))
    reels = []
    for episode, weight, allowed in zip(listed, weights, allowances, strict=True):
        linked = [finding.step for finding in findings if finding.episode is episode]
        steps = steps_by_interest(episode, linked)[: max(allowed, 1 + len(linked))]
        q = values_of_all(episode, subjects)
        if not episode.hindsight:
            q = q[:, :allowed]
        frames = make_frames(episode, q, steps, subjects, typical)
        reels.append(Reel(episode, make_track(episode, q, subjects[0]), frames, weight))
    return reels


def packed_to_fit(reels: Sequence[Reel], max_bytes: float) -> list[str]:
    """Drops the dullest frames of the longest episodes until they are small enough."""
    while True:
        packed = [reel.packed() for reel in reels]
        excess = sum(map(len, packed)) / max_bytes
        lengths = [len(reel.frames) for reel in reels]
        if excess <= 1 or max(lengths) == 1:
            return packed
        room = int(0.95 * sum(lengths) / excess)
        allowances = _allowances([reel.weight for reel in reels], lengths, room)
        for reel, allowed in zip(reels, allowances, strict=True):
            del reel.frames[allowed:]


def _room(episode: Episode, subject: Subject) -> int:
    if subject.camera_keys:
        return MAX_CAMERA_FRAMES
    return MAX_FRAMES if episode.hindsight else MAX_ROWS_OF_A_FILE


def _weight(episode: Episode, is_among_worst: bool, is_needed: bool) -> int:
    if episode.is_success:
        return FAILURE_WEIGHT if is_needed else 1
    return WORST_WEIGHT if is_among_worst or is_needed else FAILURE_WEIGHT


def _allowances(weights: list[int], lengths: list[int], room: int) -> list[int]:
    """How many frames each episode keeps: the largest cap under which all of them fit."""

    def kept(cap: int) -> np.ndarray:
        return np.clip(np.multiply(cap, weights) // WORST_WEIGHT, 1, lengths)

    caps = range(1, max(lengths) * WORST_WEIGHT + 1)
    largest_cap = bisect(caps, room, key=lambda cap: int(kept(cap).sum()))
    return list(kept(largest_cap).tolist())
