"""Answers from one commit at a time, which are remembered until the next."""

import json
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.requests import Request

from firth._api._corpus import Corpus
from firth._api._store import PinnedStore, Store
from firth._base._errors import FirthError
from firth._base._report import quiet
from firth._runtime._tasks import thread_count
from firth.web._queues import Lane, Queue

_CACHE_BYTES = 64 << 20
_MOST_NOTES, _LONGEST_NOTE = 4, 300


@dataclass(frozen=True)
class Reply:
    body: bytes
    media_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)


class Generation:
    """One commit of the store, as a `corpus` that stays at it, with the `replies` that it has given."""

    def __init__(self, store: Store) -> None:
        self.snapshot = store.snapshot()
        self.corpus = Corpus(PinnedStore(store.folder, self.snapshot))
        self.replies = LRUCache[Hashable, Reply](_CACHE_BYTES, lambda reply: len(reply.body) + 2000)


class Service:
    def __init__(self, corpus: Corpus) -> None:
        self._store = corpus.store
        self._generation = Generation(corpus.store)
        self.name = corpus.store.folder.name.removesuffix(".firth")
        self._queues = {lane: Queue(1 if lane is Lane.MODEL else thread_count()) for lane in Lane}

    def warm_up(self) -> None:
        with quiet(), suppress(FirthError):
            self._generation.corpus.search("a")
            self._generation.corpus.space().similar(self._generation.corpus.space().items[0])

    def generation(self) -> Generation:
        if self._store.snapshot() is not self._generation.snapshot:
            self._generation = Generation(self._store)
        return self._generation

    async def answer(self, request: Request, asked: object, lane: Lane, work: Callable[[Corpus], Reply]) -> Reply:
        route, queue = request.scope["route"].path, self._queues[lane]
        if known := self.generation().replies.get(key := (route, repr(asked))):
            return known
        async with queue.turn(route):
            if known := (generation := self.generation()).replies.get(key):
                return known
            if await request.is_disconnected():
                raise HTTPException(408, "The client has gone.")
            answer = await queue.run(route, lambda: _with_notes(work, generation.corpus))
        if len(answer.body) < _CACHE_BYTES // 8:
            generation.replies[key] = answer
        return answer


def _with_notes(work: Callable[[Corpus], Reply], corpus: Corpus) -> Reply:
    with quiet() as notes:
        answer = work(corpus)
    # JSON with only ASCII is safe in a header.
    listed = json.dumps([text[:_LONGEST_NOTE] for text in dict.fromkeys(notes)][:_MOST_NOTES]).replace("\x7f", "")
    return replace(answer, headers=answer.headers | {"Firth-Notes": listed}) if notes else answer
