"""JSON as games write it."""

import re
from typing import Any

import orjson

from gdqn.errors import GdqnError

# Godot and Python write NaN and infinity in ways that are not JSON. Read as null, they get their
# own error.
_NOT_FINITE = re.compile(rb"(?<=[\[,:])\s*-?(?:nan|inf|1e99999|NaN|Infinity)\b")
# Godot also leaves most control characters in a string raw, and writes one of them as \v.
_CONTROL = re.compile(rb"(\\\\)|\\v|[\x00-\x08\x0b\x0c\x0e-\x1f]")


def read_message(frame: bytes | bytearray, expected_type: str) -> dict[str, Any]:
    message = parse_json(frame)
    kind = message.get("type") if isinstance(message, dict) else None
    if kind == "error":
        raise GdqnError(str(message.get("message")))
    if kind != expected_type:
        raise garbled(f"{bytes(frame[:60])!r} where a '{expected_type}' message was due")
    return dict(message)


def parse_json(frame: bytes | bytearray) -> Any:
    try:
        return orjson.loads(frame)
    except orjson.JSONDecodeError:
        mended = _CONTROL.sub(lambda found: found[1] or b"?", _NOT_FINITE.sub(b"null", frame))
        try:
            return orjson.loads(mended)
        except orjson.JSONDecodeError:
            raise garbled(f"broken JSON ({bytes(frame[:60])!r})") from None


def garbled(what: str) -> GdqnError:
    return GdqnError(
        f"The game sent {what}. Check the agent's get_obs(), get_reward() and get_info(), "
        "and that the game uses Godot RL Agents or gdqn's addon."
    )
