"""From words to the terms that are searched for, in documents or in pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import numpy as np
from xxhash import xxh3_64_intdigest

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._segment import Segment
from firth.text._terms import TermMap, Terms

# The lists that spaces use hold words such as "system" and "year", which a search must keep.
FUNCTION_WORDS = {
    "en": """a about all also am an and any are as at be been being both but by can could did do does doing each either
    for from had has have having he her here him his how i if in into is it its itself me might must my neither no nor
    not of on or our ours shall she should so some such than that the their them themselves then there these they this
    those through to too upon very was we were what when where whether which while who whom whose why will with would
    you your"""
}


@dataclass(frozen=True)
class Analyser:
    """Turns words into terms. `form` is `word`, `stem` or `lemma`.

    A term is known by a 64-bit hash of its key, so segments and stores agree on it with no shared dictionary.
    """

    language: str
    form: str

    @classmethod
    def of(cls, language: str, form: str | None) -> "Analyser":
        """Return an analyser that is known to work. With no `form`, it uses stems if the language has them."""
        analyser = cls(language, form or "stem")
        try:
            analyser.terms(["a"])
        except InputError:
            if form:
                raise
            return cls(language, "word")
        return analyser

    @cached_property
    def _map(self) -> TermMap:
        return TermMap(Terms(form=self.form), self.language)  # type: ignore[arg-type]

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """All that a term depends on, for the keys of caches."""
        if self.form == "word":
            return self.language, self.form
        version = import_module("Stemmer").version() if self.form == "stem" else import_module("simplemma").__version__
        return self.language, self.form, version

    def terms(self, words: Iterable[str]) -> Array:
        """Return the term of each word, as `uint64`."""
        if self.form == "lemma":
            words = self._map.lemmas(words)
        keys = self._map.folded(words)
        return self._terms_of_keys(list(map(str.encode, keys)))

    def terms_in(self, segment: Segment) -> Array:
        """Return the term of each of the segment's forms."""
        # The stored keys are folded and encoded already. They split wrongly only if one holds a zero byte.
        keys = segment.keys.arrays["bytes"][:].tobytes().split(b"\0")[:-1]
        if self.form == "lemma" or len(keys) != len(segment.keys):
            return self.terms(segment.forms)
        return self._terms_of_keys(keys)

    def _terms_of_keys(self, keys: list[bytes]) -> Array:
        hashes = map(xxh3_64_intdigest, self._map.stems(keys) if self.form == "stem" else keys)
        return np.fromiter(hashes, np.uint64, len(keys))

    @cached_property
    def function_terms(self) -> Array:
        """The sorted terms of the language's `FUNCTION_WORDS`, if it has any."""
        return np.unique(self.terms(FUNCTION_WORDS.get(self.language, "").split()))


def places_in(known: Array, terms: Array) -> tuple[Array, Array]:
    """Return where each term stands in the sorted array `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(terms), np.int64), np.zeros(len(terms), bool)
    places = np.minimum(known.searchsorted(terms), len(known) - 1)
    return places, known[places] == terms
