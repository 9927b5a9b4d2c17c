"""Terms in an index: which key a typed word has, and where a term stands."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, Strings
from firth._base._errors import MissingExtraError
from firth.corpus._index import Index
from firth.corpus._matching import Matches, TokenSlot, find, widest_break
from firth.corpus._postings import tally
from firth.corpus._segment import Segment
from firth.text._fold import fold
from firth.text._scan import PUNCTUATION, SPACE
from firth.text._terms import TermMap, Terms, join_words
from firth.text._tokens import Layer

# What may be typed around a word without making it another word.
_SURROUNDING_MARKS = " \"'“”‘’«».,;:!?()。"


@dataclass(frozen=True)
class Units:
    """What a segment's terms are made from: its distinct lemmas if terms are lemmas, and else its forms.

    `spellings`, `keys` and `counts` (in live documents) have an entry for each unit. `ids` gives each token's unit.
    """

    spellings: Strings
    keys: Strings
    ids: Array
    counts: Array


class _UnitsByKey(NamedTuple):
    """The units that have each key, and the unit of each token."""

    units: dict[str, list[int]]
    ids: Array


class CorpusLexicon:
    """An index as one choice of `Terms` sees it. An *item* is a word or a phrase as someone typed it."""

    def __init__(self, index: Index, terms: Terms) -> None:
        self.index = index
        self.terms = terms
        self.map = TermMap(terms, index.language)
        self._lemma_of_form: dict[str, str] = {}
        self._units_by_key: dict[Segment, _UnitsByKey] = {}

    def check(self) -> None:
        """Refuse, before any work, a language that has no stemmer or stop list if one is needed."""
        self.map.keys(self.stop_words)

    def readings(self, item: str) -> list[list[tuple[str, int]]]:
        """Return the ways to cut an item into words, each word with the break before it.

        There are up to two: whole, as an annotator may have left it, and then tokenised.
        """
        whole = item.strip().replace("\0", " ")
        tokenised = self.index.tokeniser.split(whole)
        words = [word for word, _ in tokenised]
        if not words:
            return []
        if words == [whole]:
            return [tokenised]
        if len(words) == 1 and not _only_lost_marks(whole, words[0]):
            return [[(whole, SPACE)]]  # C++ is not c, nor $5 5.
        return [[(whole, SPACE)], tokenised]

    def keys(self, item: str) -> list[str]:
        """Return the keys that an item may have, likeliest first."""
        item_keys: list[str] = []
        for reading in self.readings(item):
            words = [word for word, _ in reading]
            item_keys += map(join_words, self.word_keys(words))
        return list(dict.fromkeys(item_keys))

    def word_keys(self, words: list[str]) -> list[list[str]]:
        """Return the choices of keys for some words, each choice with one key for each word.

        Only lemmas give two: a word is taken as a lemma itself (a saw) before it is taken as a form (of see).
        """
        choices = [self.map.keys(words)]
        if self.terms.form == "lemma":
            try:
                choices.append(self.map.keys(self.map.lemmas(words)))
            except MissingExtraError:
                if not all("lemma" in segment.layer_names for segment in self.index.segments):
                    raise
        return choices

    def patterns(self, item: str) -> list[list[list[TokenSlot]]]:
        """Return, for each reading of an item, one pattern for each choice of keys."""
        by_reading = []
        for reading in self.readings(item):
            later_breaks = [widest_break(word, typed_break) for word, typed_break in reading[1:]]
            breaks = [PUNCTUATION, *later_breaks]
            choices = self.word_keys([word for word, _ in reading])
            by_reading.append([self._pattern(keys, breaks) for keys in choices])
        return by_reading

    def _pattern(self, keys: list[str], breaks: list[int]) -> list[TokenSlot]:
        return [TokenSlot(partial(self._positions, key), widest) for key, widest in zip(keys, breaks, strict=True)]

    def find(self, item: str) -> list[Matches]:
        """Return the matches of all the item's readings, by the first choice of keys that has any."""
        for patterns_of_choice in zip(*self.patterns(item), strict=True):
            matches = list(find(self.index, patterns_of_choice))
            if matches:
                return matches
        return []

    def is_stop_word(self, item: str) -> bool:
        """Return whether the item is on the stop list."""
        return fold(item.strip(), self.index.language) in self.stop_words

    @cached_property
    def stop_words(self) -> set[str]:
        """The stop list, folded."""
        return self.map.stop_words()

    def units(self, segment: Segment) -> Units:
        """Return the segment's forms or lemmas, with their keys and counts."""
        if self.terms.form == "lemma":
            lemmas = self._lemma_layer(segment)
            counts = tally(segment.of_live_tokens(lemmas.ids), len(lemmas.values))
            return Units(Strings.of(lemmas.values), Strings.of(self.map.keys(lemmas.values)), lemmas.ids, counts)
        is_as_stored = self.terms.form == "word" and not self.terms.keep_case
        keys = segment.keys if is_as_stored else Strings.of(self.map.keys(segment.forms))
        return Units(segment.forms, keys, segment.tokens[:], segment.form_counts())

    def unit_ids(self, segment: Segment) -> Array:
        """Return each token's unit, as `units` does, without working out keys or counts."""
        ids: Array = self._lemma_layer(segment).ids if self.terms.form == "lemma" else segment.tokens[:]
        return ids

    def _lemma_layer(self, segment: Segment) -> Layer:
        """Return each token's lemma: the annotator's where it gave one, and else the dictionary's."""
        forms = Layer(list(segment.forms), segment.tokens[:])
        if "lemma" not in segment.layer_names:
            return Layer(self._lemmatised(forms.values), forms.ids)
        annotated = segment.layer("lemma")
        if "" not in annotated.values:
            return annotated
        lacks_lemma = annotated.ids == annotated.values.index("")
        bare_forms = forms.keeping(lacks_lemma)
        ids = annotated.ids.copy()
        ids[lacks_lemma] = bare_forms.ids + len(annotated.values)
        return Layer(annotated.values + self._lemmatised(bare_forms.values), ids)

    def _lemmatised(self, forms: list[str]) -> list[str]:
        new_forms = [form for form in forms if form not in self._lemma_of_form]
        self._lemma_of_form.update(zip(new_forms, self.map.lemmas(new_forms), strict=True))
        return [self._lemma_of_form[form] for form in forms]

    def _positions(self, key: str, segment: Segment) -> Array:
        """Return where the term with this key stands in the segment, in order."""
        if self.terms.form == "word":
            forms = segment.keys.equal_to(fold(key, self.index.language))
            if not self.terms.keep_case:
                return segment.positions(forms)
            return segment.positions(form for form in forms if self.map.keys([segment.forms[form]]) == [key])
        by_key = self._grouped_units(segment)
        units = by_key.units.get(key, [])
        if self.terms.form == "lemma" and "lemma" in segment.layer_names:
            # Only forms are in the positional index, so an annotator's lemmas must be scanned.
            return segment.positions_of_values(by_key.ids, units)
        return segment.positions(units)

    def _grouped_units(self, segment: Segment) -> _UnitsByKey:
        if segment not in self._units_by_key:
            units = self.units(segment)
            groups = defaultdict(list)
            for unit, key in enumerate(units.keys):
                groups[key].append(unit)
            self._units_by_key[segment] = _UnitsByKey(groups, units.ids)
        return self._units_by_key[segment]


def _only_lost_marks(typed: str, word: str) -> bool:
    """Return whether tokenising `typed` into `word` dropped nothing but quotes, stops and invisible characters."""
    lost = typed.replace(word, "", 1)
    return all(not character.isprintable() or character in _SURROUNDING_MARKS for character in lost)


def frequency_of(found: list[Matches]) -> tuple[int, int]:
    """Return how many matches there are, and in how many documents."""
    frequency = sum(len(matches.starts) for matches in found)
    documents = sum(len(np.unique(matches.segment.documents_at(matches.starts))) for matches in found)
    return frequency, documents
