"""A corpus seen through a finished word space: each token's row there, and the places where words stand together.

Methods for phrases use this to learn from the text. Counting a space uses `_term_text` instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth.contexts._segment_search import can_step, rarest_of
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
    def in_segment(cls, number: int, firsts: Array, lasts: Array) -> "Spans":
        """Return spans that are all in the segment with this number."""
        return cls(np.full(len(firsts), number), firsts, lasts)

    @classmethod
    def joining(cls, parts: Sequence["Spans"]) -> "Spans":
        """Return the parts end to end. There may be none."""
        empty = np.empty(0, np.int64)
        return cls(
            segments=np.concatenate([empty, *(part.segments for part in parts)]),
            firsts=np.concatenate([empty, *(part.firsts for part in parts)]),
            lasts=np.concatenate([empty, *(part.lasts for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.segments)

    def __getitem__(self, selection: Array) -> "Spans":
        return Spans(self.segments[selection], self.firsts[selection], self.lasts[selection])


class _UnitRows(NamedTuple):
    """For one segment, each token's unit (its form or its lemma), and each unit's row in the space or -1."""

    unit_of_token: Array
    row_of_unit: Array


class _FamilyTable(NamedTuple):
    """For one segment, each form's family; and, to find a family's forms, both in order of family."""

    family_of_form: Array
    sorted_families: Array
    sorted_forms: Array

    def forms_of(self, families: Array) -> list[Array]:
        starts = self.sorted_families.searchsorted(families)
        ends = self.sorted_families.searchsorted(families, "right")
        return [self.sorted_forms[start:end] for start, end in zip(starts, ends, strict=True)]


class SpaceText:
    """An index, with the rows that its tokens have in the space of `words`, which was counted with `terms`.

    A *family* is a word with its other forms: those that share its stem, and the irregular ones of English.
    It is known by the 64-bit hash of that stem. A position here is a token's place in its segment.
    """

    def __init__(self, index: Index, words: WordVectors, terms: Terms) -> None:
        self.index = index
        self.words = words
        self.locator = Locator.of(index)
        self._lexicon = CorpusLexicon(index, terms)
        self._irregular_bases = VERB_BASES | NOUN_BASES if index.language == "en" else {}

    @cached_property
    def _unit_rows(self) -> list[_UnitRows]:
        if self._lexicon.terms.form == "word" and not self._lexicon.terms.keep_case:
            unit_ids = [segment.tokens[:] for segment in self.index.segments]
        else:
            unit_ids = [self._lexicon.units(segment).ids for segment in self.index.segments]
        rows = self.index.cached(("rows of units", self.words.fingerprint), self._find_rows_of_units)
        return [_UnitRows(ids, rows[str(number)]) for number, ids in enumerate(unit_ids)]

    def _find_rows_of_units(self) -> dict[str, Array]:
        row_by_key = self.words.by_key
        rows = {}
        for number, segment in enumerate(self.index.segments):
            keys = self._lexicon.units(segment).keys
            rows[str(number)] = np.array([row_by_key.get(key, -1) for key in keys], np.int32)
        return rows

    def rows(self, segments: Array, positions: Array) -> Array:
        """Return the rows of the tokens at `positions`, whose first axis goes with the numbers of their `segments`.

        A position of -1, or a word with no vector, has the row -1.
        """
        rows = np.full(positions.shape, -1)
        for number in np.flatnonzero(np.bincount(segments)).tolist():
            unit_of_token, row_of_unit = self._unit_rows[number]
            is_in_segment = segments == number
            tokens = positions[is_in_segment]
            rows[is_in_segment] = np.where(tokens < 0, -1, row_of_unit[unit_of_token[tokens]])
        return rows

    @cached_property
    def shares(self) -> Array:
        """Each row's share of the text's tokens."""
        counts = self.index.cached(("frequencies of rows", self.words.fingerprint), self._count_rows)[""]
        return counts / max(self.index.token_count, 1)

    def _count_rows(self) -> dict[str, Array]:
        counts = np.zeros(len(self.words.space) + 1)  # The first is for the words with no row.
        for segment, (_, row_of_unit) in zip(self.index.segments, self._unit_rows, strict=True):
            counts += np.bincount(row_of_unit + 1, self._lexicon.units(segment).counts, len(counts))
        return {"": counts[1:]}

    def family(self, word: str) -> int:
        """Return a typed word's family."""
        base = self._irregular_bases.get(key_of(word), word)
        return int(self.locator.analyser.terms([base])[0])

    @cached_property
    def _family_tables(self) -> list[_FamilyTable]:
        key = "families", self.locator.analyser.settings
        tables = []
        for segment in self.index.segments:
            arrays = segment.cached(key, partial(self._find_families, segment))
            tables.append(_FamilyTable(arrays["of forms"], arrays["sorted"], arrays["order"]))
        return tables

    def _find_families(self, segment: Segment) -> dict[str, Array]:
        families = self.locator.terms(segment).copy()
        for word in self._irregular_bases:
            families[segment.keys.equal_to(word)] = self.family(word)
        order = np.argsort(families, kind="stable").astype(np.int32)
        return {"of forms": families, "sorted": families[order], "order": order}

    @property
    def families(self) -> list[Array]:
        """For each segment, an array of the family of each of its forms."""
        return [table.family_of_form for table in self._family_tables]

    @cached_property
    def _is_content_form(self) -> list[Array]:
        return [self.locator.content_numbers(segment) >= 0 for segment in self.index.segments]

    def places(self, words: Sequence[str], gaps: Sequence[int]) -> Spans:
        """Return where the words' families stand in this order, with no punctuation between.

        Word `i + 1` is at most `gaps[i]` tokens after word `i`.
        """
        families = np.array([self.family(word) for word in words], np.uint64)
        parts = []
        for number, segment in enumerate(self.index.segments):
            firsts, lasts = _find_sequence(segment, self._family_tables[number], families, gaps)
            parts.append(Spans.in_segment(number, firsts, lasts))
        return Spans.joining(parts)

    def having(self, number: int, is_chosen: Array) -> Spans:
        """Return the tokens, in the segment with this number, of the rows that `is_chosen` flags.

        It has one more flag, the last, for the words with no row.
        """
        unit_of_token, row_of_unit = self._unit_rows[number]
        tokens = self.index.segments[number].live_among(np.flatnonzero(is_chosen[row_of_unit][unit_of_token]))
        return Spans.in_segment(number, tokens, tokens)

    def two_in_a_row(self, number: int, first: str | None = None) -> Spans:
        """Return where, in one segment, a content word directly follows another, or else a form of `first`."""
        segment = self.index.segments[number]
        is_content = self._is_content_form[number]
        if first is None:
            starts = segment.live_among(np.flatnonzero(is_content[segment.tokens[:]]))
        else:
            family = np.array([self.family(first)], np.uint64)
            starts, _ = _find_sequence(segment, self._family_tables[number], family, gaps=[])
        starts = starts[starts + 1 < len(segment.tokens)]
        starts = starts[is_content[segment.tokens[:][starts + 1]] & (segment.breaks[:][starts + 1] < PUNCTUATION)]
        return Spans.in_segment(number, starts, starts + 1)


