"""One vocabulary from those of the segments.

Each segment's units are dealt into parts by a hash of their keys, and each part is merged alone. So no task holds all
the rare words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple
from zlib import crc32

import numpy as np

from firth._base._arrays import Array, Numbering, Strings, offsets_of
from firth._runtime._scratch import Growing, allocate
from firth._runtime._tasks import spread
from firth.corpus._lexicon import CorpusLexicon, Units
from firth.corpus._postings import renumber
from firth.text._terms import join_words
from firth.text._tokens import Layer

# The key of all rare terms, which no real one can have.
RARE = "\0"
# No script that is written without spaces comes before this character, so most keys are ruled out by one comparison.
FIRST_UNSPACED = "\u0e00"
# One written character may be this many code points, with its marks.
_LONGEST_CHARACTER = 4
_UNITS_IN_A_PART = 300_000


class Vocabulary:
    """Terms by number: their `keys` and `labels`, and the `numbers` of the keys. Joining makes new terms."""

    def __init__(self, keys: list[str], labels: list[str]) -> None:
        self.keys = keys
        self.labels = labels
        self.numbers = Numbering(zip(keys, range(len(keys)), strict=True))

    def __len__(self) -> int:
        return len(self.keys)

    def join(self, parts: Sequence[int]) -> int:
        """Return the term that these terms make in a row, adding it if it is new."""
        key = join_words(self.keys[part] for part in parts)
        term = self.numbers[key]
        if term == len(self.keys):
            self.keys.append(key)
            self.labels.append(join_words(self.labels[part] for part in parts))
        return term

    def join_pairs(self, pairs: Array, base: int) -> Array:
        """Return the joined term of each pair, which is coded as `first * base + second`."""
        return np.array([self.join(divmod(pair, base)) for pair in pairs.tolist()], np.int32)


def merged_vocabulary(lexicon: CorpusLexicon, min_count: int) -> tuple[Vocabulary, list[Array]]:
    """Return the terms, by key and with `RARE` last, and for each segment the term of each of its units.

    A term's label is its commonest spelling. Those too rare to be counted, even within a phrase, are all `RARE`.
    """
    index = lexicon.index
    terms = lexicon.terms
    part_count = 1 + sum(len(segment.forms) for segment in index.segments) // _UNITS_IN_A_PART

    def deal(segment_number: int) -> _DealtUnits:
        # A lexicon remembers what it has read, so each task has one that it can drop.
        units = CorpusLexicon(index, terms).units(index.segments[segment_number])
        return _DealtUnits.of(units, part_count)

    dealt = _DealtUnits.joining(spread(deal, list(range(len(index.segments)))))

    keys: list[str] = []
    labels: list[str] = []
    term_of_unit = allocate(len(dealt.order), np.int32)
    merged_parts = spread(lambda part: _merged_part(dealt, part, min_count), list(range(part_count)))
    for part, merged in enumerate(merged_parts):
        units = dealt.in_part(dealt.order, part)
        term_of_unit[units] = np.where(merged.term_of_unit < 0, -1, merged.term_of_unit + len(keys))
        keys += merged.keys
        labels += merged.labels

    by_key = sorted(range(len(keys)), key=keys.__getitem__)
    # The last entry takes -1 to RARE.
    renumber(term_of_unit, np.append(np.argsort(by_key), len(by_key)).astype(np.int32))
    sorted_keys = [keys[term] for term in by_key]
    sorted_labels = lexicon.map.tidied([labels[term] for term in by_key])
    vocabulary = Vocabulary([*sorted_keys, RARE], [*sorted_labels, ""])
    return vocabulary, [term_of_unit[edges[0] : edges[-1]] for edges in dealt.edges]


class _GrowingStrings:
    """Several `Strings` end to end, which go to a file if they grow large."""

    def __init__(self) -> None:
        self._bytes = Growing(np.uint8)
        self._offsets = Growing(np.int64)

    def append(self, strings: Strings) -> None:
        # The last offset so far is also the first of these.
        first = 1 if len(self._offsets) else 0
        self._offsets.append(strings.arrays["offsets"][first:] + len(self._bytes))
        self._bytes.append(strings.arrays["bytes"][:])

    def whole(self) -> Strings:
        return Strings({"bytes": self._bytes.whole(), "offsets": self._offsets.whole()})


@dataclass(frozen=True)
class _DealtUnits:
    """The units of some segments end to end, each segment's sorted by part.

    `order` has the number that each unit had before sorting. A segment's part `n` starts at `edges[segment, n]`.
    """

    order: Array
    edges: Array
    counts: Array
    spellings: Strings
    keys: Strings

    @classmethod
    def of(cls, units: Units, part_count: int) -> "_DealtUnits":
        """Deal the units of one segment. Its `edges` are a single row."""
        hashes = map(crc32, map(str.encode, units.keys))
        parts = np.fromiter(hashes, np.int64, len(units.keys)) % part_count
        order = np.argsort(parts, kind="stable")
        edges = offsets_of(np.bincount(parts, minlength=part_count))
        return cls(order, edges, units.counts[order], units.spellings.reordered(order), units.keys.reordered(order))

    @classmethod
    def joining(cls, segments: Iterable["_DealtUnits"]) -> "_DealtUnits":
        edges = []
        order = Growing(np.int64)
        counts = Growing(np.int64)
        spellings = _GrowingStrings()
        keys = _GrowingStrings()
        for segment in segments:
            units_before = len(order)
            edges.append(segment.edges + units_before)
            order.append(segment.order + units_before)
            counts.append(segment.counts)
            spellings.append(segment.spellings)
            keys.append(segment.keys)
        return cls(order.whole(), np.array(edges), counts.whole(), spellings.whole(), keys.whole())

    def spans(self, part: int) -> list[slice]:
        """Return where the part lies in each segment."""
        return [slice(int(edges[part]), int(edges[part + 1])) for edges in self.edges]

    def in_part(self, values: Array, part: int) -> Array:
        """Return one part of `order` or of `counts`."""
        return np.concatenate([np.empty(0, np.int64), *(values[span] for span in self.spans(part))])


class _MergedPart(NamedTuple):
    """The keys and labels of one part's terms, and each of its units' number among them, or -1 if it is rare."""

    keys: list[str]
    labels: list[str]
    term_of_unit: Array


def _merged_part(dealt: _DealtUnits, part: int, min_count: int) -> _MergedPart:
    spans = dealt.spans(part)
    keys = Layer.of_lists([dealt.keys.part(span) for span in spans])
    spellings = Layer.of_lists([dealt.spellings.part(span) for span in spans])
    counts = dealt.in_part(dealt.counts, part)

    is_kept = np.bincount(keys.ids, counts, len(keys.values)) >= min_count
    # Whatever may be a character is kept however rare it is, since it has yet to be joined into words.
    characters = [n for n, key in enumerate(keys.values) if key >= FIRST_UNSPACED and len(key) <= _LONGEST_CHARACTER]
    is_kept[characters] = True

    term_of_unit = np.where(is_kept, np.cumsum(is_kept) - 1, -1).astype(np.int32)[keys.ids]
    kept_keys = list(compress(keys.values, is_kept.tolist()))
    return _MergedPart(kept_keys, _commonest_spellings(spellings, counts, term_of_unit, len(kept_keys)), term_of_unit)


def _commonest_spellings(spellings: Layer, counts: Array, term_of_unit: Array, term_count: int) -> list[str]:
    """Return each term's commonest spelling. A tie goes to the one that sorts last, so to *fox* and not *Fox*."""
    _, first_units = np.unique(spellings.ids, return_index=True)
    totals = np.bincount(spellings.ids, counts, len(first_units))
    term_of_spelling = term_of_unit[first_units]
    highest = np.zeros(term_count + 1)  # The last entry is for the rare ones.
    np.maximum.at(highest, term_of_spelling, totals)
    leaders = np.flatnonzero((totals == highest[term_of_spelling]) & (term_of_spelling >= 0))
    commonest = [""] * term_count
    for term, spelling in zip(term_of_spelling[leaders].tolist(), leaders.tolist(), strict=True):
        commonest[term] = max(commonest[term], spellings.values[spelling])
    return commonest
