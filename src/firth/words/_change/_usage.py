"""How each document uses a word: the sum of the vectors of the words around it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, offsets_of, unit
from firth._base._report import note, stage
from firth._runtime._blas import serial_blas
from firth.contexts._count import term_of, text_of
from firth.contexts._evidence import quotation
from firth.contexts._recipe import Recipe
from firth.contexts._word_vectors import WordVectors
from firth.corpus._lexicon import CorpusLexicon
from firth.space._source import Quotation
from firth.text._scan import PARAGRAPH
from firth.words._change._periods import Periods
from firth.words._change._reprints import repeated_passages

_DIMENSIONS = 64
MOST_DOCUMENTS, _MOST_USES_IN_ONE = 1000, 10


@dataclass(frozen=True)
class UseWindow:
    """The words at some `places` beside a use. Those with more of the text than `telling_share` count less (Arora)."""

    places: tuple[int, ...]
    telling_share: float
    weight: float


# The words around tell of the topic; the one before and the one after, of the grammar.
_VIEWS = UseWindow((*range(-10, 0), *range(1, 11)), 1e-3, 1), UseWindow((-1,), 0.1, 0.5), UseWindow((1,), 0.1, 0.5)


@dataclass(frozen=True)
class Basis:
    """For a view: each term's weight and vector, and how each period's usual context differs from that of all."""

    weights: Array
    vectors: Array
    drift: Array


@dataclass(frozen=True)
class Sample:
    """Some uses of one word, in order of period and document. Document `n` has those from `offsets[n]` on.

    `frequencies` counts all the uses in each period, less the reprints.
    """

    positions: Array
    offsets: Array
    periods: Array
    frequencies: Array


class Usage:
    def __init__(self, periods: Periods, recipe: Recipe, words: WordVectors, *, keep_reprints: bool) -> None:
        self.periods, self.words, self.lexicon = periods, words, CorpusLexicon(periods.index, recipe.terms)
        with stage("Reading"):
            self.text = text = text_of(self.lexicon, recipe)
            self.labels, self.ids, starts = text.stream.labels, text.stream.ids, text.stream.starts
            self.offsets = text.document_tokens if starts is None else text.tokens.searchsorted(text.document_tokens)
        self.is_repeat = np.zeros(len(self.ids), bool) if keep_reprints else self._repeats(recipe)
        self.sizes = np.bincount(periods.numbers, np.diff(text.document_tokens), len(periods))
        self.rows = np.array([*(words.by_key.get(key, -1) for key in text.stream.keys), -1])
        counts, vectors = self._counts(), words.units(self.rows)
        bases = {share: self._basis(counts, vectors, share) for share in {view.telling_share for view in _VIEWS}}
        self.bases = [bases[view.telling_share] for view in _VIEWS]
        text.postings, text.breaks  # noqa: B018  (made once, before there are threads)

    def _repeats(self, recipe: Recipe) -> Array:
        with stage("Finding reprints"):
            starts, ends = self.periods.index.cached(
                ("repeated passages", recipe.terms, recipe.targets, recipe.context_words),
                lambda: {"": repeated_passages(self.ids, len(self.labels), self.offsets)},
            )[""]
        edges = np.zeros(len(self.ids) + 1, np.int8)
        edges[starts] += 1
        edges[ends] -= 1
        is_repeat: Array = np.cumsum(edges[:-1], dtype=np.int8) > 0
        if len(starts) and (share := is_repeat.mean()) >= 0.001:
            note(f"{share:.1%} of the text repeats earlier passages, which count once. See --keep-reprints.")
        return is_repeat

    def _counts(self) -> Array:
        """Periods × terms, from up to four million tokens."""
        counts = np.zeros((len(self.periods), len(self.rows)), np.float32)
        step = 1 + len(self.ids) // 4_000_000
        positions = np.flatnonzero(~self.is_repeat[::step]) * step
        np.add.at(counts, (self.periods.numbers[self.documents_at(positions)], self.ids[positions]), 1)
        return counts

    def _basis(self, counts: Array, vectors: Array, telling_share: float) -> Basis:
        weights = ((self.rows >= 0) / (1 + counts.sum(axis=0) / (counts.sum() or 1) / telling_share)).astype(np.float32)
        counts = counts * weights
        with serial_blas():
            vectors = vectors - counts.sum(axis=0) @ vectors / (counts.sum() or 1)
            if vectors.shape[1] > _DIMENSIONS:
                scaled = vectors * np.sqrt(counts.sum(axis=0) * weights)[:, None]
                vectors = vectors @ np.linalg.eigh(scaled.T @ scaled)[1][:, -_DIMENSIONS:]
            return Basis(weights, vectors, counts @ vectors / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9))

    def documents_at(self, positions: Array) -> Array:
        return self.offsets.searchsorted(positions, "right") - 1

    def term(self, word: str) -> int | None:
        return term_of(word, self.lexicon, self.text)

    def frequencies(self, term: int) -> tuple[Array, Array]:
        """For each period, the term's uses and the documents that have it, reprints included."""
        documents, numbers = self.documents_at(self.text.positions(term)), self.periods.numbers
        return tuple(
            np.bincount(numbers[own], minlength=len(self.periods)) for own in (documents, np.unique(documents))
        )  # type: ignore[return-value]

    def sample(self, term: int) -> Sample:
        """Spread evenly over each period's documents, and over each document's uses."""
        positions = self.text.positions(term)
        positions = positions[~self.is_repeat[positions]]
        bounds = np.append(
            np.flatnonzero(np.diff(documents := self.documents_at(positions), prepend=-1)), len(positions)
        )
        periods, most = self.periods.numbers[documents[bounds[:-1]]], MOST_DOCUMENTS // len(self.periods)
        order, sizes = np.argsort(periods, kind="stable"), np.bincount(periods, minlength=len(self.periods))
        frequencies = np.bincount(periods, np.diff(bounds), len(self.periods)).astype(np.int64)
        chosen = order[_spread(offsets_of(sizes), most)]
        starts, lengths = bounds[chosen], np.diff(bounds)[chosen]
        taken = np.minimum(lengths, _MOST_USES_IN_ONE)
        places = _spread(offsets := offsets_of(lengths), _MOST_USES_IN_ONE) + np.repeat(starts - offsets[:-1], taken)
        return Sample(positions[places], offsets_of(taken), periods[chosen], frequencies)

    def contexts(self, positions: Array, offsets: Array, view: int = 0) -> Any:
        """Groups of uses × terms. Near words weigh more, and so do rare ones. The word is no context of its own."""
        from scipy import sparse

        places, is_inside = np.array(_VIEWS[view].places), []
        for step in (-1, 1):
            edges = positions[:, None] + places[places * step > 0][::step] + (step < 0)
            is_inside += [
                np.logical_and.accumulate(self.text.breaks.take(edges, mode="clip") < PARAGRAPH, 1)[:, ::step]
            ]
        near = positions[:, None] + places
        terms = self.ids.take(near, mode="clip")
        is_kept = np.hstack(is_inside) & (terms != self.ids[positions, None]) & (near < len(self.ids))
        values = self.bases[view].weights[terms] * is_kept * (np.abs(places) ** -0.5).astype(np.float32)
        cells = values.ravel(), terms.ravel(), offsets * len(places)
        return sparse.csr_array(cells, (len(offsets) - 1, len(self.rows)))

    def directions(self, positions: Array, offsets: Array, periods: Array) -> Array:
        """A unit vector for each group of uses, less what all words in its period have in common."""
        parts = []
        for number, (view, basis) in enumerate(zip(_VIEWS, self.bases, strict=True)):
            contexts = self.contexts(positions, offsets, number)
            parts += [
                view.weight * unit(contexts @ basis.vectors - contexts.sum(axis=1)[:, None] * basis.drift[periods])
            ]
        return unit(np.hstack(parts))

    def quote(self, position: int) -> tuple[Quotation, str]:
        """The line, and its document's date."""
        segment, token = self.text.locate(position)
        return quotation(segment, token, token, 60), self.periods.dates[int(self.documents_at(np.array(position)))]


def _spread(offsets: Array, most: int) -> Array:
    """Up to `most` evenly spaced places in each run from `offsets[n]` to `offsets[n + 1]`."""
    lengths = np.diff(offsets)
    taken = np.minimum(lengths, most)
    runs = np.repeat(np.arange(len(lengths)), taken)
    places: Array = offsets[runs] + (np.arange(len(runs)) - offsets_of(taken)[runs]) * lengths[runs] // taken[runs]
    return places
