"""Terms in an index: which key a typed word has, and where a term stands."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial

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


@dataclass(frozen=True)
class Units:
    """What a segment's terms are made from, its forms or its lemmas: each token's, and their live counts."""

    spellings: Strings
    keys: Strings
    ids: Array
    counts: Array


class CorpusLexicon:
    def __init__(self, index: Index, terms: Terms) -> None:
        self.index, self.terms = index, terms
        self.map = TermMap(terms, index.language)
        self._lemmas: dict[str, str] = {}
        self._groups: dict[Segment, tuple[dict[str, list[int]], Array]] = {}

    def check(self) -> None:
        """Refuse, before any work, a language that has no stemmer or stop list if one is needed."""
        self.map.keys(self.stop_words)

    def readings(self, item: str) -> list[list[tuple[str, int]]]:
        """An item as words with their breaks: whole, as an annotator may have left it, and tokenised."""
        whole = item.strip().replace("\0", " ")
        split = self.index.tokeniser.split(whole)
        if not split or [word for word, _ in split] == [whole]:
            return [split] if split else []
        if len(split) == 1 and not _only_lost_quotes(whole, split[0][0]):
            return [[(whole, SPACE)]]  # C++ is not c, nor $5 5.
        return [[(whole, SPACE)], split]

    def keys(self, item: str) -> list[str]:
        """The keys that a typed item may have, likeliest first."""
        readings = [[word for word, _ in reading] for reading in self.readings(item)]
        return list(dict.fromkeys(join_words(keys) for words in readings for keys in self.word_keys(words)))

    def word_keys(self, words: list[str]) -> list[list[str]]:
        """A word that is a lemma itself (a saw) is taken as one before it is taken as a form (of see)."""
        keys = [self.map.keys(words)]
        if self.terms.form == "lemma":
            try:
                keys.append(self.map.keys(self.map.lemmas(words)))
            except MissingExtraError:
                if not all("lemma" in segment.layer_names for segment in self.index.segments):
                    raise
        return keys

    def patterns(self, item: str) -> list[list[list[TokenSlot]]]:
        """For each reading of an item, one pattern for each choice of keys."""
        options = []
        for reading in self.readings(item):
            breaks = [PUNCTUATION, *(widest_break(*word) for word in reading[1:])]
            choices = self.word_keys([word for word, _ in reading])
            options.append([list(map(self._slot, keys, breaks)) for keys in choices])
        return options

    def _slot(self, key: str, widest: int) -> TokenSlot:
        return TokenSlot(partial(self._positions, key), widest)

    def find(self, item: str) -> list[Matches]:
        for patterns in zip(*self.patterns(item), strict=True):
            if found := list(find(self.index, patterns)):
                return found
        return []

    def is_stop_word(self, item: str) -> bool:
        return fold(item.strip(), self.index.language) in self.stop_words

    @cached_property
    def stop_words(self) -> set[str]:
        return self.map.stop_words()

    def units(self, segment: Segment) -> Units:
        if self.terms.form == "lemma":
            lemmas = self._lemma_layer(segment)
            counts = tally(segment.of_live_tokens(lemmas.ids), len(lemmas.values))
            return Units(Strings.of(lemmas.values), Strings.of(self.map.keys(lemmas.values)), lemmas.ids, counts)
        is_as_stored = self.terms.form == "word" and not self.terms.keep_case
        keys = segment.keys if is_as_stored else Strings.of(self.map.keys(segment.forms))
        return Units(segment.forms, keys, segment.tokens[:], segment.form_counts())

    def unit_ids(self, segment: Segment) -> Array:
        ids: Array = self._lemma_layer(segment).ids if self.terms.form == "lemma" else segment.tokens[:]
        return ids

    def _lemma_layer(self, segment: Segment) -> Layer:
        forms = Layer(list(segment.forms), segment.tokens[:])
        if "lemma" not in segment.layer_names:
            return Layer(self._lemmatised(forms.values), forms.ids)
        given = segment.layer("lemma")
        if "" not in given.values:
            return given
        lacking = given.ids == given.values.index("")
        rest = forms.keeping(lacking)
        ids = given.ids.copy()
        ids[lacking] = rest.ids + len(given.values)
        return Layer(given.values + self._lemmatised(rest.values), ids)

    def _lemmatised(self, forms: list[str]) -> list[str]:
        new = [form for form in forms if form not in self._lemmas]
        self._lemmas.update(zip(new, self.map.lemmas(new), strict=True))
        return [self._lemmas[form] for form in forms]

    def _positions(self, key: str, segment: Segment) -> Array:
        if self.terms.form == "word":
            forms = segment.keys.equal_to(fold(key, self.index.language))
            if not self.terms.keep_case:
                return segment.positions(forms)
            return segment.positions(f for f in forms if self.map.keys([segment.forms[f]]) == [key])
        if segment not in self._groups:
            units, groups = self.units(segment), defaultdict(list)
            for unit, unit_key in enumerate(units.keys):
                groups[unit_key].append(unit)
            self._groups[segment] = groups, units.ids
        by_key, ids = self._groups[segment]
        if self.terms.form == "lemma" and "lemma" in segment.layer_names:
            return segment.positions_of_values(ids, by_key.get(key, []))
        return segment.positions(by_key.get(key, []))


def _only_lost_quotes(typed: str, word: str) -> bool:
    lost = typed.replace(word, "", 1)
    return all(not c.isprintable() or c in " \"'“”‘’«».,;:!?()。" for c in lost)


def frequency_of(found: list[Matches]) -> tuple[int, int]:
    """How many matches there are, and in how many documents."""
    documents = sum(len(np.unique(matches.segment.documents_at(matches.starts))) for matches in found)
    return sum(len(matches.starts) for matches in found), documents
