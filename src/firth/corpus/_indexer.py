"""Adding documents to an index and removing them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from firth._base._errors import InputError
from firth._base._report import note, plural, some
from firth._runtime._budget import require, working_room
from firth._runtime._tasks import spread
from firth.corpus import _metadata
from firth.corpus._batch import DocumentBatch
from firth.corpus._index import Index
from firth.corpus._postings import invert
from firth.corpus._segment import Segment
from firth.store._checkpoints import Checkpoint
from firth.store._transaction import Transaction
from firth.text._annotated import annotated_tokens
from firth.text._annotators import Annotator
from firth.text._document import MAX_DOCUMENT_BYTES, Document
from firth.text._tokeniser import Tokeniser
from firth.text._tokens import Layer, Tokens

SEGMENT_BYTES = 1 << 25
# Many small additions would slow every look-up, so this many small segments are merged into one.
SMALL_SEGMENTS = 8
_BYTES_PER_RECORD = 100
# Parsing is slow, so its shards are small: more workers can share them, and an interruption loses less.
_PARSED_BYTES = 1 << 20
_SHORT_DOCUMENT, _WORK_FOR_A_BYTE, _BYTES_PER_ID = 1 << 20, 16, 250


@dataclass
class _Pending:
    """Documents that wait to be tokenised together. An annotated passage has its tokens already."""

    ids: list[str] = field(default_factory=list)
    metadata: list[str] = field(default_factory=list)
    passage_counts: list[int] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    passages: list[bytes | Tokens] = field(default_factory=list)
    size: int = 0

    def append(self, id_: str, document: Document, tokeniser: Tokeniser) -> None:
        record, fields = _metadata.encode(document.metadata), document.fields or {"text": ""}
        try:
            passages: list[Any] = list(map(str.encode, fields.values()))
            size = sum(map(len, passages), len((id_ + record).encode()))
        except UnicodeEncodeError as error:
            near = error.object[max(0, error.start - 20) : error.end]
            raise InputError(f"The document {id_!r} holds half a surrogate pair, at the end of {near!r}.") from None
        if size > MAX_DOCUMENT_BYTES:
            raise InputError(f"The document {id_} is over the limit of 1 GiB. Split it into several.")
        if size > _SHORT_DOCUMENT:
            require(size * _WORK_FOR_A_BYTE, f"The document {id_}", "divide it, as --split paragraph does")
        for at, name in enumerate(fields if document.annotations else ()):
            if annotation := document.annotations.get(name):
                passages[at] = annotated_tokens(passages[at], annotation, tokeniser, id_)
        self.passages += passages
        self.ids.append(id_)
        self.metadata.append(record)
        self.passage_counts.append(len(fields))
        self.fields += fields
        self.size += size + _BYTES_PER_RECORD

    def tokenised(self, tokeniser: Tokeniser, annotate: Annotator | None) -> DocumentBatch:
        parts, counts, done = list[Tokens](), np.array(self.passage_counts), 0
        owners = np.repeat(np.array(self.ids, object), counts).tolist()
        for at, passage in enumerate(self.passages):
            if annotate and isinstance(passage, bytes) and passage:
                self.passages[at] = annotated_tokens(passage, annotate(passage.decode()), tokeniser, owners[at])
        for kind, group in groupby(self.passages, type):
            passages: list[Any] = list(group)
            parts += [tokeniser.tokenise(passages, owners[done : done + len(passages)])] if kind is bytes else passages
            done += len(passages)
        self.passages.clear()
        return DocumentBatch(self.ids, self.metadata, counts, Layer.of(self.fields), Tokens.joining(parts))


def _segment_bytes() -> int:
    return min(SEGMENT_BYTES, working_room() // (2 * _WORK_FOR_A_BYTE))


def _shard_bytes(store: Path, *, is_parsed: bool) -> int:
    """An interrupted run's shards can be used again only if this one cuts alike, whatever its budget."""
    if is_parsed:
        return min(_segment_bytes(), _PARSED_BYTES)
    if earlier := (stage := Checkpoint.of(store, "shard size")).finished():
        return min(_segment_bytes(), int(earlier.details["bytes"]))
    if _segment_bytes() < SEGMENT_BYTES:
        stage.finish({}, {"bytes": _segment_bytes()})
    return _segment_bytes()


@cache
def _load_kernels() -> None:
    """In a worker, beside a busy reader, this would wait for the interpreter's lock after each file it opens."""
    invert(Tokeniser().tokenise([b"a"], [""]).forms.ids, 1)


