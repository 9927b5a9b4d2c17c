"""Adding documents to an index and removing them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from firth._errors import InputError
from firth._report import note, plural, some
from firth._tasks import run
from firth.corpus import _metadata
from firth.corpus._batch import Batch
from firth.corpus._index import Index
from firth.corpus._postings import invert
from firth.corpus._segment import Segment
from firth.store._transaction import Transaction, Writer
from firth.text._annotated import annotated_tokens
from firth.text._annotators import Annotator
from firth.text._document import MAX_DOCUMENT_BYTES, Document
from firth.text._tokeniser import Tokeniser
from firth.text._tokens import Layer, Tokens

SEGMENT_BYTES = 1 << 25
# Many small additions would slow every look-up, so this many small segments are merged into one.
SMALL_SEGMENTS = 8
_BYTES_PER_RECORD = 100


@dataclass
class _Pending:
    """Documents that wait to be tokenised together. An annotated passage has its tokens already."""

    ids: list[str] = field(default_factory=list)
    metadata: list[str] = field(default_factory=list)
    passage_counts: list[int] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    passages: list[bytes | Tokens] = field(default_factory=list)
    size: int = 0

    def append(self, id_: str, document: Document, tokeniser: Tokeniser, annotate: Annotator | None) -> None:
        record, fields = _metadata.encode(document.metadata), document.fields or {"text": ""}
        try:
            passages: list[Any] = list(map(str.encode, fields.values()))
            size = sum(map(len, passages), len((id_ + record).encode()))
        except UnicodeEncodeError as error:
            near = error.object[max(0, error.start - 20) : error.end]
            raise InputError(f"The document {id_!r} holds half a surrogate pair, at the end of {near!r}.") from None
        if size > MAX_DOCUMENT_BYTES:
            raise InputError(f"The document {id_} is over the limit of 1 GiB. Split it into several.")
        if annotate or document.annotations:
            for at, (name, text) in enumerate(fields.items()):
                annotation = document.annotations.get(name)
                if annotation is None and annotate and text:
                    annotation = annotate(text)
                if annotation:
                    passages[at] = annotated_tokens(passages[at], annotation, tokeniser, id_)
        self.passages += passages
        self.ids.append(id_)
        self.metadata.append(record)
        self.passage_counts.append(len(fields))
        self.fields += fields
        self.size += size + _BYTES_PER_RECORD

    def tokenised(self, tokeniser: Tokeniser) -> Batch:
        parts, counts, done = list[Tokens](), np.array(self.passage_counts), 0
        owners = np.repeat(np.array(self.ids, object), counts).tolist()
        for kind, group in groupby(self.passages, type):
            passages: list[Any] = list(group)
            parts += [tokeniser.tokenise(passages, owners[done : done + len(passages)])] if kind is bytes else passages
            done += len(passages)
        self.passages.clear()
        return Batch(self.ids, self.metadata, counts, Layer.of(self.fields), Tokens.joining(parts))


@cache
def _load_kernels() -> None:
    """In a worker, beside a busy reader, this would wait for the interpreter's lock after each file it opens."""
    invert(Tokeniser().tokenise([b"a"], [""]).forms.ids, 1)


def add(index: Index, documents: Iterable[Document], annotate: Annotator | None, change: Transaction) -> Index:
    """The index with these documents at its end. One whose id is taken replaces the earlier one."""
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
            pending.append(id_, document, index.tokeniser, annotate)
            if pending.size >= SEGMENT_BYTES:
                _load_kernels()
                yield pending
                pending, segment = _Pending(), segment + 1
        if pending.ids:
            yield pending

    def written(task: tuple[_Pending, Writer]) -> Segment:
        pending, write = task
        return Segment(write(*pending.tokenised(index.tokeniser).packed(index.language)))

    # Reading cannot feed more threads than this, and each holds a batch in memory.
    added = tuple(run(written, ((pending, change.writer("segment")) for pending in batches()), most=4))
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
    """Drop or rewrite segments that are mostly removed, and merge a long run of small ones at the end."""
    groups = [[segment] for segment in index.segments if segment.document_count]
    small = size = 0
    for (segment,) in reversed(groups):
        size += len(segment.text)
        if size > SEGMENT_BYTES:
            break
        small += 1
    if small >= SMALL_SEGMENTS:
        groups[-small:] = [[segment for (segment,) in groups[-small:]]]
    segments = []
    for group in groups:
        if len(group) > 1 or 2 * group[0].token_count < len(group[0].tokens):
            merged = Batch.joining([_live_batch(segment) for segment in group])
            group = [Segment(change.write("segment", *merged.packed(index.language)))]
        segments += group
    return replace(index, segments=tuple(segments), revision=index.revision + 1)


def _live_batch(segment: Segment) -> Batch:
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
    return Batch(list(segment.ids), list(segment.metadata), counts, fields, tokens).keeping(segment.live_mask)
