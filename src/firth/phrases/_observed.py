"""The vectors that phrases have in the corpus, from the words around their occurrences."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from firth._base._arrays import Array, offsets_of, unit
from firth._base._report import note, stage
from firth.contexts._quotations import quotation
from firth.contexts._space_text import SpaceText, Spans
from firth.space._ridge import ridge
from firth.text._scan import PARAGRAPH

LEAST_FREQUENCY = 3
_COMMON_PAIRS = 20_000
_REMEMBERED_PHRASES = 1 << 14

# How many words count on each side of an occurrence, and how many occurrences count.
_REACH = 8
_MOST_OCCURRENCES = 1000
# A nearby word weighs its count to this power.
_COUNT_DAMPING = 0.7
# Words with a larger share of the text than this tell less of their neighbours (Arora et al.).
_TELLING_SHARE = 1e-4

# The map into the word space is fitted to so many words, which are spread through so many of the commonest.
_TRAINING_WORDS = 3000
_TRAINING_POOL = 4 * _TRAINING_WORDS
# Phrases are rarer than words, so the map learns from few occurrences too. The words take these limits in turn.
_TRAINING_OCCURRENCES = (20, 100, 300)
_PENALTY = 0.3


@dataclass(frozen=True)
class SeenPhrase:
    """What the corpus has of a phrase.

    `around` is a unit vector for the words nearby, or zeros. `first` is its first occurrence, if any: a segment's
    number, and the positions there of its first and last words.
    """

    frequency: int
    around: Array
    first: tuple[int, int, int] | None


class ObservedPhrases:
    """The phrases of a text, each known by the words around it."""

    def __init__(self, text: SpaceText) -> None:
        self.text = text
        self.words = text.words
        self.seen = lru_cache(_REMEMBERED_PHRASES)(self._seen)

    def _seen(self, words: tuple[str, ...], gaps: tuple[int, ...]) -> SeenPhrase:
        """Return what the text has of any forms of these words in order, each at most its gap after the last."""
        spans = self.text.places(words, gaps)
        first = (int(spans.segments[0]), int(spans.firsts[0]), int(spans.lasts[0])) if len(spans) else None
        (around,) = self.around(spans, owners=np.zeros(len(spans), int), owner_count=1)
        return SeenPhrase(len(spans), around, first)

    def first_line(self, seen: SeenPhrase | None) -> tuple[str, str]:
        """Return the document's id and the line of the phrase's first occurrence, or empty strings if it has none."""
        if seen is None or seen.first is None:
            return "", ""
        segment, first, last = seen.first
        line = quotation(self.text.index.segments[segment], first, last)
        return line.id, line.text

    def around(self, spans: Spans, owners: Array, owner_count: int, most: Array | int = _MOST_OCCURRENCES) -> Array:
        """Return a unit vector for each owner, which sums the words around its spans. Near and rare ones weigh more.

        `owners` has the number of the phrase or word that each span belongs to. Each has at `most` so many counted.
        """
        from scipy import sparse

        sample = _even_sample(owners, owner_count, most)
        spans = spans[sample]
        owners = owners[sample]
        rows = self.text.rows(spans.segments, self._positions_around(spans))
        span_numbers, _, distances = np.nonzero(rows >= 0)
        distinct_rows, columns = np.unique(rows[rows >= 0], return_inverse=True)
        shape = owner_count, len(distinct_rows)
        counts = sparse.csr_array((1 - distances / _REACH, (owners[span_numbers], columns)), shape=shape)
        commonness = 1 + self.text.shares[distinct_rows] / _TELLING_SHARE
        counts.data = counts.data**_COUNT_DAMPING / commonness[counts.indices]
        return unit(counts.astype(np.float32) @ self.words.units(distinct_rows))

    def _positions_around(self, spans: Spans) -> Array:
        """Return the positions to the left and right of each span, nearest first, or -1 beyond its paragraph.

        The shape is (spans, 2, _REACH).
        """
        steps = np.arange(1, _REACH + 1)
        positions = np.stack([spans.firsts[:, None] - steps, spans.lasts[:, None] + steps], axis=1)
        # A break stands before its token, so going left, the one that is crossed belongs to the token just passed.
        to_crossed_break = np.array([[1], [0]])
        for number in np.unique(spans.segments).tolist():
            breaks = self.text.index.segments[number].breaks[:]
            is_in_segment = spans.segments == number
            nearby = positions[is_in_segment]
            is_cut = (breaks.take(nearby + to_crossed_break, mode="clip") >= PARAGRAPH) | (nearby >= len(breaks))
            positions[is_in_segment] = np.where(np.logical_or.accumulate(is_cut, axis=2), -1, nearby)
        return positions

    def in_word_space(self, around: Array) -> Array:
        """Return rows from `around` as unit vectors in the word space.

        The map is linear, and was fitted to give single words their vectors from the text around them (Khodak et al.).
        """
        fitted = self.text.index.cached(("observed map", self.words.fingerprint), self._fit_map)
        return unit((around - fitted["centre"]) @ fitted["matrix"] + fitted["target"])

    def _fit_map(self) -> dict[str, Array]:
        """Return the `centre` of the inputs, that of the outputs as `target`, and the `matrix` between them."""
        text = self.text
        pool = np.argsort(-text.shares, kind="stable")[: min(_TRAINING_POOL, np.count_nonzero(text.shares))]
        training_rows = pool[:: max(math.ceil(len(pool) / _TRAINING_WORDS), 1)]
        # Each row's number among the training words, or -1. The last entry is for tokens that have no row.
        numbers = np.full(len(text.shares) + 1, -1)
        numbers[training_rows] = np.arange(len(training_rows))
        with stage("Learning from words' contexts"):
            spans = Spans.joining([text.having(segment, numbers >= 0) for segment in range(len(text.index.segments))])
            owners = numbers[text.rows(spans.segments, spans.firsts)]
            limits = np.resize(_TRAINING_OCCURRENCES, len(training_rows))
            around = self.around(spans, owners, len(training_rows), limits)
        targets = self.words.units(training_rows)
        centre = _mean_row(around)
        target = _mean_row(targets)
        return {"centre": centre, "target": target, "matrix": ridge(around - centre, targets - target, _PENALTY)}

    def pair_keys(self, spans: Spans) -> Array:
        """Return one number for the rows of each span's first and last words, or -1 if either has none."""
        firsts = self.text.rows(spans.segments, spans.firsts)
        lasts = self.text.rows(spans.segments, spans.lasts)
        return np.where((firsts >= 0) & (lasts >= 0), firsts * len(self.words.space) + lasts, -1)

    @cached_property
    def common_pairs(self) -> Array:
        """The commonest two content words in a row, from the top. The columns are their two rows and the frequency."""
        pairs = self.text.index.cached(("common pairs", self.words.fingerprint), self._find_common_pairs)[""]
        if not len(pairs):
            note(f"No two content words stand together {LEAST_FREQUENCY} times in the text.")
        return pairs

    def _find_common_pairs(self) -> dict[str, Array]:
        with stage("Finding common phrases"):
            numbers = range(len(self.text.index.segments))
            keys_by_segment = (self.pair_keys(self.text.two_in_a_row(number)) for number in numbers)
            keys, counts = commonest(np.concatenate([np.empty(0, int), *keys_by_segment]), _COMMON_PAIRS)
        firsts, seconds = np.divmod(keys, len(self.words.space))
        return {"": np.column_stack([firsts, seconds, counts])}


def commonest(keys: Array, most: int) -> tuple[Array, Array]:
    """Return the `most` commonest keys that occur often enough to observe, and their counts. A key of -1 is none."""
    distinct, counts = np.unique(keys[keys >= 0], return_counts=True)
    kept = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts >= LEAST_FREQUENCY))]
    return distinct[kept], counts[kept]


def _even_sample(owners: Array, owner_count: int, most: Array | int) -> Array:
    """Return the places of at `most` so many of each owner's entries, spread evenly through them all."""
    order = np.argsort(owners, kind="stable")
    sizes = np.bincount(owners, minlength=owner_count)
    strides = np.maximum((sizes + most - 1) // most, 1)
    ranks_within_owner = np.arange(len(owners)) - offsets_of(sizes)[owners[order]]
    sample: Array = order[ranks_within_owner % strides[owners[order]] == 0]
    return sample


def _mean_row(vectors: Array) -> Array:
    """Return the mean of the rows, or zeros if there are none."""
    mean: Array = vectors.sum(axis=0) / max(len(vectors), 1)
    return mean
