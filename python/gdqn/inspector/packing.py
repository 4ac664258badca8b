"""Data as compressed text inside the page. `unpack` in web/dom.js is the reverse."""

import base64
import zlib
from typing import Any

import orjson


def packed_bytes(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def packed_json(content: Any) -> str:
    return packed_bytes(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY))