def add(
    index: Index, documents: Iterable[Document], annotate: Annotator | None, model: str | None, change: Transaction
) -> Index:
    """The index with these documents at its end. One whose id is taken replaces the earlier one.

    `model` names the annotator, if that is spaCy's.
    """
    size = _shard_bytes(change.folder, is_parsed=bool(model))
    tokeniser, resumed = index.tokeniser, 0
    # What a user's function does cannot be known again, so its shards are never taken for finished.
    method = tokeniser.to_record(), model, tokeniser.method == "custom" and os.urandom(16)
    places = dict(index.places())
    replaced: list[tuple[str, tuple[int, int]]] = []
    numbered = index.numbered

    def batches() -> Iterator[_Pending]:
        nonlocal numbered
        pending, segment = _Pending(), len(index.segments)
        for document in documents:
            id_ = document.id
            while id_ is None or (document.id is None and id_ in places):
                numbered += 1
                id_ = str(numbered)
            if id_ in places:
                replaced.append((id_, places[id_]))
            places[id_] = (segment, len(pending.ids))
            pending.append(id_, document, tokeniser)
            if pending.size >= size:
                require(len(places) * _BYTES_PER_ID, f"Indexing over {len(places):,} documents", "join them into fewer")
                _load_kernels()
                yield pending
                pending, segment = _Pending(), segment + 1
        if pending.ids:
            yield pending

    def shards() -> Iterator[tuple[_Pending, Checkpoint] | Path]:
        nonlocal resumed
        for pending in batches():
            stage = Checkpoint.of(change.folder, method, vars(pending))
            resumed += bool(pack := stage.finished())
            yield pack.path if pack else (pending, stage)

    def written(shard: tuple[_Pending, Checkpoint] | Path) -> Path:
        if isinstance(shard, Path):
            return shard
        pending, stage = shard
        return stage.finish(*pending.tokenised(tokeniser, annotate).packed(tokeniser.language), sync=True)

    # Reading cannot feed more threads than this, and an annotator need not be safe for two.
    finished = spread(written, shards(), most=1 if annotate else 4, memory=size * _WORK_FOR_A_BYTE)
    added = tuple(Segment(change.adopt("segment", path)) for path in finished)
    if resumed:
        note(f"Resumed: {resumed:,} of the {plural(len(added), 'part')} had been indexed already.")
    if not added:
        raise InputError("The input holds no documents.")
    if replaced:
        ids = some([id_ for id_, _ in replaced])
        note(f"{plural(len(replaced), 'document')} replaced an earlier one with the same id: {ids}.")
    prefixes = (*index.prefixes, (index.revision, index.document_count)) if index.segments else ()
    grown = replace(index, segments=index.segments + added, numbered=numbered, prefixes=prefixes)
    return _tidied(_without(grown, [place for _, place in replaced]), change)


def remove(index: Index, ids: Iterable[str], change: Transaction) -> Index:
    places, ids = dict(index.places()), list(ids)
    if missing := [id_ for id_ in ids if id_ not in places]:
        raise InputError(f"No document has the id {some(missing)}, so nothing was removed.")
    return _tidied(_without(index, [places[id_] for id_ in ids]), change)


def _without(index: Index, places: list[tuple[int, int]]) -> Index:
    """A revision that held one of these documents is no longer a prefix."""
    if not places:
        return index
    segment, document = min(places)
    intact = sum(earlier.document_count for earlier in index.segments[:segment])
    intact += int(index.segments[segment].live_mask[:document].sum())
    return replace(index.without(places), prefixes=tuple(prefix for prefix in index.prefixes if prefix[1] <= intact))


def _tidied(index: Index, change: Transaction) -> Index:
    """Drop or rewrite segments that are mostly removed, and merge long runs of small ones."""
    runs, size, most = list[list[Segment]](), 0, _segment_bytes()
    for segment in reversed([segment for segment in index.segments if segment.document_count]):
        size += len(segment.text)
        if not runs or size > most:
            runs.append([])
            size = len(segment.text)
        runs[-1].insert(0, segment)
    groups = [own for run in runs[::-1] for own in ([run] if len(run) >= SMALL_SEGMENTS else [[s] for s in run])]
    segments = []
    for group in groups:
        if len(group) > 1 or 2 * group[0].token_count < len(group[0].tokens):
            merged = DocumentBatch.joining([_live_batch(segment) for segment in group])
            group = [Segment(change.write("segment", *merged.packed(index.language)))]
        segments += group
    return replace(index, segments=tuple(segments), revision=index.revision + 1)


def _live_batch(segment: Segment) -> DocumentBatch:
    arrays = segment.arrays
    tokens = Tokens(
        segment.text[:],
        arrays["passage_bytes"][:],
        arrays["passage_tokens"][:],
        Layer(list(segment.forms), segment.tokens[:]),
        arrays["starts"][:],
        arrays["lengths"][:],
        segment.breaks[:],
        {name: segment.layer(name) for name in segment.layer_names},
        arrays["heads"][:] if "heads" in arrays else None,
    )
    fields = Layer(segment.fields, arrays["passage_fields"][:])
    counts = np.diff(arrays["document_passages"][:])
    return DocumentBatch(list(segment.ids), list(segment.metadata), counts, fields, tokens).keeping(segment.live_mask)
