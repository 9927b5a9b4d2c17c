"""The live documents of an index as a term–document matrix, whose rows are put together on demand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._memo import Memo
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.corpus._analyser import Analyser
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.search._postings import Postings
from firth.space._sparse import Sparse

_FEW = 20
_LONG_RUN = 200


class Collection:
    """Documents are numbered as in a fresh build. A word in a field counts as many times as the field's weight."""

    def __init__(self, index: Index, analyser: Analyser, weights: Mapping[str, float]) -> None:
        self.index, self.analyser, self.weights, self.memo = index, analyser, weights, Memo()
        self.segments = index.segments
        self._live = [np.flatnonzero(segment.live_mask) for segment in self.segments]
        self._firsts = offsets_of(list(map(len, self._live)))
        self.size = int(self._firsts[-1])
        # These have a value for each passage of each segment in turn. One that is not searched has the owner -1.
        owners, shares, lengths = [np.empty(0, np.int32)], [np.empty(0, np.float32)], [np.empty(0)]
        for segment, first in zip(self.segments, self._firsts.tolist(), strict=False):
            numbers = np.where(segment.live_mask, np.cumsum(segment.live_mask) + (first - 1), -1).astype(np.int32)
            by_field = np.array([weights.get(name, 0) for name in segment.fields], np.float32)
            shares.append(by_field[segment.arrays["passage_fields"][:]])
            owners.append(np.where(shares[-1], np.repeat(numbers, np.diff(segment.arrays["document_passages"][:])), -1))
            lengths.append(np.diff(segment.arrays["passage_tokens"][:]) * shares[-1].astype(np.float64))
        self.first_passages = offsets_of(list(map(len, owners[1:])))
        self.owners, self._shares = np.concatenate(owners), np.concatenate(shares)
        self.lengths = np.bincount(self.owners + 1, np.concatenate(lengths), self.size + 1)[1:]
        self._passages_are_documents = np.array_equal(self.owners, np.arange(self.size)) and (self._shares == 1).all()

    @classmethod
    def of(cls, index: Index, analyser: Analyser, weights: Mapping[str, float] | None = None) -> "Collection":
        """A field that is not given a weight has 1."""
        every = {name: float((weights or {}).get(name, 1)) for name in field_names(index)}
        return index.memo.get((cls, analyser, *every.items()), lambda: cls(index, analyser, every))

    def within(self, field: str | None) -> "Collection":
        if field is None:
            return self
        return self.of(self.index, self.analyser, {name: name == field for name in self.weights})

    @property
    def settings(self) -> tuple[object, ...]:
        return self.analyser.settings, tuple(self.weights.items())

    @cached_property
    def postings(self) -> list[Postings]:
        with stage("Preparing to search"):
            return list(run(lambda segment: Postings.of(segment, self.analyser), list(self.segments), most=4))

    def rows(self, terms: Array) -> Sparse:
        spans = [postings.spans(terms) for postings in self.postings]
        offsets = offsets_of(sum((lengths for _, lengths in spans), np.zeros(len(terms), np.int64)))
        passages, counts, filled = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.float32), offsets[:-1]
        for postings, (starts, lengths), first in zip(self.postings, spans, self.first_passages.tolist(), strict=False):
            for source, target in _moves(starts, filled, lengths):
                passages[target], counts[target] = postings.passages[source] + first, postings.counts[source]
            filled = filled + lengths
        return self.by_document(offsets, passages, counts)

    def by_document(self, offsets: Array, passages: Array, counts: Array, *, repeats: bool = False) -> Sparse:
        """From rows of counts in passages, which are in order. Only if it `repeats` may a row have a passage twice."""
        if self._passages_are_documents and not repeats:
            return Sparse(offsets, passages, counts, self.size)
        documents, counts = self.owners.take(passages), counts * self._shares.take(passages)
        if len(kept := np.flatnonzero(documents >= 0)) < len(documents):
            offsets, documents, counts = kept.searchsorted(offsets), documents[kept], counts[kept]
        is_first = np.ones(len(documents) + 1, bool)
        is_first[1:-1] = documents[1:] != documents[:-1]
        is_first[offsets] = True
        firsts = np.flatnonzero(is_first[:-1])
        return Sparse(firsts.searchsorted(offsets), documents[firsts], np.add.reduceat(counts, firsts), self.size)

    def document_frequencies(self, terms: Array) -> Array:
        if self._passages_are_documents:
            return sum((postings.spans(terms)[1] for postings in self.postings), np.zeros(len(terms), np.int64))
        having: Array = np.diff(self.rows(terms).offsets[:])
        return having

    def every_term(self) -> Array:
        """Sorted. Some may be left with no live document."""
        return np.unique(np.concatenate([np.empty(0, np.uint64), *(postings.terms for postings in self.postings)]))

    def joined(self, masks: Sequence[Array]) -> Array:
        """From a mask over all the documents of each segment to one over the collection."""
        return np.concatenate([np.empty(0, bool), *(mask[live] for mask, live in zip(masks, self._live, strict=True))])

    def numbered(self) -> Iterator[tuple[Segment, Array]]:
        """Each segment, with its documents' numbers, or -1 for those removed."""
        for segment, live, first in zip(self.segments, self._live, self._firsts.tolist(), strict=False):
            numbers = np.full(len(segment.ids), -1)
            numbers[live] = np.arange(first, first + len(live))
            yield segment, numbers

    def place(self, document: int) -> tuple[int, int]:
        """The number of its segment, and its number there."""
        part = int(self._firsts.searchsorted(document, "right")) - 1
        return part, int(self._live[part][document - self._firsts[part]])

    def ids(self, documents: Array) -> list[str]:
        """`documents` must be in order."""
        if len(documents) <= _FEW:
            return [self.segments[part].ids[own] for part, own in map(self.place, documents.tolist())]
        groups = np.split(documents, documents.searchsorted(self._firsts[1:-1]))
        parts = zip(self.segments, self._live, self._firsts, groups, strict=False)
        return [id_ for segment, live, first, group in parts for id_ in segment.ids.reordered(live[group - first])]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {id_: number for number, (id_, _) in enumerate(self.index.places())}


def _moves(sources: Array, targets: Array, lengths: Array) -> Iterator[tuple[slice | Array, slice | Array]]:
    """Indices that copy some runs: a slice for each long one, and arrays for all the rest."""
    is_long = lengths > (_LONG_RUN if len(lengths) > _FEW else 0)
    for source, target, length in zip(*(a[is_long].tolist() for a in (sources, targets, lengths)), strict=True):
        yield slice(source, source + length), slice(target, target + length)
    if (short := lengths * ~is_long).any():
        edges = offsets_of(short)
        steps = np.arange(edges[-1])
        yield np.repeat(sources - edges[:-1], short) + steps, np.repeat(targets - edges[:-1], short) + steps


def field_names(index: Index) -> list[str]:
    return sorted({name for segment in index.segments for name in segment.fields})
