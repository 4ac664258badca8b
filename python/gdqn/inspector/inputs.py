"""Batches of observations, which may hold a camera's images beside their flat inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdqn.bridge.spaces import FLAT_KEY, Observations, each, flat_part


def arrays_of(batch: Observations) -> list[np.ndarray]:
    return list(batch.values()) if isinstance(batch, dict) else [batch]


def count_rows(batch: Observations) -> int:
    return len(arrays_of(batch)[0])


def stacked(observations: Sequence[Observations]) -> Observations:
    if isinstance(observations[0], dict):
        return each(lambda *rows: np.array(rows), *observations)
    return np.array(observations)


def flat_inputs(batch: Observations) -> np.ndarray:
    """[row, input], with no columns if there are only images."""
    flat = flat_part(batch)
    return np.zeros((count_rows(batch), 0), np.float32) if flat is None else flat


def images_of(batch: Observations, camera_keys: Sequence[str]) -> dict[str, np.ndarray]:
    return {key: batch[key] if isinstance(batch, dict) else batch for key in camera_keys}


def as_vectors(batch: Observations) -> np.ndarray:
    """[row, value]: every input and every pixel."""
    rows = count_rows(batch)
    return np.hstack([array.reshape(rows, -1) for array in arrays_of(batch)], dtype=np.float32)


def from_vectors(vectors: Any, like: Observations) -> Observations:
    """The reverse of `as_vectors`, for an array or a tensor."""
    parts, start = {}, 0
    for key, array in like.items() if isinstance(like, dict) else [(FLAT_KEY, like)]:
        end = start + array[0].size
        parts[key] = vectors[:, start:end].reshape(len(vectors), *array.shape[1:])
        start = end
    return parts if isinstance(like, dict) else parts[FLAT_KEY]


def mean_vector(batches: Sequence[Observations]) -> np.ndarray:
    total = sum(as_vectors(batch).sum(axis=0, dtype=np.float64) for batch in batches)
    return np.asarray(total / sum(map(count_rows, batches)))
