"""The packed frames of gdqn's trainer link, as decisions. docs/formats.md gives their bytes."""

import struct

import numpy as np

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.declaration import Behavior
from gdqn.bridge.layout import Layout
from gdqn.bridge.masks import masks_among
from gdqn.bridge.messages import garbled, parse_json, read_message
from gdqn.bridge.observations import read_observations
from gdqn.bridge.reports import add_reports
from gdqn.bridge.spaces import take

PACKED = b"\0\0\0\0"
# A block's counts of agents, floats and bytes of JSON.
_HEADER = struct.Struct("<3i")


def read_packed(frame: bytearray, behaviors: dict[str, Behavior]) -> dict[str, Decisions]:
    if frame[:4] != PACKED:
        read_message(frame, "packed")
    decisions, offset = {}, len(PACKED)
    try:
        for name, behavior in behaviors.items():
            decisions[name], offset = _read_block(frame, offset, behavior.layout)
    except ValueError, LookupError, TypeError, struct.error:
        raise garbled("a packed frame whose observations are not of the declared size") from None
    return decisions


def action_frame(choices: dict[str, np.ndarray]) -> bytes:
    return PACKED + b"".join(rows.astype("<i4").tobytes() for rows in choices.values())


def _read_block(frame: bytearray, offset: int, layout: Layout) -> tuple[Decisions, int]:
    count, n_floats, n_bytes = _HEADER.unpack_from(frame, offset)
    offset += _HEADER.size
    agents = np.frombuffer(frame, "<i4", count, offset).astype(np.int64)
    floats = np.frombuffer(frame, "<f4", n_floats, offset + 4 * count)
    offset += 4 * (count + n_floats)
    text = parse_json(frame[offset : offset + n_bytes])
    rewards = floats[: count + len(text["endings"])]

    # The observations are those of the decisions, then the last states that the endings have.
    ended = [agent for agent, (has_state, *_), _ in text["endings"] if has_state]
    width = 0 if layout.cameras else layout.width
    mask_width = sum(layout.branch_sizes) if layout.sends_mask else 0
    rows = floats[len(rewards) :].reshape(count + len(ended), width + mask_width)
    observations = rows[:, :width]
    if layout.cameras:
        observations = read_observations(text["obs"], layout, [*agents, *ended])
    masks = rows[:, width:] != 0 if layout.sends_mask else masks_among(observations, layout)

    endings, row = [], count
    for (agent, flags, info), reward in zip(text["endings"], rewards[count:].tolist(), strict=True):
        has_state, counts, is_last = flags
        info.pop("episode", None)
        endings.append(Ending(agent, reward, info, counts=counts, is_last=is_last))
        if has_state:
            endings[-1].observation = take(observations, row)
            endings[-1].mask = None if masks is None else masks[row]
            row += 1
    if ended:
        observations = take(observations, slice(count))
        masks = None if masks is None else masks[:count]
    decisions = Decisions(agents, observations, rewards[:count], masks, endings)
    if "reports" in text:
        add_reports(decisions, text["reports"])
    return decisions, offset + n_bytes
