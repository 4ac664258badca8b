"""One frame for each decision: all that the page shows at that moment, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.inspector.attribution import explain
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
    """In a frame, "q", "greedy" and "why" have an entry for each subject."""
    seen = episode.observations[steps]
    q = np.array([episode.q[steps], *(other.q_values(seen) for other in subjects[1:])])
    # Each subject's favourites come first when there are too many actions to show.
    ranks = (-q).argsort(axis=2, kind="stable").argsort(axis=2).min(axis=0)
    shown = np.sort(ranks.argsort(axis=1, kind="stable")[:, :MAX_ACTIONS_SHOWN])
    columns = {
        "step": steps.tolist(),
        "actions": shown.tolist(),
        "q": _rounded(np.take_along_axis(q, shown[None], axis=2).swapaxes(0, 1), 6),
        "greedy": q.argmax(axis=2).T.tolist(),
        "value": _rounded(q.max(axis=2).T, 6),
    }
    if seen.shape[1] <= MAX_INPUTS_SHOWN:
        columns["observation"] = _rounded(seen, 3)
    if episode.hindsight:
        for key, values in vars(episode.hindsight).items():
            columns[key.removesuffix("s")] = _rounded(values[steps], 4)
    networks = [subject.model.q_net for subject in subjects if subject.model]
    if networks and q.shape[2] > 1:
        columns["why"] = list(zip(*(_reasons(x, seen, typical) for x in networks), strict=True))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def add_scenes(
    frames: list[Frame], episode: Episode, subjects: Sequence[Subject], env: GodotVecEnv
) -> Board:
    """Gives each frame its "scene", with a value map for each subject."""
    steps = [frame["step"] for frame in frames]
    board, scenes, seen = describe_episode(env, episode.agent, episode.number, steps)
    cuts = np.cumsum([len(scene["cells"]) for scene in scenes])[:-1]
    maps = [np.split(subject.q_values(seen), cuts) for subject in subjects]
    for frame, scene, *values in zip(frames, scenes, *maps, strict=True):
        frame["scene"] = _compact(scene)
        frame["scene"]["maps"] = [
            {"values": _rounded(q.max(axis=1), 2), "greedy": q.argmax(axis=1).tolist()}
            for q in values
        ]
    return board


def _compact(scene: Scene) -> Scene:
    rays = [
        [ray["row"], round(ray["from"], 2), round(ray["to"], 2), ray["hit"], ray["blocked"]]
        for ray in scene["rays"]
    ]
    return scene | {"rays": rays, "vehicles": _rounded(scene["vehicles"], 2)}


def _reasons(q_net: Any, seen: np.ndarray, typical: np.ndarray) -> list[dict[str, Any]]:
    reasons = explain(q_net, seen, typical)
    strongest = (-np.abs(reasons.shares)).argsort(axis=1)[:, :MAX_REASONS_SHOWN]
    shares = np.take_along_axis(reasons.shares, strongest, axis=1)
    columns = {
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
