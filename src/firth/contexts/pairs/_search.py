"""The meetings of given pairs, and the patterns that they make.

A *link* is a first member and a second, in the order in which they stand. A pattern is known by a 64-bit *code*, a
hash of its frame and of the words that it keeps, so that only the few that are shown need to be spelled out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from firth._base._arrays import Array, offsets_of
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts._quotations import quotation
from firth.contexts.pairs._meetings import Meetings, grouped, meetings_in_parses, meetings_in_text
from firth.contexts.pairs._members import Locator, Pair, lemmas_of
from firth.corpus._analyser import places_in
from firth.corpus._segment import Segment
from firth.space._source import Quotation

# 2⁶⁴ divided by the golden ratio, as in Fibonacci hashing.
_MIX = np.uint64(0x9E3779B97F4A7C15)
_WILDCARD = np.uint64(0)
_SIEVE_SIZE = 1 << 22


@dataclass(frozen=True, kw_only=True)
class PatternShape:
    """Which patterns are counted. The fields are as in `Patterns`."""

    least: int
    most: int
    wildcards: bool
    commas: bool
    paths: bool


class PatternUses(NamedTuple):
    """One of a pair's patterns, with how often the pair has it and the indices of those occurrences."""

    label: str
    frequency: int
    occurrences: Array


def mix_hashes(codes: Array, more: Array | np.uint64) -> Array:
    """Return a hash of each code with one more value. A series of values gives another hash in another order."""
    hashes: Array = (codes ^ more) * _MIX
    hashes ^= hashes >> np.uint64(29)
    return hashes


def pattern_codes(meetings: Meetings, terms: Array, kept: Sequence[bool]) -> Array:
    """Return the code of each meeting's pattern, with the words that are not `kept` made wildcards.

    `terms` holds the terms of `meetings.words`, and `kept` has a flag for each of its rows.
    """
    codes = np.full(len(meetings.left), xxh3_64_intdigest(repr(meetings.frame).encode()), np.uint64)
    for blank_terms, is_kept in zip(terms, kept, strict=True):
        codes = mix_hashes(codes, blank_terms if is_kept else _WILDCARD)
    return codes


def reverse(label: str) -> str:
    """Return a pattern's label with its members swapped: `X of Y` as `Y of X`."""
    return f"{label[-1]}{label[1:-1]}{label[0]}"


@dataclass
class Occurrences:
    """Each meeting as each pattern that it fits. An occurrence is an index into `links` and `codes`.

    Those come in runs, one for each of `sources`: some meetings, and a flag for each word that their pattern keeps.
    """

    links: Array
    codes: Array
    sources: list[tuple[Meetings, tuple[bool, ...]]] = field(repr=False)

    @cached_property
    def _run_offsets(self) -> Array:
        return offsets_of([len(meetings.left) for meetings, _ in self.sources])

    def _source_of(self, occurrence: int) -> tuple[Meetings, tuple[bool, ...], int]:
        """Return the two parts of an occurrence's source, and its index among those meetings."""
        source = int(self._run_offsets.searchsorted(occurrence, "right")) - 1
        meetings, kept = self.sources[source]
        return meetings, kept, occurrence - int(self._run_offsets[source])

    def label(self, occurrence: int) -> str:
        """Return an occurrence's pattern spelled out, such as `X * with Y`. A path's word is its lemma, if any."""
        meetings, kept, meeting = self._source_of(occurrence)
        segment = meetings.segment
        is_path = any(part and ">" in part for part in meetings.frame)

        def word_at(token: int) -> str:
            if is_path and "lemma" in segment.layer_names:
                lemma = lemmas_of(segment)[segment.arrays["layer.lemma"][token]]
                if lemma:
                    return str(lemma.lower())
            return segment.keys[int(segment.tokens[token])]

        tokens = meetings.words[:, meeting].tolist()
        fillers = (word_at(token) if is_kept else "*" for token, is_kept in zip(tokens, kept, strict=True))
        parts = [next(fillers) if part is None else part for part in meetings.frame]
        return " ".join(["X", *parts, "Y"]).replace(" ,", ",")

    def quote(self, occurrences: Array, segments: Sequence[Segment]) -> Quotation:
        """Return the line of the earliest of these occurrences. `segments` are the index's, in order."""

        def place_of(occurrence: int) -> tuple[int, int, int]:
            meetings, _, meeting = self._source_of(occurrence)
            return segments.index(meetings.segment), int(meetings.first[meeting]), int(meetings.last[meeting])

        segment_number, first, last = min(map(place_of, occurrences.tolist()))
        return quotation(segments[segment_number], first, last)


