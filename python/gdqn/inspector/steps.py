"""What the page shows of an episode, as plain data.

The track has a few numbers for every step. A frame has all the details of one step.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from gdqn.bridge.spaces import Observations, take
from gdqn.inspector import camera
from gdqn.inspector.attribution import closest_rivals, explain
from gdqn.inspector.episodes import Episode
from gdqn.inspector.inputs import as_vectors, flat_inputs, from_vectors, images_of
from gdqn.inspector.subject import Subject

MAX_CHOICES_SHOWN = 16
MAX_REASONS_SHOWN = 8
# A wider observation shows only its inputs that are among the reasons.
MAX_INPUTS_SHOWN = 1024

Frame = dict[str, Any]


def values_of_all(episode: Episode, subjects: Sequence[Subject]) -> np.ndarray:
    """[subject, step, output]. The first subject played."""
    return np.array([episode.q, *(episode.values_of(other) for other in subjects[1:])])


def steps_by_interest(episode: Episode, linked: Collection[int] = ()) -> np.ndarray:
    """Every step, those nearest to the fall, a `linked` step, the end and the start first."""
    steps = np.arange(len(episode.q))
    if not episode.hindsight:
        return steps
    # The fractions only break ties, in that order.
    from_fall = np.abs(steps - episode.fall)
    from_links = [np.abs(steps - step) + 0.1 for step in linked]
    from_end = steps[::-1] + 0.3
    from_start = steps + 0.6
    nearest = np.min([from_fall, *from_links, from_end, from_start], axis=0)
    return nearest.argsort(kind="stable")


def make_track(episode: Episode, q: np.ndarray, subject: Subject) -> dict[str, Any]:
    """Here and below, `q` is from `values_of_all`."""
    track = {
        "value": _rounded(q.max(axis=2), 4),
        "chosen": [subject.choices.greedy(values).tolist() for values in q],
    }
    if episode.hindsight:
        track |= {key: _rounded(values, 4) for key, values in vars(episode.hindsight).items()}
    return track


def make_frames(
    episode: Episode,
    q: np.ndarray,
    steps: np.ndarray,
    subjects: Sequence[Subject],
    typical: np.ndarray,
) -> list[Frame]:
    """In a frame, "q", "chosen" and "why" have an entry for each subject."""
    first, seen, q = subjects[0], take(episode.observations, steps), q[:, steps]
    values = np.array([first.choices.values(own) for own in q])
    shown = np.hstack([_favourites(values, group) for group in first.choices.groups])
    columns = {
        "step": steps.tolist(),
        "actions": shown.tolist(),
        "q": _rounded(np.take_along_axis(values, shown[None], axis=2).swapaxes(0, 1), 6),
        "chosen": np.stack([first.choices.greedy(own) for own in q], axis=1).tolist(),
        "masked": [np.flatnonzero(row == -np.inf).tolist() for row in values[0]],
    }
    if len(first.observation_names) <= MAX_INPUTS_SHOWN:
        # Not rounded, since the page's own network starts from them.
        columns["observation"] = list(np.ascontiguousarray(flat_inputs(seen)))
    if episode.reward_parts:
        paid = np.array(list(episode.reward_parts.values())).T
        now_and_so_far = np.stack([paid, paid.cumsum(axis=0)], axis=2)
        columns["parts"] = _rounded(now_and_so_far[steps], 4)
    if first.camera_keys:
        columns["images"] = _pictures(first, seen)
    if first.model and q.shape[2] > 1:
        reasons = (_reasons(*pair, seen, typical) for pair in zip(subjects, q, strict=True))
        columns["why"] = list(zip(*reasons, strict=True))
    return _rows(columns)


def _favourites(values: np.ndarray, group: slice) -> np.ndarray:
    """[step, choice]: all of a branch's choices, or each subject's best if they are too many."""
    best_first = (-values[:, :, group]).argsort(axis=2, kind="stable")
    ranks = best_first.argsort(axis=2)
    best_rank = ranks.min(axis=0)
    shown = best_rank.argsort(kind="stable")[:, :MAX_CHOICES_SHOWN]
    return np.asarray(group.start + np.sort(shown))


def _pictures(subject: Subject, seen: Observations, shares: Observations = None) -> list[Any]:
    """[step, camera]: the images, or with their pixels' `shares`, what mattered in them."""
    assert subject.layout
    by_camera = []
    for part in subject.layout.cameras:
        images, channels = images_of(seen, [part.key])[part.key], part.shape[0]
        if shares is None:
            by_camera.append([camera.picture(image, channels) for image in images])
            continue
        pairs = zip(images, images_of(shares, [part.key])[part.key], strict=True)
        by_camera.append([camera.attention(image, channels, own) for image, own in pairs])
    return list(zip(*by_camera, strict=True))


def _reasons(
    subject: Subject, q: np.ndarray, seen: Observations, typical: np.ndarray
) -> list[dict[str, Any]]:
    """The inputs are numbered as the flat ones, then one for each camera."""
    assert subject.model
    q_net, n_heads = subject.model.q_net, len(subject.heads.sizes)
    reasons = explain(
        lambda vectors: q_net(from_vectors(vectors, seen)) / n_heads,
        as_vectors(seen),
        typical,
        closest_rivals(q, subject.heads),
        has_camera=bool(subject.camera_keys),
    )
    by_key = from_vectors(reasons.shares, seen)
    of_cameras = [x.sum(axis=(1, 2, 3)) for x in images_of(by_key, subject.camera_keys).values()]
    shares = np.column_stack([flat_inputs(by_key), *of_cameras])
    inputs = np.column_stack([flat_inputs(seen), np.full((len(q), len(of_cameras)), np.nan)])
    strongest = (-np.abs(shares)).argsort(axis=1)[:, :MAX_REASONS_SHOWN]
    shares = np.take_along_axis(shares, strongest, axis=1)
    columns = {
        "best": reasons.best.tolist(),
        "runnerUp": reasons.runner_up.tolist(),
        "lead": _rounded(reasons.lead, 4),
        "typicalLead": _rounded(reasons.typical_lead, 4),
        "inputs": strongest.tolist(),
        "seen": _rounded(np.take_along_axis(inputs, strongest, axis=1), 3),
        "shares": _rounded(shares, 4),
        "others": _rounded(reasons.lead - reasons.typical_lead - shares.sum(axis=1), 4),
    }
    if of_cameras:
        columns["attention"] = _pictures(subject, seen, by_key)
    return _rows(columns)


def _rows(columns: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _rounded(values: Any, decimals: int) -> Any:
    return np.asarray(values, np.float64).round(decimals).tolist()
