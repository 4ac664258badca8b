"""Spaces in a form that any NumPy unpickles.

SB3 pickles a model's spaces, and a pickled array names NumPy's private modules, which moved in
2.0. These stand-ins unpickle as calls of public constructors on plain values.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces


class _Call:
    __slots__ = ("_call",)  # SB3 would copy a __dict__ into the zip as text.

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = (function, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def portable(value: Any) -> Any:
    """A stand-in for a space; any other value as it is."""
    if isinstance(value, spaces.Discrete):
        return _Call(spaces.Discrete, int(value.n), None, int(value.start))
    if isinstance(value, spaces.MultiDiscrete):
        return _Call(spaces.MultiDiscrete, value.nvec.tolist())
    if isinstance(value, spaces.Box):
        dtype = value.low.dtype.name
        low, high = (_Call(np.array, bound.tolist(), dtype) for bound in (value.low, value.high))
        return _Call(spaces.Box, low, high, None, dtype)
    if isinstance(value, spaces.Dict):
        return _Call(spaces.Dict, [(key, portable(part)) for key, part in value.items()])
    return value
