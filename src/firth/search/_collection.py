"""The live documents of an index as a term–document matrix, whose rows are put together on demand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._memo import Memo
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.corpus._analyser import Analyser
from firth.corpus._index import DocumentPlace, Index
from firth.corpus._segment import Segment
from firth.search._postings import Postings
from firth.space._sparse import Sparse

# Up to so many items, a loop in Python is quicker than building arrays of indices.
_FEW = 20
# A run of more cells than this is quicker to copy as a slice.
_LONG_RUN = 200


class Collection:
    """An index's live documents, numbered from 0 as in a fresh build. Get one from `Collection.of`.

    A word in a field counts as many times as the field's entry in `weights`. Passages are numbered through all the
    segments in turn, whether or not they are live.

    - `size`: the number of documents.
    - `lengths`: each document's weighted number of tokens.
    - `first_passages`: the number of each segment's first passage.
    - `passage_documents`: each passage's document, or -1 if it is removed or its field is not searched.
    """

    def __init__(self, index: Index, analyser: Analyser, weights: Mapping[str, float]) -> None:
        self.index = index
        self.analyser = analyser
        self.weights = weights
        self.segments = index.segments
        self.memo = Memo()
        self._live_documents = [np.flatnonzero(segment.live_mask) for segment in self.segments]
        self._first_documents = offsets_of([len(live) for live in self._live_documents])
        self.size = int(self._first_documents[-1])
        self.first_passages = offsets_of([len(segment.arrays["passage_fields"]) for segment in self.segments])

        documents = [np.empty(0, np.int32)]
        passage_weights = [np.empty(0, np.float32)]
        passage_lengths = [np.empty(0)]
        for segment, numbers in self.numbered():
            field_weights = np.array([weights.get(name, 0) for name in segment.fields], np.float32)
            segment_weights = field_weights[segment.arrays["passage_fields"][:]]
            passage_counts = np.diff(segment.arrays["document_passages"][:])
            passage_weights.append(segment_weights)
            documents.append(np.where(segment_weights, np.repeat(numbers.astype(np.int32), passage_counts), -1))
            passage_lengths.append(np.diff(segment.arrays["passage_tokens"][:]) * segment_weights.astype(np.float64))
        self.passage_documents = np.concatenate(documents)
        self._passage_weights = np.concatenate(passage_weights)
        self.lengths = np.bincount(self.passage_documents + 1, np.concatenate(passage_lengths), self.size + 1)[1:]

        is_one_to_one = np.array_equal(self.passage_documents, np.arange(self.size))
        self._passages_are_documents = is_one_to_one and (self._passage_weights == 1).all()

    @classmethod
    def of(cls, index: Index, analyser: Analyser, weights: Mapping[str, float] | None = None) -> "Collection":
        """Return the collection with these settings, which all callers share. A field with no weight given has 1."""
        weights = weights or {}
        all_weights = {name: float(weights.get(name, 1)) for name in field_names(index)}
        return index.memo.get((cls, analyser, *all_weights.items()), lambda: cls(index, analyser, all_weights))

    def within(self, field: str | None) -> "Collection":
        """Return the same documents with only this field searched, at a weight of 1. None gives this collection."""
        if field is None:
            return self
        return self.of(self.index, self.analyser, {name: 1 if name == field else 0 for name in self.weights})

    @property
    def settings(self) -> tuple[object, ...]:
        """All that the matrix depends on beside the index, for the keys of caches."""
        return self.analyser.settings, tuple(self.weights.items())

    @cached_property
    def postings(self) -> list[Postings]:
        """The postings of each segment."""
        with stage("Preparing to search"):
            return list(run(lambda segment: Postings.of(segment, self.analyser), list(self.segments), max_threads=4))

    def rows(self, terms: Array) -> Sparse:
        """Return the weighted counts of these terms, with a row for each and a column for each document."""
        spans = [postings.spans(terms) for postings in self.postings]
        row_lengths = sum((lengths for _, lengths in spans), np.zeros(len(terms), np.int64))
        offsets = offsets_of(row_lengths)
        passages = np.empty(offsets[-1], np.int32)
        counts = np.empty(offsets[-1], np.float32)
        # Each segment in turn adds to the end of every row.
        row_ends = offsets[:-1]
        first_passages = self.first_passages[:-1].tolist()
        for postings, (starts, lengths), first_passage in zip(self.postings, spans, first_passages, strict=True):
            for source, target in _copy_indices(starts, row_ends, lengths):
                passages[target] = postings.passages[source] + first_passage
                counts[target] = postings.counts[source]
            row_ends = row_ends + lengths
        return self.by_document(offsets, passages, counts)

    def by_document(self, offsets: Array, passages: Array, counts: Array, *, repeats: bool = False) -> Sparse:
        """Turn sparse rows of counts in passages into rows of weighted counts in documents.

        Each row's passages must be in order. Only if it `repeats` may a row have a passage twice.
        """
        if self._passages_are_documents and not repeats:
            return Sparse(offsets, passages, counts, self.size)
        documents = self.passage_documents.take(passages)
        counts = counts * self._passage_weights.take(passages)
        searched = np.flatnonzero(documents >= 0)
        if len(searched) < len(documents):
            offsets = searched.searchsorted(offsets)
            documents = documents[searched]
            counts = counts[searched]
        # Sum each run of cells that have the same row and the same document.
        starts_run = np.ones(len(documents) + 1, bool)
        starts_run[1:-1] = documents[1:] != documents[:-1]
        starts_run[offsets] = True
        runs = np.flatnonzero(starts_run[:-1])
        return Sparse(runs.searchsorted(offsets), documents[runs], np.add.reduceat(counts, runs), self.size)

    def document_frequencies(self, terms: Array) -> Array:
        """Return how many documents hold each term."""
        if not self._passages_are_documents:
            row_lengths: Array = np.diff(self.rows(terms).offsets[:])
            return row_lengths
        frequencies = np.zeros(len(terms), np.int64)
        for postings in self.postings:
            _, lengths = postings.spans(terms)
            frequencies += lengths
        return frequencies

    def every_term(self) -> Array:
        """Return the terms of all the segments, sorted. Some may be left with no live document."""
        return np.unique(np.concatenate([np.empty(0, np.uint64), *(postings.terms for postings in self.postings)]))

    def joined(self, masks: Sequence[Array]) -> Array:
        """Turn a mask over all the documents of each segment into one mask over the collection."""
        live_parts = [mask[live] for mask, live in zip(masks, self._live_documents, strict=True)]
        return np.concatenate([np.empty(0, bool), *live_parts])

    def numbered(self) -> Iterator[tuple[Segment, Array]]:
        """Yield each segment, with the number in the collection of each of its documents, or -1 for one removed."""
        firsts = self._first_documents[:-1].tolist()
        for segment, live, first in zip(self.segments, self._live_documents, firsts, strict=True):
            numbers = np.full(len(segment.ids), -1)
            numbers[live] = np.arange(first, first + len(live))
            yield segment, numbers

    def place(self, document: int) -> DocumentPlace:
        """Return the number of the document's segment, and its number there."""
        segment_number = int(self._first_documents.searchsorted(document, "right")) - 1
        live = self._live_documents[segment_number]
        return segment_number, int(live[document - self._first_documents[segment_number]])

    def id_of(self, document: int) -> str:
        """Return one document's id."""
        segment_number, number_there = self.place(document)
        return self.segments[segment_number].ids[number_there]

    def ids(self, documents: Array) -> list[str]:
        """Return the ids of some documents, which must be in order."""
        if len(documents) <= _FEW:
            return [self.id_of(document) for document in documents.tolist()]
        firsts = self._first_documents[:-1]
        groups = np.split(documents, documents.searchsorted(firsts[1:]))
        ids: list[str] = []
        for segment, live, first, group in zip(self.segments, self._live_documents, firsts, groups, strict=True):
            ids += segment.ids.reordered(live[group - first])
        return ids

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each document's number, by its id."""
        return {id_: number for number, (id_, _) in enumerate(self.index.places())}


def _copy_indices(sources: Array, targets: Array, lengths: Array) -> Iterator[tuple[slice | Array, slice | Array]]:
    """Yield indices to copy from and to, so that run `i`, of `lengths[i]`, goes from `sources[i]` to `targets[i]`.

    Each long run has a pair of slices, and all the rest share one pair of arrays.
    """
    is_long = lengths > (_LONG_RUN if len(lengths) > _FEW else 0)
    long_runs = zip(sources[is_long].tolist(), targets[is_long].tolist(), lengths[is_long].tolist(), strict=True)
    for source, target, length in long_runs:
        yield slice(source, source + length), slice(target, target + length)
    short_lengths = np.where(is_long, 0, lengths)
    if short_lengths.any():
        offsets = offsets_of(short_lengths)
        steps = np.arange(offsets[-1])
        yield (
            np.repeat(sources - offsets[:-1], short_lengths) + steps,
            np.repeat(targets - offsets[:-1], short_lengths) + steps,
        )


def field_names(index: Index) -> list[str]:
    """Return the sorted names of the text fields of all the segments."""
    return sorted({name for segment in index.segments for name in segment.fields})
