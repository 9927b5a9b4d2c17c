"""Adding documents to an index and removing them.

One thread reads documents and cuts them into shards. Workers tokenise each shard and write it as a segment. Each
written shard is a checkpoint, so a run that was interrupted does not repeat that work.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from firth._base._errors import InputError
from firth._base._report import note, plural, some
from firth._runtime._budget import require, working_room
from firth._runtime._tasks import spread
from firth.corpus._index import DocumentPlace, Index
from firth.corpus._merging import tidied_segments
from firth.corpus._postings import invert
from firth.corpus._segment import Segment
from firth.corpus._shard import WORK_FOR_A_BYTE, DocumentShard
from firth.store._checkpoints import Checkpoint
from firth.store._transaction import Transaction
from firth.text._annotators import Annotator
from firth.text._document import Document
from firth.text._tokeniser import Tokeniser

SEGMENT_BYTES = 1 << 25
# Parsing is slow, so its shards are small: more workers can share them, and an interruption loses less.
_PARSED_SHARD_BYTES = 1 << 20
_BYTES_PER_ID = 250
# Reading cannot feed more threads than this.
_MOST_THREADS = 4


def add(
    index: Index, documents: Iterable[Document], annotate: Annotator | None, model: str | None, change: Transaction
) -> Index:
    """Return the index with these documents at its end. One whose id is taken replaces the earlier one.

    `model` names the annotator, if that is spaCy's.
    """
    shard_bytes = _shard_bytes(change.folder, is_parsed=bool(model))
    cutter = _ShardCutter(index, shard_bytes)
    added = _written_segments(cutter.shards(documents), shard_bytes, index.tokeniser, annotate, model, change)
    if not added:
        raise InputError("The input holds no documents.")
    if cutter.replaced_ids:
        count = plural(len(cutter.replaced_ids), "document")
        note(f"{count} replaced an earlier one with the same id: {some(cutter.replaced_ids)}.")
    prefixes = (*index.prefixes, (index.revision, index.document_count)) if index.segments else ()
    grown = replace(index, segments=index.segments + added, numbered=cutter.numbered, prefixes=prefixes)
    return _next_revision(_without(grown, cutter.replaced_places), change)


def remove(index: Index, ids: Iterable[str], change: Transaction) -> Index:
    """Return the index without these documents, all of which must be in it."""
    places = dict(index.places())
    ids = list(ids)
    missing = [id_ for id_ in ids if id_ not in places]
    if missing:
        raise InputError(f"No document has the id {some(missing)}, so nothing was removed.")
    return _next_revision(_without(index, [places[id_] for id_ in ids]), change)


class _ShardCutter:
    """Gives new documents their ids and cuts them into shards.

    Once `shards` has run out, `numbered` is the last id that was made up, and `replaced_ids` and `replaced_places`
    list the documents that a later one with the same id replaces.
    """

    def __init__(self, index: Index, shard_bytes: int) -> None:
        self._index = index
        self._shard_bytes = shard_bytes
        self.numbered = index.numbered
        self.replaced_ids: list[str] = []
        self.replaced_places: list[DocumentPlace] = []

    def shards(self, documents: Iterable[Document]) -> Iterator[DocumentShard]:
        tokeniser = self._index.tokeniser
        places = dict(self._index.places())
        segment_number = len(self._index.segments)
        shard = DocumentShard()
        for document in documents:
            id_ = document.id
            if id_ is None:
                while id_ is None or id_ in places:
                    self.numbered += 1
                    id_ = str(self.numbered)
            elif id_ in places:
                self.replaced_ids.append(id_)
                self.replaced_places.append(places[id_])
            places[id_] = (segment_number, len(shard.ids))
            shard.append(id_, document, tokeniser)
            if shard.size >= self._shard_bytes:
                require(len(places) * _BYTES_PER_ID, f"Indexing over {len(places):,} documents", "join them into fewer")
                _load_kernels()
                yield shard
                shard = DocumentShard()
                segment_number += 1
        if shard.ids:
            yield shard


class _UnwrittenShard(NamedTuple):
    shard: DocumentShard
    checkpoint: Checkpoint


def _written_segments(
    shards: Iterable[DocumentShard],
    shard_bytes: int,
    tokeniser: Tokeniser,
    annotate: Annotator | None,
    model: str | None,
    change: Transaction,
) -> tuple[Segment, ...]:
    """Return a segment for each shard, writing those that no interrupted run has left."""
    # What a user's function does cannot be known again, so its shards are never taken for finished.
    salt = os.urandom(16) if tokeniser.method == "custom" else False
    method = (tokeniser.to_record(), model, salt)
    resumed = 0

    def tasks() -> Iterator[_UnwrittenShard | Path]:
        nonlocal resumed
        for shard in shards:
            checkpoint = Checkpoint.of(change.folder, method, vars(shard))
            finished = checkpoint.finished()
            if finished:
                resumed += 1
                yield finished.path
            else:
                yield _UnwrittenShard(shard, checkpoint)

    def write(task: _UnwrittenShard | Path) -> Path:
        if isinstance(task, Path):
            return task
        arrays, details = task.shard.tokenised(tokeniser, annotate).packed(tokeniser.language)
        return task.checkpoint.finish(arrays, details, sync=True)

    # An annotator need not be safe for two threads.
    threads = 1 if annotate else _MOST_THREADS
    paths = spread(write, tasks(), max_threads=threads, memory=shard_bytes * WORK_FOR_A_BYTE)
    segments = tuple(Segment(change.adopt("segment", path)) for path in paths)
    if resumed:
        note(f"Resumed: {resumed:,} of the {plural(len(segments), 'part')} had been indexed already.")
    return segments


def _segment_bytes() -> int:
    """Return the most text for one segment: `SEGMENT_BYTES`, or less if the budget has no room to index two."""
    return min(SEGMENT_BYTES, working_room() // (2 * WORK_FOR_A_BYTE))


def _shard_bytes(store: Path, *, is_parsed: bool) -> int:
    """Return the size at which to cut shards.

    An interrupted run's shards can be used again only if this run cuts alike, whatever its budget. So an unusual size
    is itself saved as a checkpoint.
    """
    affordable = _segment_bytes()
    if is_parsed:
        return min(affordable, _PARSED_SHARD_BYTES)
    checkpoint = Checkpoint.of(store, "shard size")
    earlier = checkpoint.finished()
    if earlier:
        return min(affordable, int(earlier.details["bytes"]))
    if affordable < SEGMENT_BYTES:
        checkpoint.finish({}, {"bytes": affordable})
    return affordable


@cache
def _load_kernels() -> None:
    """Load the compiled code in the thread that reads.

    In a worker, beside a busy reader, this would wait for the interpreter's lock after each file that it opens.
    """
    tokens = Tokeniser().tokenise([b"a"], [""])
    invert(tokens.forms.ids, 1)


def _without(index: Index, places: list[DocumentPlace]) -> Index:
    """Return the index less these documents. A revision that held one of them is no longer a prefix."""
    if not places:
        return index
    segment_number, document = min(places)
    documents_before = sum(segment.document_count for segment in index.segments[:segment_number])
    documents_before += int(index.segments[segment_number].live_mask[:document].sum())
    prefixes = tuple((revision, count) for revision, count in index.prefixes if count <= documents_before)
    return replace(index.without(places), prefixes=prefixes)


def _next_revision(index: Index, change: Transaction) -> Index:
    return replace(index, segments=tidied_segments(index, _segment_bytes(), change), revision=index.revision + 1)
