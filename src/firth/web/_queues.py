"""Queues that decide which waiting request runs next.

Only the work itself runs off the event loop, so nothing here needs a lock.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from contextvars import copy_context
from enum import Enum
from threading import Thread
from time import monotonic, thread_time
from typing import TypeVar

from starlette.exceptions import HTTPException

Result = TypeVar("Result")

MOST_WAITING = 100
_FIRST_GUESS_SECONDS = 0.01
_LEAST_SECONDS = 1e-4


class Lane(Enum):
    """How heavy a request is. Each lane has its own queue, so that slow work never holds up quick work."""

    LOOK_UP = "a look-up in a space or in the index"
    TEXT = "a pass over the text"
    MODEL = "what may first have to fit a model"


class Queue:
    """Lets so many requests run at once, and makes the others wait.

    Next is the one with the highest ratio of time waited to its route's usual time (highest response ratio next).
    """

    def __init__(self, places: int) -> None:
        self._free_places = places
        self._usual_seconds = defaultdict[str, float](lambda: _FIRST_GUESS_SECONDS)
        # For each waiting request: the event that calls it, when it came, and its route.
        self._waiting: dict[asyncio.Event, tuple[float, str]] = {}

    @asynccontextmanager
    async def turn(self, route: str) -> AsyncIterator[None]:
        """Wait for a place, and hold it within the block. Refuse if too many are waiting."""
        if len(self._waiting) >= MOST_WAITING:
            raise HTTPException(429, "Too many requests are waiting. Try again soon.", {"Retry-After": "2"})
        call = asyncio.Event()
        self._waiting[call] = monotonic(), route
        self._call_next()
        try:
            await call.wait()
            yield
        finally:
            self._waiting.pop(call, None)
            if call.is_set():
                self._free_places += 1
            self._call_next()

    def _call_next(self) -> None:
        if self._free_places and self._waiting:
            now = monotonic()
            ratios = {
                call: (now - since) / self._usual_seconds[route] for call, (since, route) in self._waiting.items()
            }
            first = max(ratios, key=ratios.__getitem__)
            del self._waiting[first]
            self._free_places -= 1
            first.set()

    async def run(self, route: str, work: Callable[[], Result]) -> Result:
        """Return what `work` gives, run in the caller's context, and learn the route's cost from it.

        It runs on a daemon thread, since a pool's would keep Ctrl-C waiting until a model was fitted.
        """
        future = Future[tuple[Result, float]]()
        future.set_running_or_notify_cancel()

        def timed() -> None:
            try:
                future.set_result((work(), thread_time()))
            except BaseException as error:
                future.set_exception(error)

        Thread(target=copy_context().run, args=[timed], daemon=True).start()
        result, seconds = await asyncio.wrap_future(future)
        usual = self._usual_seconds[route]
        # A moving average, capped so that one slow request does not condemn its route.
        self._usual_seconds[route] = max(0.9 * usual + 0.1 * min(seconds, 3 * usual), _LEAST_SECONDS)
        return result
