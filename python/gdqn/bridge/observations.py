"""Observation dictionaries, as agents send them, turned into a batch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gdqn.bridge.layout import Layout, ObservationKey
from gdqn.bridge.spaces import FLAT_KEY, Observations
from gdqn.errors import GdqnError


def read_observations(sent: Sequence[Any], layout: Layout, agents: Sequence[int]) -> Observations:
    """A batch in `observation_space(layout)`. `agents` are the senders, for an error message."""
    return _assembled(layout, lambda part: _stack(sent, part, agents))


def read_columns(columns: Mapping[str, Any], layout: Layout) -> Observations:
    """The same, from every agent's values of each key."""
    try:
        return _assembled(layout, lambda part: _as_array(columns[part.key], part))
    except LookupError, TypeError, ValueError:
        sent = by_agent({key: values.tolist() for key, values in columns.items()})
        return read_observations(sent, layout, range(len(sent)))


def by_agent(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _assembled(layout: Layout, read: Callable[[ObservationKey], np.ndarray]) -> Observations:
    parts = {part.key: read(part) for part in layout.cameras}
    if layout.flat_keys:
        parts[FLAT_KEY] = np.concatenate([read(part) for part in layout.flat_keys], axis=1)
    return next(iter(parts.values())) if len(parts) == 1 else parts


def _stack(sent: Sequence[Any], part: ObservationKey, agents: Sequence[int]) -> np.ndarray:
    try:
        return _as_array([observation[part.key] for observation in sent], part)
    except LookupError, TypeError, ValueError:
        # Agent by agent, to flatten uneven arrays or to name the one at fault.
        return np.concatenate([_one_row(*pair, part) for pair in zip(sent, agents, strict=True)])


def _as_array(values: list[Any], part: ObservationKey) -> np.ndarray:
    if part.kind == "camera":
        images = [_image(pixels, *part.shape) for pixels in values]
        return np.array(images, np.uint8).reshape(len(values), *part.shape)
    with np.errstate(over="ignore"):  # What is too large becomes infinity, and is refused as that.
        numbers = np.array(values, np.float32)
    if part.kind == "box":
        return numbers.reshape(len(values), part.width)
    one_hot = numbers.reshape(len(values), 1) == np.arange(part.width)
    if one_hot.sum() != len(values):
        raise ValueError
    return one_hot.astype(np.float32)


def _one_row(observation: Any, agent: int, part: ObservationKey) -> np.ndarray:
    value = observation.get(part.key) if isinstance(observation, dict) else observation
    found = "null" if value is None else f"{value!r:.40}"
    if isinstance(value, list):
        value = list(_leaves(value))
        found = f"{len(value)} values"
        for index, item in enumerate(value):
            if isinstance(item, str | dict):
                raise GdqnError(
                    f"Agent {agent} sent {item!r:.40} as element {index} of observation "
                    f"'{part.key}'. In get_obs(), give numbers only: a vector as its x, y and z."
                )
    try:
        if isinstance(observation, dict) and value is not None:
            return _as_array([value], part)
    except TypeError, ValueError:
        pass
    raise GdqnError(
        f"Agent {agent} sent {found} for observation '{part.key}', declared as {part.kind} "
        f"{list(part.shape)}. Make get_obs() return the same keys and sizes on every step, with "
        "no array inside an array unless get_obs_space() counts its values."
    )


def _leaves(value: list[Any]) -> Iterator[Any]:
    for item in value:
        yield from _leaves(item) if isinstance(item, list) else [item]


def _image(sent: str | np.ndarray, channels: int, height: int, width: int) -> np.ndarray:
    """The stock sensor declares channels first, but sends Godot's pixel order, and under the
    Compatibility renderer adds an alpha channel that it does not declare."""
    if not isinstance(sent, np.ndarray):
        sent = np.frombuffer(bytes.fromhex(sent), np.uint8)
    pixels = sent.reshape(height, width, -1)
    if pixels.shape[2] not in (channels, channels + 1):
        raise ValueError
    return pixels[:, :, :channels].transpose(2, 0, 1)