def _find_sequence(segment: Segment, table: _FamilyTable, families: Array, gaps: Sequence[int]) -> tuple[Array, Array]:
    """Return the first and last positions of each place where the families follow each other within their gaps.

    It starts from the tokens of the rarest, and looks right and then left for the others.
    """
    forms_by_family = table.forms_of(families)
    rarest = rarest_of(segment, forms_by_family)
    firsts = lasts = segment.live_among(segment.positions(forms_by_family[rarest].tolist()))
    for word in range(rarest + 1, len(families)):
        lasts = _nearest(segment, table, families[word], lasts, reach=gaps[word - 1], step=1)
        firsts = firsts[lasts >= 0]
        lasts = lasts[lasts >= 0]
    for word in reversed(range(rarest)):
        firsts = _nearest(segment, table, families[word], firsts, reach=gaps[word], step=-1)
        lasts = lasts[firsts >= 0]
        firsts = firsts[firsts >= 0]
    return firsts, lasts


def _nearest(segment: Segment, table: _FamilyTable, family: int, starts: Array, *, reach: int, step: int) -> Array:
    """Return the family's nearest position from each start, going by `step`, or -1 if none is in reach."""
    nearest = np.full(len(starts), -1)
    searching = np.arange(len(starts))
    here = starts
    for _ in range(reach):
        goes_on = can_step(segment, here, step, boundary=PUNCTUATION)
        searching = searching[goes_on]
        here = here[goes_on] + step
        is_found = table.family_of_form[segment.tokens[:][here]] == family
        nearest[searching[is_found]] = here[is_found]
        searching = searching[~is_found]
        here = here[~is_found]
    return nearest
