"""A game's replies, JSON or packed, as arrays."""

import re
from typing import Any, NamedTuple

import numpy as np
import orjson

from gdqn.bridge.layout import Layout, ObservationKey
from gdqn.bridge.spaces import FLAT_KEY, Observations, each
from gdqn.errors import GdqnError

PACKED = b"\0\0\0\0"
# Godot writes NaN and infinity in ways that are not JSON. Read as null, they get their own error.
_NOT_FINITE = re.compile(rb"(?<=[\[,:])\s*-?(?:nan|inf|1e99999)\b")
# It also leaves most control characters in a string raw, and writes one of them as \v.
_CONTROL = re.compile(rb"(\\\\)|\\v|[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Reply(NamedTuple):
    observations: Observations
    rewards: np.ndarray
    # The info of each agent whose episode has ended, by agent.
    endings: dict[int, dict[str, Any]]
    # Every agent's info, where the game sends them all.
    infos: list[dict[str, Any]] | None = None


def read_json(frame: bytes | bytearray, expected_type: str) -> dict[str, Any]:
    message = parse_json(frame)
    kind = message.get("type") if isinstance(message, dict) else None
    if kind == "error":
        raise GdqnError(str(message.get("message")))
    if kind != expected_type:
        raise _garbled(f"{bytes(frame[:60])!r} where a '{expected_type}' message was due")
    return dict(message)


def read_packed(frame: bytearray, layout: Layout, n_agents: int) -> Reply:
    """The frame that `GdqnReplies.packed` writes."""
    if frame[:4] != PACKED:
        read_json(frame, "packed")
    count = int.from_bytes(frame[4:8], "little")
    try:
        floats = np.frombuffer(frame, "<f4", count, offset=8)
        rows = floats[n_agents:].reshape(-1, layout.width)
        endings, next_terminal = {}, n_agents
        for agent, has_terminal, info in parse_json(frame[8 + 4 * count :]):
            if has_terminal:
                info["terminal_observation"] = rows[next_terminal]
                next_terminal += 1
            endings[agent] = info
    except (ValueError, IndexError, TypeError):
        next_terminal = -1
    if next_terminal < 0 or len(rows) != next_terminal:
        raise _garbled("a packed frame whose observations are not of the declared size")
    return Reply(rows[:n_agents], floats[:n_agents], endings)


def read_step(message: dict[str, Any], layout: Layout, n_agents: int) -> Reply:
    """A JSON step or reset message. Old plugins send no info."""
    lists: dict[str, Any] = {
        "obs": message.get("obs"),
        "reward": message.get("reward", [0] * n_agents),
        "done": message.get("done", [False] * n_agents),
        "info": message.get("info", [None] * n_agents),
    }
    for key, values in lists.items():
        if not isinstance(values, list) or len(values) != n_agents:
            raise _garbled(f"no '{key}' for each of its {n_agents} agents")
    try:
        rewards = np.array(lists["reward"], np.float32).reshape(n_agents)
        infos = [dict(info or {}) for info in lists["info"]]
    except (ValueError, TypeError):
        raise _garbled("a reward that is not a number, or info that is no dictionary") from None
    endings = {agent: infos[agent] for agent, done in enumerate(lists["done"]) if done}
    for agent, info in endings.items():
        if (last := info.pop("terminal_observation", None)) is not None:
            batch = read_observations([last], layout, agent)
            info["terminal_observation"] = each(lambda rows: rows[0], batch)
    return Reply(read_observations(message["obs"], layout), rewards, endings, infos)


def read_observations(sent: list[Any], layout: Layout, first_agent: int = 0) -> Observations:
    """One observation dictionary per agent as a batch in `observation_space(layout)`."""
    parts = {part.key: _stack(sent, part, first_agent) for part in layout.cameras}
    if flat := [_stack(sent, part, first_agent) for part in layout.flat_keys]:
        parts[FLAT_KEY] = np.concatenate(flat, axis=1)
    return next(iter(parts.values())) if len(parts) == 1 else parts


def _stack(sent: list[Any], part: ObservationKey, first_agent: int) -> np.ndarray:
    try:
        values = [observation[part.key] for observation in sent]
        if part.kind == "camera":
            return np.stack([_image(text, *part.shape) for text in values])
        numbers = np.array(values, np.float32)
        if part.kind == "box":
            return numbers.reshape(len(sent), part.width)
        one_hot = numbers.reshape(len(sent), 1) == np.arange(part.width)
        if one_hot.sum() != len(sent):
            raise ValueError
        return one_hot.astype(np.float32)
    except (LookupError, TypeError, ValueError):
        if len(sent) > 1:
            # Agent by agent, to name the one at fault.
            rows = [_stack([one], part, first_agent + n) for n, one in enumerate(sent)]
            return np.concatenate(rows)
    got = sent[0].get(part.key) if isinstance(sent[0], dict) else sent[0]
    found = f"{len(got)} values" if isinstance(got, list) else f"{orjson.dumps(got).decode():.40}"
    raise GdqnError(
        f"Agent {first_agent} sent {found} for observation '{part.key}', declared as {part.kind} "
        f"{list(part.shape)}. Make get_obs() return the same keys and sizes on every step."
    )


def _image(text: str, channels: int, height: int, width: int) -> np.ndarray:
    """The stock sensor declares channels first, but sends Godot's pixel order, and under the
    Compatibility renderer adds an alpha channel that it does not declare."""
    pixels = np.frombuffer(bytes.fromhex(text), np.uint8).reshape(height, width, -1)
    if pixels.shape[2] not in (channels, channels + 1):
        raise ValueError
    return pixels[:, :, :channels].transpose(2, 0, 1)


def parse_json(frame: bytes | bytearray) -> Any:
    """JSON as Godot writes it."""
    try:
        return orjson.loads(frame)
    except orjson.JSONDecodeError:
        mended = _CONTROL.sub(lambda found: found[1] or b"?", _NOT_FINITE.sub(b"null", frame))
        try:
            return orjson.loads(mended)
        except orjson.JSONDecodeError:
            raise _garbled(f"broken JSON ({bytes(frame[:60])!r})") from None


def _garbled(what: str) -> GdqnError:
    return GdqnError(
        f"The game sent {what}. Check the agent's get_obs(), get_reward() and get_info(), "
        "and that the game uses Godot RL Agents or gdqn's addon."
    )
