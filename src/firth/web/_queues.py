"""Whose turn it is. Only the work runs off the event loop, so nothing here needs a lock."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from enum import Enum
from threading import Thread
from time import monotonic, thread_time
from typing import TypeVar

from starlette.exceptions import HTTPException

Result = TypeVar("Result")

MOST_WAITING = 100


class Lane(Enum):
    """Each has its own queue, so that slow work never holds up quick work."""

    LOOK_UP = "a look-up in a space or in the index"
    TEXT = "a pass over the text"
    MODEL = "what may first have to fit a model"


class Queue:
    """Next is whoever has waited longest for the usual cost of their route (highest response ratio next)."""

    def __init__(self, places: int) -> None:
        self._free, self._costs = places, defaultdict[str, float](lambda: 0.01)
        self._waiting: dict[asyncio.Event, tuple[float, str]] = {}

    @asynccontextmanager
    async def turn(self, route: str) -> AsyncIterator[None]:
        if len(self._waiting) >= MOST_WAITING:
            raise HTTPException(429, "Too many requests are waiting. Try again soon.", {"Retry-After": "2"})
        self._waiting[call := asyncio.Event()] = monotonic(), route
        self._call_next()
        try:
            await call.wait()
            yield
        finally:
            self._waiting.pop(call, None)
            self._free += call.is_set()
            self._call_next()

    def _call_next(self) -> None:
        if self._free and self._waiting:
            now = monotonic()
            ratios = {call: (now - since) / self._costs[route] for call, (since, route) in self._waiting.items()}
            del self._waiting[first := max(ratios, key=ratios.__getitem__)]
            self._free -= 1
            first.set()

    async def run(self, route: str, work: Callable[[], Result]) -> Result:
        """On a daemon thread, since a pool's would keep Ctrl-C waiting until a model was fitted."""
        future = Future[tuple[Result, float]]()
        future.set_running_or_notify_cancel()

        def timed() -> None:
            try:
                future.set_result((work(), thread_time()))
            except BaseException as error:
                future.set_exception(error)

        Thread(target=timed, daemon=True).start()
        result, seconds = await asyncio.wrap_future(future)
        # One slow request must not condemn its route.
        self._costs[route] *= 0.9 + 0.1 * min(seconds / self._costs[route], 3)
        self._costs[route] = max(self._costs[route], 1e-4)
        return result
