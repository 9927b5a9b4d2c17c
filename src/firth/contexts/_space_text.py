"""A corpus seen through a word space: each token's row, and the places where words meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from firth._base._arrays import Array
from firth.contexts._word_vectors import WordVectors
from firth.contexts.pairs._members import Locator
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._segment import Segment
from firth.text._english import NOUN_BASES, VERB_BASES, key_of
from firth.text._scan import PUNCTUATION
from firth.text._terms import Terms


@dataclass(frozen=True)
class Spans:
    """Runs of tokens, in the corpus's order: each one's segment, and its first and last position there."""

    segments: Array
    firsts: Array
    lasts: Array

    @classmethod
    def joining(cls, parts: Sequence["Spans"]) -> "Spans":
        arrays = ((own.segments, own.firsts, own.lasts) for own in parts)
        return cls(*map(np.concatenate, zip((np.empty(0, np.int64),) * 3, *arrays, strict=True)))

    def __len__(self) -> int:
        return len(self.segments)

    def __getitem__(self, chosen: Array) -> "Spans":
        return Spans(self.segments[chosen], self.firsts[chosen], self.lasts[chosen])


class SpaceText:
    """A family is a word with its other forms: those that share its stem, and the irregular ones of English."""

    def __init__(self, index: Index, words: WordVectors, terms: Terms) -> None:
        self.index, self.words, self.locator = index, words, Locator.of(index)
        self._lexicon = CorpusLexicon(index, terms)
        self._bases = VERB_BASES | NOUN_BASES if index.language == "en" else {}

    @cached_property
    def _units(self) -> list[tuple[Array, Array]]:
        """For each segment, each token's unit, and each unit's row."""
        if self._lexicon.terms.form == "word" and not self._lexicon.terms.keep_case:
            ids = [segment.tokens[:] for segment in self.index.segments]
        else:
            ids = [self._lexicon.units(segment).ids for segment in self.index.segments]
        arrays = self.index.cached(("rows of units", self.words.basis), self._rows_of_units)
        return [(own, arrays[str(number)]) for number, own in enumerate(ids)]

    def _rows_of_units(self) -> dict[str, Array]:
        known, units = self.words.by_key, map(self._lexicon.units, self.index.segments)
        return {str(n): np.array([known.get(key, -1) for key in own.keys], np.int32) for n, own in enumerate(units)}

    def rows(self, segments: Array, positions: Array) -> Array:
        """The tokens' rows in the space. A position of -1, or a word with no vector, has -1."""
        found = np.full(positions.shape, -1)
        for number in np.flatnonzero(np.bincount(segments)).tolist():
            (ids, rows), own = self._units[number], positions[segments == number]
            found[segments == number] = np.where(own < 0, -1, rows[ids[own]])
        return found

    @cached_property
    def shares(self) -> Array:
        """Each row's share of the text."""
        counts = self.index.cached(("frequencies of rows", self.words.basis), self._frequencies)[""]
        return counts / max(self.index.token_count, 1)

    def _frequencies(self) -> dict[str, Array]:
        counts = np.zeros(len(self.words.space) + 1)
        for segment, (_, rows) in zip(self.index.segments, self._units, strict=True):
            counts += np.bincount(rows + 1, self._lexicon.units(segment).counts, len(counts))
        return {"": counts[1:]}

    def family(self, word: str) -> int:
        return int(self.locator.analyser.terms([self._bases.get(key_of(word), word)])[0])

    @cached_property
    def _families(self) -> list[dict[str, Array]]:
        key = "families", self.locator.analyser.settings
        return [segment.cached(key, partial(self._families_in, segment)) for segment in self.index.segments]

    def _families_in(self, segment: Segment) -> dict[str, Array]:
        families = self.locator.terms(segment).copy()
        for word in self._bases:
            families[segment.keys.equal_to(word)] = self.family(word)
        order = np.argsort(families, kind="stable").astype(np.int32)
        return {"of forms": families, "sorted": families[order], "order": order}

    @property
    def families(self) -> list[Array]:
        """For each segment, each form's."""
        return [own["of forms"] for own in self._families]

    @cached_property
    def _content_forms(self) -> list[Array]:
        return [self.locator.content_numbers(segment) >= 0 for segment in self.index.segments]

    def places(self, words: Sequence[str], gaps: Sequence[int]) -> Spans:
        """Where the words' families stand in this order, each at most its gap after the last, with no punctuation."""
        wanted = np.array(list(map(self.family, words)), np.uint64)
        found = (_places(*own, wanted, gaps) for own in zip(self.index.segments, self._families, strict=True))
        return Spans.joining([Spans(np.full(len(own[0]), number), *own) for number, own in enumerate(found)])

    def having(self, number: int, is_chosen: Array) -> Spans:
        """In one segment, the tokens of some rows. The last flag is for a word with none."""
        ids, rows = self._units[number]
        found = self.index.segments[number].live_among(np.flatnonzero(is_chosen[rows][ids]))
        return Spans(np.full(len(found), number), found, found)

    def two_in_a_row(self, number: int, first: str | None = None) -> Spans:
        """In one segment, each content word that follows another, or that follows a form of `first`."""
        segment, is_content = self.index.segments[number], self._content_forms[number]
        if first is None:
            starts = segment.live_among(np.flatnonzero(is_content[segment.tokens[:]]))
        else:
            starts = _places(segment, self._families[number], np.array([self.family(first)], np.uint64), [])[0]
        starts = starts[starts + 1 < len(segment.tokens)]
        starts = starts[is_content[segment.tokens[:][starts + 1]] & (segment.breaks[:][starts + 1] < PUNCTUATION)]
        return Spans(np.full(len(starts), number), starts, starts + 1)


def _places(segment: Segment, table: dict[str, Array], wanted: Array, gaps: Sequence[int]) -> tuple[Array, Array]:
    runs = map(slice, table["sorted"].searchsorted(wanted), table["sorted"].searchsorted(wanted, "right"))
    forms, families, offsets = (
        [table["order"][run] for run in runs],
        table["of forms"],
        segment.arrays["posting_offsets"][:],
    )
    rarest = int(np.argmin([(offsets[own + 1] - offsets[own]).sum() for own in forms]))
    first = last = segment.live_among(segment.positions(forms[rarest].tolist()))
    for at in range(rarest + 1, len(wanted)):
        last = _next(segment, families, last, wanted[at], gaps[at - 1], 1)
        first, last = first[last >= 0], last[last >= 0]
    for at in range(rarest - 1, -1, -1):
        first = _next(segment, families, first, wanted[at], gaps[at], -1)
        first, last = first[first >= 0], last[first >= 0]
    return first, last


def _next(segment: Segment, families: Array, starts: Array, family: int, gap: int, step: int) -> Array:
    """The nearest position of the family from each start, in one direction, or -1."""
    found, going, here = np.full(len(starts), -1), np.arange(len(starts)), starts
    for _ in range(gap):
        edge = here + (step > 0)
        goes_on = (edge < len(segment.tokens)) & (segment.breaks[:].take(edge, mode="clip") < PUNCTUATION)
        going, here = going[goes_on], here[goes_on] + step
        is_found = families[segment.tokens[:][here]] == family
        found[going[is_found]] = here[is_found]
        going, here = going[~is_found], here[~is_found]
    return found
