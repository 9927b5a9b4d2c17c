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
from firth._base._report import quiet, showing
from firth._runtime._tasks import thread_count
from firth.web._queues import Lane, Queue

_CACHE_BYTES = 64 << 20
_MOST_NOTES = 4
_LONGEST_NOTE = 300


@dataclass(frozen=True)
class Reply:
    """A response that is ready to send, and can be sent again."""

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
    """What the routes share: the store's latest generation, and a queue for each lane. `name` is the store's."""

    def __init__(self, corpus: Corpus) -> None:
        self._store = corpus.store
        self._generation = Generation(corpus.store)
        self.name = corpus.store.folder.name.removesuffix(".firth")
        self._queues = {lane: Queue(1 if lane is Lane.MODEL else thread_count()) for lane in Lane}

    def warm_up(self) -> None:
        """Load what the first search and the first list of neighbours will need."""
        corpus = self._generation.corpus
        with quiet(), suppress(FirthError):
            corpus.search("a")
            space = corpus.space()
            space.similar(space.items[0])

    def generation(self) -> Generation:
        """Return the generation of the store's latest commit."""
        if self._store.snapshot() is not self._generation.snapshot:
            self._generation = Generation(self._store)
        return self._generation

    async def reply(self, request: Request, asked: object, lane: Lane, work: Callable[[Corpus], Reply]) -> Reply:
        """Return the remembered reply to what was `asked`, or else wait for a turn in the lane and do the `work`."""
        route = request.scope["route"].path
        key = route, repr(asked)
        replies = self.generation().replies
        if key in replies:
            return replies[key]
        queue = self._queues[lane]
        async with queue.turn(route):
            # During the wait, the store may have changed, or another client may have asked the same.
            generation = self.generation()
            if key in generation.replies:
                return generation.replies[key]
            if await request.is_disconnected():
                raise HTTPException(408, "The client has gone.")
            reply = await queue.run(route, lambda: _with_notes(work, generation.corpus))
        if len(reply.body) < _CACHE_BYTES // 8:
            generation.replies[key] = reply
        return reply


def _with_notes(work: Callable[[Corpus], Reply], corpus: Corpus) -> Reply:
    """Do the work, and put its notes in a header of the reply. Nothing is shown on the server's terminal."""
    with quiet() as notes, showing(None):
        reply = work(corpus)
    if not notes:
        return reply
    shown = [text[:_LONGEST_NOTE] for text in dict.fromkeys(notes)][:_MOST_NOTES]
    # JSON with only printable ASCII is safe in a header.
    header = json.dumps(shown).replace("\x7f", "")
    return replace(reply, headers=reply.headers | {"Firth-Notes": header})
