"""One frame for each decision: all that the page shows at that moment, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdqn.bridge.fleet import Fleet
from gdqn.inspector.attribution import closest_rivals, explain
from gdqn.inspector.episodes import Episode
from gdqn.inspector.subject import Subject
from gdqn.inspector.survey import Board, Scene, describe_episode

MAX_ACTIONS_SHOWN = 12
MAX_REASONS_SHOWN = 8
# A wider observation shows only its inputs that are among the reasons.
MAX_INPUTS_SHOWN = 256

Frame = dict[str, Any]


def steps_by_interest(episode: Episode) -> np.ndarray:
    """Every step, those nearest to the fall, the end and the start first."""
    steps = np.arange(len(episode.q))
    if not episode.hindsight:
        return steps
    distances = [np.abs(steps - episode.fall), steps[::-1] + 0.3, steps + 0.6]
    return np.min(distances, axis=0).argsort(kind="stable")


def make_frames(
    episode: Episode, steps: np.ndarray, subjects: Sequence[Subject], typical: np.ndarray
) -> list[Frame]:
    """In a frame, "q", "chosen", "value" and "why" have an entry for each subject."""
    seen = episode.observations[steps]
    q = np.array([episode.q[steps], *(episode.values_of(other, steps) for other in subjects[1:])])
    # Each subject's favourites come first when there are too many actions to show.
    ranks = (-q).argsort(axis=2, kind="stable").argsort(axis=2).min(axis=0)
    shown = np.sort(ranks.argsort(axis=1, kind="stable")[:, :MAX_ACTIONS_SHOWN])
    chosen = subjects[0].chosen(q)
    columns = {
        "step": steps.tolist(),
        "actions": shown.tolist(),
        "q": _rounded(np.take_along_axis(q, shown[None], axis=2).swapaxes(0, 1), 6),
        "chosen": chosen.swapaxes(0, 1).tolist(),
        "took": [subjects[0].name_of(outputs) for outputs in chosen[0]],
        "value": _rounded(q.max(axis=2).T, 6),
    }
    if seen.shape[1] <= MAX_INPUTS_SHOWN:
        columns["observation"] = _rounded(seen, 3)
    if episode.hindsight:
        for key, values in vars(episode.hindsight).items():
            columns[key.removesuffix("s")] = _rounded(values[steps], 4)
    if subjects[0].model and q.shape[2] > 1:
        reasons = (_reasons(*pair, seen, typical) for pair in zip(subjects, q, strict=True))
        columns["why"] = list(zip(*reasons, strict=True))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def add_scenes(
    frames: list[Frame], episode: Episode, subjects: Sequence[Subject], fleet: Fleet
) -> Board:
    """Gives each frame its "scene", with a value map for each subject."""
    steps = [frame["step"] for frame in frames]
    board, scenes, seen = describe_episode(fleet, episode.agent, episode.number, steps)
    counts = [len(scene["cells"]) for scene in scenes]
    # With a history, each cell gets the past that the player really had.
    inputs = episode.observations[steps].repeat(counts, axis=0)
    inputs[:, : seen.shape[1]] = seen
    maps = [np.split(subject.q_values(inputs), np.cumsum(counts)[:-1]) for subject in subjects]
    for frame, scene, *values in zip(frames, scenes, *maps, strict=True):
        frame["scene"] = _compact(scene)
        frame["scene"]["maps"] = [
            {"values": _rounded(q.max(axis=1), 2), "greedy": subjects[0].chosen(q)[:, 0].tolist()}
            for q in values
        ]
    return board


def _compact(scene: Scene) -> Scene:
    rays = [
        [ray["row"], round(ray["from"], 2), round(ray["to"], 2), ray["hit"], ray["blocked"]]
        for ray in scene["rays"]
    ]
    return scene | {"rays": rays, "vehicles": _rounded(scene["vehicles"], 2)}


def _reasons(
    subject: Subject, q: np.ndarray, seen: np.ndarray, typical: np.ndarray
) -> list[dict[str, Any]]:
    assert subject.model
    q_net, n_heads = subject.model.q_net, len(subject.heads.sizes)
    rivals = closest_rivals(q, subject.heads)
    reasons = explain(lambda inputs: q_net(inputs) / n_heads, seen, typical, rivals)
    strongest = (-np.abs(reasons.shares)).argsort(axis=1)[:, :MAX_REASONS_SHOWN]
    shares = np.take_along_axis(reasons.shares, strongest, axis=1)
    columns = {
        "best": reasons.best.tolist(),
        "runnerUp": reasons.runner_up.tolist(),
        "lead": _rounded(reasons.lead, 3),
        "typicalLead": _rounded(reasons.typical_lead, 3),
        "inputs": strongest.tolist(),
        "seen": _rounded(np.take_along_axis(seen, strongest, axis=1), 3),
        "shares": _rounded(shares, 3),
        "others": _rounded(reasons.lead - reasons.typical_lead - shares.sum(axis=1), 3),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _rounded(values: Any, decimals: int) -> Any:
    return np.asarray(values, np.float64).round(decimals).tolist()
