"""Keeping what has been worked out, for as long as its owner lives."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")

_MOST = 64


class Memo:
    """It has no lock, which a fork could leave held, so two threads may both do the same work."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def get(self, key: object, compute: Callable[[], Value]) -> Value:
        known = self._known
        if key not in known:
            known[key] = compute()
            if len(known) > _MOST:
                self._known = {key: known[key]}
        value: Value = known[key]
        return value
