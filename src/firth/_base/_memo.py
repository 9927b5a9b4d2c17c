"""Keeping what has been worked out, for as long as its owner lives."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

Value = TypeVar("Value")

_MOST_VALUES = 64


class Memo:
    """The values last asked for, by their keys.

    It rests on `lru_cache`, which is safe in threads with no lock that a fork could leave held. Two threads may both
    compute a value, and both then get the first.
    """

    def __init__(self) -> None:
        self._box_for: Callable[[Any], list[Any]] = lru_cache(_MOST_VALUES)(lambda key: [])

    def get(self, key: object, compute: Callable[[], Value]) -> Value:
        """Return the value kept under `key`, calling `compute` if there is none."""
        box: list[Value] = self._box_for(key)
        if not box:
            box.append(compute())
        return box[0]