class PairSearch:
    """A search of an index for some pairs, which is made when it is first needed. A pair is known by its index.

    `forwards` and `backwards` hold each pair's two links. Pairs with the same members share them.
    """

    def __init__(self, locator: Locator, pairs: Sequence[Pair], shape: PatternShape) -> None:
        self._locator = locator
        self._shape = shape
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        member_of_text = dict(zip(texts, locator.members(texts), strict=True))
        self._members = list(dict.fromkeys(member_of_text.values()))
        numbers = {member: number for number, member in enumerate(self._members)}
        firsts = np.array([numbers[member_of_text[first]] for first, _ in pairs], np.int64)
        seconds = np.array([numbers[member_of_text[second]] for _, second in pairs], np.int64)

        keys = np.append(self._key(firsts, seconds), self._key(seconds, firsts))
        self._link_keys, links = np.unique(keys, return_inverse=True)
        self.forwards = links[: len(pairs)]
        self.backwards = links[len(pairs) :]
        # Most neighbours are no link, and one look here rules out nearly all of those without a binary search.
        self._sieve = np.zeros(_SIEVE_SIZE, bool)
        self._sieve[self._link_keys % _SIEVE_SIZE] = True

    def _key(self, left: Array, right: Array) -> Array:
        """Return one number for each two members. The factor is odd, so that keys spread over the whole sieve."""
        keys: Array = left * (len(self._members) | 1) + right
        return keys

    def _is_link(self, left: Array, right: Array) -> Array:
        keys = self._key(left, right)
        is_link: Array = self._sieve[keys % _SIEVE_SIZE]
        _, is_confirmed = places_in(self._link_keys, keys[is_link])
        is_link[is_link] = is_confirmed
        return is_link

    @cached_property
    def _meetings_and_links(self) -> list[tuple[Meetings, Array]]:
        """All the meetings of the pairs, by segment and frame, with the link of each."""
        segments = list(self._locator.index.segments)
        everywhere = []
        with stage("Finding pairs", len(segments)) as advance:
            for in_segment in run(self._search_segment, segments, max_threads=4):
                everywhere += in_segment
                advance(1)
        return everywhere

    def _search_segment(self, segment: Segment) -> list[tuple[Meetings, Array]]:
        shape = self._shape
        mentions = self._locator.mentions(segment, self._members)
        if shape.paths:
            by_frame = meetings_in_parses(mentions, self._is_link)
        else:
            by_frame = meetings_in_text(mentions, shape.least, shape.most, self._is_link, commas=shape.commas)
        return [
            (meetings, self._link_keys.searchsorted(self._key(meetings.left, meetings.right))) for meetings in by_frame
        ]

    @cached_property
    def frequencies(self) -> Array:
        """How often each pair meets, in either order."""
        all_links = np.concatenate([np.empty(0, np.int64), *(links for _, links in self._meetings_and_links)])
        counts = np.bincount(all_links, minlength=len(self._link_keys))
        # A word that is paired with itself has only one link.
        backward_counts = np.where(self.forwards == self.backwards, 0, counts[self.backwards])
        frequencies: Array = counts[self.forwards] + backward_counts
        return frequencies

    @cached_property
    def occurrences(self) -> Occurrences:
        """Every meeting of the pairs, once for each choice of wildcards."""
        unstemmed = Locator.of(self._locator.index, "word")
        choices = (True, False) if self._shape.wildcards else (True,)
        sources = []
        links = [np.empty(0, np.int32)]
        codes = [np.empty(0, np.uint64)]
        for meetings, meeting_links in self._meetings_and_links:
            segment = meetings.segment
            if self._shape.paths:
                terms = self._locator.lemma_terms(segment, meetings.words)
            else:
                terms = unstemmed.terms(segment)[segment.tokens[:][meetings.words]]
            for kept in product(choices, repeat=len(terms)):
                codes.append(pattern_codes(meetings, terms, kept))
                links.append(meeting_links.astype(np.int32))
                sources.append((meetings, kept))
        return Occurrences(np.concatenate(links), np.concatenate(codes), sources)

    def commonest(self, most: int, least_pairs: int = 1) -> tuple[Array, list[str]]:
        """Return the codes and labels of up to `most` patterns, those that the most pairs have. Ties go by code."""
        occurrences = self.occurrences
        codes, examples, patterns = np.unique(occurrences.codes, return_index=True, return_inverse=True)
        # A pair counts once in either order, so it goes by the lower of its two links.
        pair_of_link = np.zeros(len(self._link_keys), np.int64)
        pair_of_link[self.forwards] = pair_of_link[self.backwards] = np.minimum(self.forwards, self.backwards)
        cells = np.sort((patterns.astype(np.int64) << 32) | pair_of_link[occurrences.links])
        distinct_cells = cells[np.diff(cells, prepend=-1) > 0]
        pair_counts = np.bincount(distinct_cells >> 32, minlength=len(codes))
        size = min(most, np.count_nonzero(pair_counts >= least_pairs))
        best = np.argsort(-pair_counts, kind="stable")[:size]
        return codes[best], [occurrences.label(example) for example in examples[best].tolist()]

    def matrix(self, codes: Array) -> Any:
        """Return sparse counts with a row for each pair, a column for each code as `X … Y`, then each as `Y … X`."""
        from scipy import sparse

        occurrences = self.occurrences
        order = np.argsort(codes)
        places, is_known = places_in(codes[order], occurrences.codes)
        rows = occurrences.links[is_known]
        columns = order[places[is_known]]
        shape = (len(self._link_keys), len(codes))
        by_link = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
        return sparse.hstack([by_link[self.forwards], by_link[self.backwards]], format="csr")

    def with_pattern(self, pair: int, code: int, *, is_reversed: bool) -> Array:
        """Return the occurrences of a pair with one pattern, as `X … Y` or, if it is reversed, as `Y … X`."""
        link = self.backwards[pair] if is_reversed else self.forwards[pair]
        return np.flatnonzero((self.occurrences.links == link) & (self.occurrences.codes == np.uint64(code)))

    def quote(self, pair: int, code: int, *, is_reversed: bool) -> Quotation | None:
        """Return the earliest line in which a pair has a pattern, or None if there is none."""
        occurrences = self.with_pattern(pair, code, is_reversed=is_reversed)
        if not len(occurrences):
            return None
        return self.occurrences.quote(occurrences, self._locator.index.segments)

    def patterns(self, pair: int) -> Iterator[PatternUses]:
        """Return all of a pair's patterns, in both orders, from the commonest down and then by label."""
        occurrences = self.occurrences
        forward_link = self.forwards[pair]
        uses = []
        for link in dict.fromkeys([forward_link, self.backwards[pair]]):
            of_link = np.flatnonzero(occurrences.links == link)
            for _, group in grouped(occurrences.codes[of_link]):
                label = occurrences.label(int(of_link[group[0]]))
                if link != forward_link:
                    label = reverse(label)
                uses.append(PatternUses(label, len(group), of_link[group]))
        return iter(sorted(uses, key=lambda use: (-use.frequency, use.label)))
