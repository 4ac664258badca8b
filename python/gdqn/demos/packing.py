"""An episode as a record's fields and data, and back."""

import dataclasses
import math
import zlib
from typing import Any

import numpy as np
from gymnasium import spaces

from gdqn.bridge.action_values import nearest_choices, values_of
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import each, observation_space, take
from gdqn.demos.episode import Episode

# One episode may unpack to this much.
MAX_BYTES = 2**32
FLOAT = np.dtype("<f4")


def packed(episode: Episode, layout: Layout) -> tuple[dict[str, Any], bytes]:
    has_last_state = episode.last_observation is not None
    observations, masks = episode.observations, episode.masks
    if has_last_state:
        observations = each(_with_row, observations, episode.last_observation)
    arrays = [observations]
    if isinstance(observations, dict):
        arrays = [observations[key] for key in sorted(observations)]
    if masks is not None:
        last_mask = np.ones_like(masks[0]) if episode.last_mask is None else episode.last_mask
        masks = _with_row(masks, last_mask) if has_last_state else masks
        arrays.append(masks[:, layout.discrete_choices])
    arrays += [values_of(episode.choices, layout), episode.rewards]
    fields = {"steps": len(episode), "has_last_state": has_last_state, "info": episode.info}
    return fields, zlib.compress(b"".join(array.tobytes() for array in arrays), level=1)


class Unpacker:
    """Reads episodes that were `recorded` with one layout, for one that differs in its bins."""

    def __init__(self, recorded: Layout, wanted: Layout) -> None:
        self._recorded, self._wanted = recorded, wanted
        space: Any = observation_space(dataclasses.replace(recorded, history=0))
        self._has_keys = isinstance(space, spaces.Dict)
        self._boxes = dict(sorted(space.items())) if self._has_keys else {"": space}

    def episode(self, fields: dict[str, Any], data: bytes) -> Episode:
        """Raises ValueError or zlib.error if the two do not make an episode."""
        steps, has_last_state = fields["steps"], bool(fields["has_last_state"])
        if steps < 1:
            raise ValueError("an episode has no decision")
        rows = steps + has_last_state
        mask_width = self._recorded.discrete_choices.sum() if self._recorded.has_mask else 0
        forms = [((rows, *box.shape), box.dtype) for box in self._boxes.values()]
        forms.append(((rows, int(mask_width)), np.dtype(np.uint8)))
        forms += [((steps, len(self._recorded.branches)), FLOAT), ((steps,), FLOAT)]
        *parts, legal, values, rewards = _arrays(data, forms)
        observations = dict(zip(self._boxes, parts, strict=True)) if self._has_keys else parts[0]
        masks = self._masks(legal)
        return Episode(
            observations=take(observations, slice(steps)),
            masks=None if masks is None else masks[:steps],
            choices=nearest_choices(values, self._wanted),
            rewards=rewards,
            info=dict(fields["info"]),
            last_observation=take(observations, steps) if has_last_state else None,
            last_mask=masks[steps] if has_last_state and masks is not None else None,
        )

    def _masks(self, legal: np.ndarray) -> np.ndarray | None:
        if not self._wanted.has_mask:
            return None
        masks = np.ones((len(legal), len(self._wanted.discrete_choices)), bool)
        if self._recorded.has_mask:
            masks[:, self._wanted.discrete_choices] = legal
        return masks


def _with_row(rows: np.ndarray, row: np.ndarray) -> np.ndarray:
    return np.concatenate([rows, row[None]])


def _arrays(data: bytes, forms: list[tuple[tuple[int, ...], np.dtype]]) -> list[np.ndarray]:
    """`forms` has each array's shape and type."""
    sizes = [math.prod(shape) * dtype.itemsize for shape, dtype in forms]
    if sum(sizes) > MAX_BYTES:
        raise ValueError("an episode is too large")
    content = bytearray(zlib.decompressobj().decompress(data, sum(sizes)))
    arrays, offset = [], 0
    for (shape, dtype), size in zip(forms, sizes, strict=True):
        arrays.append(np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape))
        offset += size
    if not all(np.isfinite(array).all() for array in arrays if array.dtype == FLOAT):
        raise ValueError("a number is not finite")
    return arrays
