"""The vectors that phrases have in the corpus, from the words around their occurrences."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from firth._base._arrays import Array, offsets_of, unit
from firth._base._report import note, stage
from firth.contexts._evidence import quotation
from firth.contexts._space_text import SpaceText, Spans
from firth.space._ridge import ridge
from firth.space._source import Quotation
from firth.text._scan import PARAGRAPH

_REACH = 8
_MOST_OCCURRENCES = 1000
_TELLING_SHARE = 1e-4
_TRAINING_WORDS = 3000
_COMMON_PAIRS = 20_000
LEAST_FREQUENCY = 3


@dataclass(frozen=True)
class SeenPhrase:
    """`around` is a unit vector for the words nearby, or zeros. `first` is a segment's number and a span in it."""

    frequency: int
    around: Array
    first: tuple[int, int, int] | None


class Observed:
    def __init__(self, text: SpaceText) -> None:
        self.text, self.words = text, text.words
        self.seen = lru_cache(1 << 14)(self._seen)

    def _seen(self, words: tuple[str, ...], gaps: tuple[int, ...]) -> SeenPhrase:
        spans = self.text.places(words, gaps)
        first = (int(spans.segments[0]), int(spans.firsts[0]), int(spans.lasts[0])) if len(spans) else None
        return SeenPhrase(len(spans), self.around(spans, np.zeros(len(spans), int), 1)[0], first)

    def around(self, spans: Spans, owners: Array, count: int, most: Array | int = _MOST_OCCURRENCES) -> Array:
        """For each of `count` owners, a unit vector for the words around its spans. Near and rare ones weigh more."""
        from scipy import sparse

        chosen = evenly(owners, count, most)
        spans, owners, steps = spans[chosen], owners[chosen], np.arange(1, _REACH + 1)
        near = np.stack([spans.firsts[:, None] - steps, spans.lasts[:, None] + steps], axis=1)
        for number in np.unique(spans.segments).tolist():
            breaks, own = self.text.index.segments[number].breaks[:], near[spans.segments == number]
            is_cut = (breaks.take(own + [[1], [0]], mode="clip") >= PARAGRAPH) | (own >= len(breaks))  # noqa: RUF005
            near[spans.segments == number] = np.where(np.logical_or.accumulate(is_cut, axis=2), -1, own)
        rows = self.text.rows(spans.segments, near)
        which, _, distances = np.nonzero(rows >= 0)
        used, columns = np.unique(rows[rows >= 0], return_inverse=True)
        counts = sparse.csr_array((1 - distances / _REACH, (owners[which], columns)), shape=(count, len(used)))
        counts.data = counts.data**0.7 / (1 + self.text.shares[used] / _TELLING_SHARE)[counts.indices]
        return unit(counts.astype(np.float32) @ self.words.units(used))

    def line(self, seen: SeenPhrase) -> Quotation | None:
        return seen.first and quotation(self.text.index.segments[seen.first[0]], *seen.first[1:])

    def vectors(self, around: Array) -> Array:
        """Unit vectors in the word space, by a map that was fitted to give words their own (Khodak et al.)."""
        fitted = self.text.index.cached(("observed map", self.words.basis), self._fit)
        return unit((around - fitted["centre"]) @ fitted["matrix"] + fitted["target"])

    def _fit(self) -> dict[str, Array]:
        shares, text = self.text.shares, self.text
        common = np.argsort(-shares, kind="stable")[: min(4 * _TRAINING_WORDS, np.count_nonzero(shares))]
        common = common[:: -(-len(common) // _TRAINING_WORDS) or 1]
        numbers = np.full(len(shares) + 1, -1)
        numbers[common] = np.arange(len(common))
        with stage("Learning from words' contexts"):
            spans = Spans.joining([text.having(number, numbers >= 0) for number in range(len(text.index.segments))])
            # Phrases are rarer than words, so the map learns from few occurrences too.
            most = np.resize([20, 100, 300], len(common))
            around = self.around(spans, numbers[text.rows(spans.segments, spans.firsts)], len(common), most)
        targets = self.words.units(common)
        centre, target = (own.sum(axis=0) / max(len(own), 1) for own in (around, targets))
        return {"centre": centre, "target": target, "matrix": ridge(around - centre, targets - target, 0.3)}

    def keys(self, spans: Spans) -> Array:
        """One number for the rows of each span's first and last words, or -1."""
        first, last = (self.text.rows(spans.segments, own) for own in (spans.firsts, spans.lasts))
        return np.where((first >= 0) & (last >= 0), first * len(self.words.space) + last, -1)

    @cached_property
    def common_pairs(self) -> Array:
        """The commonest two content words in a row: their two rows, and their frequency."""
        pairs = self.text.index.cached(("common pairs", self.words.basis), self._common_pairs)[""]
        if not len(pairs):
            note(f"No two content words stand together {LEAST_FREQUENCY} times in the text.")
        return pairs

    def _common_pairs(self) -> dict[str, Array]:
        with stage("Finding common phrases"):
            parts = (self.keys(self.text.two_in_a_row(number)) for number in range(len(self.text.index.segments)))
            keys, counts = commonest(np.concatenate([np.empty(0, int), *parts]), _COMMON_PAIRS)
        return {"": np.column_stack([*np.divmod(keys, len(self.words.space)), counts])}


def commonest(keys: Array, most: int) -> tuple[Array, Array]:
    """Those that are common enough to observe, with their counts. A key of -1 is none."""
    distinct, counts = np.unique(keys[keys >= 0], return_counts=True)
    kept = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts >= LEAST_FREQUENCY))]
    return distinct[kept], counts[kept]


def evenly(owners: Array, count: int, most: Array | int) -> Array:
    """The places of at most so many of each owner's entries, spread through them all."""
    order, sizes = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=count)
    ranks = np.arange(len(owners)) - offsets_of(sizes)[owners[order]]
    chosen: Array = order[ranks % np.maximum(-(-sizes // most), 1)[owners[order]] == 0]
    return chosen
