"""Answers from one commit at a time, which are remembered until the next."""

import json
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.requests import Request

from firth._api._corpus import DEFAULT_SPACE, Corpus
from firth._api._state import State
from firth._errors import FirthError
from firth._memo import Memo
from firth._report import note, quiet
from firth._tasks import thread_count
from firth.contexts._source import OUT_OF_DATE
from firth.space._space import Space
from firth.web._lanes import Lane, Queue

_CACHE_BYTES = 64 << 20
_MOST_NOTES, _LONGEST_NOTE = 4, 300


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
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._commit, self.name = corpus, Commit(corpus), corpus._folder.name.removesuffix(".firth")
        self._queues = {lane: Queue(1 if lane is Lane.MODEL else thread_count()) for lane in Lane}

    def warm_up(self) -> None:
        with quiet(), suppress(FirthError):
            self._commit.search("a")
            self._commit.space().similar(self._commit.space().items[0])

    def commit(self) -> Commit:
        if self._corpus._state() is not self._commit._state():
            self._commit = Commit(self._corpus)
        return self._commit

    async def answer(self, request: Request, asked: object, lane: Lane, work: Callable[[Corpus], Answer]) -> Answer:
        route, queue = request.scope["route"].path, self._queues[lane]
        if known := self.commit().answers.get(key := (route, repr(asked))):
            return known
        async with queue.turn(route):
            if known := (commit := self.commit()).answers.get(key):
                return known
            if await request.is_disconnected():
                raise HTTPException(408, "The client has gone.")
            answer = await queue.run(route, lambda: _with_notes(work, commit))
        if len(answer.body) < _CACHE_BYTES // 8:
            commit.answers[key] = answer
        return answer


def _with_notes(work: Callable[[Corpus], Answer], commit: Commit) -> Answer:
    with quiet() as notes:
        answer = work(commit)
    # JSON with only ASCII is safe in a header.
    listed = json.dumps([text[:_LONGEST_NOTE] for text in dict.fromkeys(notes)][:_MOST_NOTES]).replace("\x7f", "")
    return replace(answer, headers=answer.headers | {"Firth-Notes": listed}) if notes else answer
