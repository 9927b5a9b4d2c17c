"""How each document uses a word: the sum of the vectors of the words around it.

A position is a place in the stream of terms. Uses come in groups, as a rule one for each document: group `n` is
`positions[offsets[n]:offsets[n + 1]]`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, offsets_of, unit
from firth._base._report import note, stage
from firth._runtime._blas import serial_blas
from firth.contexts._count import term_of, text_of
from firth.contexts._quotations import quotation
from firth.contexts._recipe import Recipe
from firth.contexts._word_vectors import WordVectors
from firth.corpus._lexicon import CorpusLexicon
from firth.space._source import Quotation
from firth.text._scan import PARAGRAPH
from firth.words._change._periods import Periods
from firth.words._change._reprints import repeated_passages

_DIMENSIONS = 64
# A word's sample has at most this many documents, shared equally among the periods, and this many uses in each.
_MOST_DOCUMENTS = 1000
_MOST_USES_IN_ONE = 10
# The terms of each period are counted in a sample of up to this many tokens.
_MOST_COUNTED = 4_000_000
# Reprints that make up less of the text than this are not mentioned.
_NOTABLE_SHARE = 0.001
_QUOTED_WIDTH = 60


@dataclass(frozen=True)
class UseWindow:
    """The words at some `places` beside a use, in order, which give one part of its vector with this `weight`.

    Those with more of the text than `telling_share` count less (Arora et al.).
    """

    places: tuple[int, ...]
    telling_share: float
    weight: float


# The words around tell of the topic; the one before and the one after, of the grammar.
TOPIC = UseWindow(places=(*range(-10, 0), *range(1, 11)), telling_share=1e-3, weight=1)
_BEFORE = UseWindow(places=(-1,), telling_share=0.1, weight=0.5)
_AFTER = UseWindow(places=(1,), telling_share=0.1, weight=0.5)
_WINDOWS = (TOPIC, _BEFORE, _AFTER)


@dataclass(frozen=True)
class WindowBasis:
    """What the terms are worth in one window.

    - `weights`, `vectors`: each term's weight, and its centred vector. The last is for all the rare terms.
    - `drift`: periods × dimensions, how each period's usual context differs from that of all.
    """

    weights: Array
    vectors: Array
    drift: Array


@dataclass(frozen=True)
class UseSample:
    """Some uses of one word, grouped by document, with the documents in order of period.

    `periods` gives each document's period. `frequencies` counts all the uses in each period, less the reprints.
    """

    positions: Array
    offsets: Array
    periods: Array
    frequencies: Array


class Usage:
    """The text of some periods, ready to give vectors for the uses of any word. Threads may share it.

    - `text`: the stream of terms, and `labels` their names.
    - `sizes`: the number of tokens in each period.
    """

    def __init__(self, periods: Periods, recipe: Recipe, words: WordVectors, *, keep_reprints: bool) -> None:
        self.periods = periods
        self.lexicon = CorpusLexicon(periods.index, recipe.terms)
        with stage("Reading"):
            self.text = text_of(self.lexicon, recipe)
            stream = self.text.stream
            self.labels = stream.labels
            self._terms = stream.ids
            # The position at which each document starts.
            self._document_offsets = self.text.document_tokens
            if stream.starts is not None:
                self._document_offsets = self.text.tokens.searchsorted(self.text.document_tokens)
        self._is_reprint = np.zeros(len(self._terms), bool) if keep_reprints else self._find_reprints(recipe)
        self.sizes = np.bincount(periods.numbers, np.diff(self.text.document_tokens), len(periods))

        # Each term's row in the space, or -1. The last is for all the rare terms.
        self._rows = np.array([*(words.by_key.get(key, -1) for key in stream.keys), -1])
        counts = self._counts_by_period()
        vectors = words.units(self._rows)
        shares = {window.telling_share for window in _WINDOWS}
        self._bases = {share: self._make_basis(counts, vectors, share) for share in shares}
        self.text.postings, self.text.breaks  # noqa: B018  (made once, before there are threads)

    def _find_reprints(self, recipe: Recipe) -> Array:
        """Return whether each position is in a passage that repeats an earlier one."""
        with stage("Finding reprints"):
            starts, ends = self.periods.index.cached(
                ("repeated passages", recipe.terms, recipe.targets, recipe.context_words),
                lambda: {"": repeated_passages(self._terms, len(self.labels), self._document_offsets)},
            )[""]
        edges = np.zeros(len(self._terms) + 1, np.int8)
        edges[starts] += 1
        edges[ends] -= 1
        is_reprint: Array = np.cumsum(edges[:-1], dtype=np.int8) > 0
        share = is_reprint.mean() if len(starts) else 0
        if share >= _NOTABLE_SHARE:
            note(f"{share:.1%} of the text repeats earlier passages, which count once. See --keep-reprints.")
        return is_reprint

    def _counts_by_period(self) -> Array:
        """Return periods × terms: the counts in an even sample of the text, less the reprints."""
        counts = np.zeros((len(self.periods), len(self._rows)), np.float32)
        step = 1 + len(self._terms) // _MOST_COUNTED
        positions = np.flatnonzero(~self._is_reprint[::step]) * step
        np.add.at(counts, (self.periods.numbers[self._documents_at(positions)], self._terms[positions]), 1)
        return counts

    def _make_basis(self, counts: Array, vectors: Array, telling_share: float) -> WindowBasis:
        shares = counts.sum(axis=0) / (counts.sum() or 1)
        weights = ((self._rows >= 0) / (1 + shares / telling_share)).astype(np.float32)
        weighted_counts = counts * weights
        totals = weighted_counts.sum(axis=0)
        with serial_blas():
            vectors = vectors - totals @ vectors / (weighted_counts.sum() or 1)
            if vectors.shape[1] > _DIMENSIONS:
                # Keep the axes along which the weighted contexts vary most.
                scaled = vectors * np.sqrt(totals * weights)[:, None]
                _, axes = np.linalg.eigh(scaled.T @ scaled)
                vectors = vectors @ axes[:, -_DIMENSIONS:]
            drift = weighted_counts @ vectors / np.maximum(weighted_counts.sum(axis=1, keepdims=True), 1e-9)
        return WindowBasis(weights, vectors, drift)

    def basis(self, window: UseWindow) -> WindowBasis:
        """Return the terms' weights and vectors in this window."""
        return self._bases[window.telling_share]

    def _documents_at(self, positions: Array) -> Array:
        return self._document_offsets.searchsorted(positions, "right") - 1

    def term(self, word: str) -> int | None:
        """Return the number of a typed word's term, or None if it is not counted in these periods."""
        return term_of(word, self.lexicon, self.text)

    def frequencies(self, term: int) -> tuple[Array, Array]:
        """Return, for each period, the number of the term's uses and that of its documents, reprints included."""
        documents = self._documents_at(self.text.positions(term))
        use_counts = np.bincount(self.periods.numbers[documents], minlength=len(self.periods))
        document_counts = np.bincount(self.periods.numbers[np.unique(documents)], minlength=len(self.periods))
        return use_counts, document_counts

    def sample(self, term: int) -> UseSample:
        """Return some of the term's uses, spread evenly over each period's documents and over each document's uses."""
        positions = self.text.positions(term)
        positions = positions[~self._is_reprint[positions]]
        documents = self._documents_at(positions)
        # For each document with the term: its first use, its number of uses and its period.
        first_uses = np.flatnonzero(np.diff(documents, prepend=-1))
        use_counts = np.diff(np.append(first_uses, len(positions)))
        periods = self.periods.numbers[documents[first_uses]]
        frequencies = np.bincount(periods, use_counts, len(self.periods)).astype(np.int64)

        by_period = np.argsort(periods, kind="stable")
        document_counts = np.bincount(periods, minlength=len(self.periods))
        period_starts = offsets_of(document_counts)[:-1]
        sampled = by_period[_spread(period_starts, document_counts, most=_MOST_DOCUMENTS // len(self.periods))]
        uses = _spread(first_uses[sampled], use_counts[sampled], most=_MOST_USES_IN_ONE)
        offsets = offsets_of(np.minimum(use_counts[sampled], _MOST_USES_IN_ONE))
        return UseSample(positions[uses], offsets, periods[sampled], frequencies)

    def contexts(self, positions: Array, offsets: Array, window: UseWindow) -> Any:
        """Return a sparse matrix of groups of uses × terms, with a weight for each term in the window.

        Near words weigh more, and so do rare ones. The word is no context of its own. A cell may be listed twice.
        """
        from scipy import sparse

        places = np.array(window.places)
        neighbours = positions[:, None] + places
        terms = self._terms.take(neighbours, mode="clip")
        is_context = self._in_paragraph(positions, places)
        is_context &= terms != self._terms[positions, None]
        is_context &= neighbours < len(self._terms)
        nearness = (np.abs(places) ** -0.5).astype(np.float32)
        values = self.basis(window).weights[terms] * is_context * nearness
        shape = (len(offsets) - 1, len(self._rows))
        return sparse.csr_array((values.ravel(), terms.ravel(), offsets * len(places)), shape)

    def _in_paragraph(self, positions: Array, places: Array) -> Array:
        """Return uses × places: whether each place is in the paragraph of the use."""

        def reached(gaps: Array) -> Array:
            """Going outwards over the gaps before these places, whether no paragraph has ended yet."""
            goes_on = self.text.breaks.take(positions[:, None] + gaps, mode="clip") < PARAGRAPH
            return np.logical_and.accumulate(goes_on, axis=1)

        leftwards = reached(places[places < 0][::-1] + 1)
        rightwards = reached(places[places > 0])
        return np.hstack([leftwards[:, ::-1], rightwards])

    def directions(self, positions: Array, offsets: Array, periods: Array) -> Array:
        """Return a unit vector for each group of uses, less what all words in the group's period have in common.

        It has a part for each window, and the first is for `TOPIC`.
        """
        parts = []
        for window in _WINDOWS:
            basis = self.basis(window)
            contexts = self.contexts(positions, offsets, window)
            total_weights = contexts.sum(axis=1)[:, None]
            parts.append(window.weight * unit(contexts @ basis.vectors - total_weights * basis.drift[periods]))
        return unit(np.hstack(parts))

    def quote(self, position: int) -> tuple[Quotation, str]:
        """Return the line around a position, and its document's date."""
        segment, token = self.text.locate(position)
        document = int(self._documents_at(np.array(position)))
        return quotation(segment, token, token, _QUOTED_WIDTH), self.periods.dates[document]


def _spread(starts: Array, lengths: Array, *, most: int) -> Array:
    """Return up to `most` evenly spaced numbers from each of the ranges with these starts and lengths, in one array."""
    taken = np.minimum(lengths, most)
    ranges = np.repeat(np.arange(len(lengths)), taken)
    ranks_in_range = np.arange(len(ranges)) - offsets_of(taken)[ranges]
    numbers: Array = starts[ranges] + ranks_in_range * lengths[ranges] // taken[ranges]
    return numbers
