"""Answers from one commit at a time: remembered until the next, and worked out a few at once."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from threading import Thread

from cachetools import LRUCache
from starlette.exceptions import HTTPException

from firth._api._corpus import DEFAULT_SPACE, Corpus
from firth._api._state import State
from firth._errors import FirthError
from firth._memo import Memo
from firth._report import note, quiet
from firth._tasks import thread_count
from firth.contexts._source import OUT_OF_DATE
from firth.space._space import Space

_CACHE_BYTES = 64 << 20
_MOST_WAITING = 100
_MOST_NOTES, _LONGEST_NOTE = 4, 300


class Lane(Enum):
    """Each has its own threads and queue, so that slow work never holds up quick work."""

    VECTORS = "a look-up in a space"
    INDEX = "a look-up in the index"
    TEXT = "a pass over the text"
    MODEL = "what may first have to fit a model"


@dataclass(frozen=True)
class Answer:
    body: bytes
    media_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)


class Commit(Corpus):
    """A corpus that stays as it is now, so that a request sees one generation throughout."""

    def __init__(self, corpus: Corpus) -> None:
        self._folder, self._last, self._spaces = corpus._folder, corpus._last, Memo()
        self.snapshot = self._last[0]
        self.answers = LRUCache[Hashable, Answer](_CACHE_BYTES, lambda answer: len(answer.body) + 2000)

    def _state(self) -> State:
        return self._last[1]

    def space(self, name: str = DEFAULT_SPACE) -> Space:
        if self._state().status(name) == "out of date":
            note(OUT_OF_DATE)
        return self._spaces.get(name, lambda: Corpus.space(self, name))


class Service:
    """All but the work itself happens on the event loop, so nothing here needs a lock."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._commit, self.name = corpus, Commit(corpus), corpus._folder.name.removesuffix(".firth")
        self._places = {lane: asyncio.Semaphore(1 if lane is Lane.MODEL else thread_count()) for lane in Lane}
        self._waiting = dict.fromkeys(Lane, 0)

    def warm_up(self) -> None:
        with quiet(), suppress(FirthError):
            self._commit.search("a")
            self._commit.space().similar(self._commit.space().items[0])

    def commit(self) -> Commit:
        if self._corpus._state() is not self._commit._state():
            self._commit = Commit(self._corpus)
        return self._commit

    async def answer(
        self, key: Hashable, lane: Lane, work: Callable[[Corpus], Answer], is_abandoned: Callable[[], Awaitable[bool]]
    ) -> Answer:
        if known := self.commit().answers.get(key):
            return known
        if self._waiting[lane] >= _MOST_WAITING:
            raise HTTPException(429, "Too many requests are waiting. Try again soon.", {"Retry-After": "2"})
        self._waiting[lane] += 1
        try:
            async with self._places[lane]:
                commit = self.commit()
                if known := commit.answers.get(key):
                    return known
                if await is_abandoned():
                    raise HTTPException(408, "The client has gone.")
                answer = await _on_a_thread(lambda: _with_notes(work, commit))
        finally:
            self._waiting[lane] -= 1
        if len(answer.body) < _CACHE_BYTES // 8:
            commit.answers[key] = answer
        return answer


def _with_notes(work: Callable[[Corpus], Answer], commit: Commit) -> Answer:
    with quiet() as notes:
        answer = work(commit)
    # JSON with only ASCII is safe in a header.
    listed = json.dumps([text[:_LONGEST_NOTE] for text in dict.fromkeys(notes)][:_MOST_NOTES]).replace("\x7f", "")
    return replace(answer, headers=answer.headers | {"Firth-Notes": listed}) if notes else answer


async def _on_a_thread(work: Callable[[], Answer]) -> Answer:
    """A daemon, since a pool's thread would keep Ctrl-C waiting until a model was fitted."""
    from concurrent.futures import Future

    future = Future[Answer]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
