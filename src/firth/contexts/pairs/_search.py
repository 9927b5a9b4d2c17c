"""The meetings of given pairs, and the patterns that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from firth._base._arrays import Array, offsets_of
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts._evidence import quotation
from firth.contexts.pairs._meetings import Meetings, in_parses, in_text
from firth.contexts.pairs._members import Locator, Pair, lemmas_of
from firth.corpus._analyser import places_in
from firth.corpus._segment import Segment
from firth.space._source import Quotation

_MIX = np.uint64(0x9E3779B97F4A7C15)
_SIEVE = 1 << 22


@dataclass(frozen=True)
class Shape:
    """Which patterns are counted; see `Patterns`."""

    least: int = 1
    most: int = 3
    wildcards: bool = True
    commas: bool = False
    paths: bool = False


def mixed(codes: Array, more: Array | np.uint64) -> Array:
    """A hash of both, in which order matters."""
    result: Array = (codes ^ more) * _MIX
    result ^= result >> np.uint64(29)
    return result


def reverse(label: str) -> str:
    """`X of Y` as `Y of X`."""
    return f"{label[-1]}{label[1:-1]}{label[0]}"


@dataclass
class Occurrences:
    """Each meeting of a link as each pattern that it fits. A link is a first member and a second, in that order.

    A pattern is known by a 64-bit code. A run of `codes` comes from one of `sources`, with some words kept.
    """

    links: Array
    codes: Array
    sources: list[tuple[Meetings, tuple[bool, ...]]] = field(repr=False)

    @cached_property
    def _offsets(self) -> Array:
        return offsets_of([len(meetings.left) for meetings, _ in self.sources])

    def _source(self, occurrence: int) -> tuple[Meetings, tuple[bool, ...], int]:
        at = int(self._offsets.searchsorted(occurrence, "right")) - 1
        return *self.sources[at], occurrence - int(self._offsets[at])

    def label(self, occurrence: int) -> str:
        meetings, kept, n = self._source(occurrence)
        segment, is_path = meetings.segment, any(part and ">" in part for part in meetings.frame)

        def word(at: int) -> str:
            has_lemma = is_path and "lemma" in segment.layer_names
            lemma = lemmas_of(segment)[segment.arrays["layer.lemma"][at]].lower() if has_lemma else ""
            return lemma or segment.keys[int(segment.tokens[at])]

        words = (word(at) if is_kept else "*" for at, is_kept in zip(meetings.words[:, n].tolist(), kept, strict=True))
        return " ".join(["X", *(part or next(words) for part in meetings.frame), "Y"]).replace(" ,", ",")

    def quote(self, occurrences: Array, segments: Sequence[Segment]) -> Quotation:
        """The earliest of them."""
        found = (self._source(occurrence) for occurrence in occurrences.tolist())
        part, first, last = min((segments.index(m.segment), int(m.first[n]), int(m.last[n])) for m, _, n in found)
        return quotation(segments[part], first, last)


class PairSearch:
    """Each pair has a link `forwards` and one `backwards`; pairs with the same members share them."""

    def __init__(self, locator: Locator, pairs: Sequence[Pair], shape: Shape) -> None:
        self._locator, self._shape = locator, shape
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        members = dict(zip(texts, locator.members(texts), strict=True))
        self._members = list(dict.fromkeys(members.values()))
        numbers = {member: n for n, member in enumerate(self._members)}
        x, y = np.array([[numbers[members[text]] for text in pair] for pair in pairs], np.int64).reshape(-1, 2).T
        self._keys, links = np.unique(np.append(self._key(x, y), self._key(y, x)), return_inverse=True)
        self.forwards, self.backwards = links[: len(pairs)], links[len(pairs) :]
        self._sieve = np.zeros(_SIEVE, bool)
        self._sieve[self._keys % _SIEVE] = True

    def _key(self, left: Array, right: Array) -> Array:
        keys: Array = left * (len(self._members) | 1) + right
        return keys

    def _is_wanted(self, left: Array, right: Array) -> Array:
        keys = self._key(left, right)
        is_wanted: Array = self._sieve[keys % _SIEVE]
        is_wanted[is_wanted] = places_in(self._keys, keys[is_wanted])[1]
        return is_wanted

    @cached_property
    def _meetings(self) -> list[tuple[Meetings, Array]]:
        shape, segments = self._shape, list(self._locator.index.segments)

        def find(segment: Segment) -> list[tuple[Meetings, Array]]:
            mentions = self._locator.mentions(segment, self._members)
            found = (
                in_parses(mentions, self._is_wanted)
                if shape.paths
                else in_text(mentions, shape.least, shape.most, self._is_wanted, commas=shape.commas)
            )
            return [(meetings, self._keys.searchsorted(self._key(meetings.left, meetings.right))) for meetings in found]

        every = []
        with stage("Finding pairs", len(segments)) as advance:
            for found in run(find, segments, most=4):
                every += found
                advance(1)
        return every

    @cached_property
    def frequencies(self) -> Array:
        """How often each pair meets, in either order."""
        links = np.concatenate([np.empty(0, np.int64), *(links for _, links in self._meetings)])
        counts = np.bincount(links, minlength=len(self._keys))
        both: Array = counts[self.forwards] + counts[self.backwards] * (self.forwards != self.backwards)
        return both

    @cached_property
    def occurrences(self) -> Occurrences:
        words = Locator.of(self._locator.index, "word")
        sources, links, codes = [], [np.empty(0, np.int32)], [np.empty(0, np.uint64)]
        for meetings, own in self._meetings:
            if self._shape.paths:
                terms = self._locator.lemma_terms(meetings.segment, meetings.words)
            else:
                terms = words.terms(meetings.segment)[meetings.segment.tokens[:][meetings.words]]
            for kept in product((True, False) if self._shape.wildcards else (True,), repeat=len(terms)):
                codes.append(coded(meetings, terms, kept))
                links.append(own.astype(np.int32))
                sources.append((meetings, kept))
        return Occurrences(np.concatenate(links), np.concatenate(codes), sources)

    def commonest(self, most: int, least_pairs: int = 1) -> tuple[Array, list[str]]:
        """The codes and labels of the patterns that the most pairs have. Ties go by code."""
        found = self.occurrences
        codes, firsts, which = np.unique(found.codes, return_index=True, return_inverse=True)
        unordered = np.zeros(len(self._keys), np.int64)
        unordered[self.forwards] = unordered[self.backwards] = np.minimum(self.forwards, self.backwards)
        cells = np.sort(which.astype(np.int64) << 32 | unordered[found.links])
        shared = np.bincount(cells[np.diff(cells, prepend=-1) > 0] >> 32, minlength=len(codes))
        best = np.argsort(-shared, kind="stable")[: min(most, np.count_nonzero(shared >= least_pairs))]
        return codes[best], list(map(found.label, firsts[best].tolist()))

    def matrix(self, codes: Array) -> Any:
        """A row for each pair, with a column for each pattern as `X … Y`, and then one for each as `Y … X`."""
        from scipy import sparse

        order, found = np.argsort(codes), self.occurrences
        places, is_known = places_in(codes[order], found.codes)
        cells = np.ones(np.count_nonzero(is_known), np.float32), (found.links[is_known], order[places[is_known]])
        by_link = sparse.csr_array(cells, shape=(len(self._keys), len(codes)))
        return sparse.hstack([by_link[self.forwards], by_link[self.backwards]], format="csr")

    def with_pattern(self, pair: int, code: int, *, is_reversed: bool) -> Array:
        link = (self.backwards if is_reversed else self.forwards)[pair]
        return np.flatnonzero((self.occurrences.links == link) & (self.occurrences.codes == np.uint64(code)))

    def quote(self, pair: int, code: int, *, is_reversed: bool) -> Quotation | None:
        found = self.with_pattern(pair, code, is_reversed=is_reversed)
        return self.occurrences.quote(found, self._locator.index.segments) if len(found) else None

    def patterns(self, pair: int) -> Iterator[tuple[str, int, Array]]:
        """Each of a pair's patterns, commonest first, with its frequency and occurrences."""
        found, groups = self.occurrences, []
        for is_reversed, link in enumerate(dict.fromkeys([self.forwards[pair], self.backwards[pair]])):
            own = np.flatnonzero(found.links == link)
            own = own[np.argsort(found.codes[own], kind="stable")]
            for same in np.split(own, np.flatnonzero(np.diff(found.codes[own])) + 1) if len(own) else ():
                label = found.label(int(same[0]))
                groups.append((reverse(label) if is_reversed else label, len(same), same))
        return iter(sorted(groups, key=lambda group: (-group[1], group[0])))


def coded(meetings: Meetings, terms: Array, kept: Sequence[bool]) -> Array:
    """The codes of the patterns that keep these of the words, whose `terms` are given."""
    codes = np.full(len(meetings.left), xxh3_64_intdigest(repr(meetings.frame).encode()), np.uint64)
    for term, is_kept in zip(terms, kept, strict=True):
        codes = mixed(codes, term if is_kept else np.uint64(0))
    return codes
