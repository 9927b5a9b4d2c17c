"""Stored documents and new texts alike, as sequences of terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth.contexts.pairs._members import Locator
from firth.corpus._analyser import Analyser
from firth.corpus._index import Index
from firth.text._fold import fold
from firth.text._terms import TermMap, Terms
from firth.text._tokens import Layer

# 2⁶⁴ over the golden ratio. Multiplying by it spreads a number's bits over the high end of the product.
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Texts:
    """Some texts laid end to end. A term is a stem if the language has stems.

    - `tokens`: each token's term, as a place in `terms`.
    - `offsets`: text `n` is `tokens[offsets[n]:offsets[n + 1]]`.
    - `terms`: the hash of each term, sorted.
    - `labels`, `is_function_word`: each term's commonest spelling here, and whether that is a function word.
    - `analyser`: what made the terms.
    """

    tokens: Array
    offsets: Array
    terms: Array
    labels: list[str]
    is_function_word: Array
    analyser: Analyser

    @classmethod
    def stored(cls, index: Index, form: str | None = None) -> "Texts":
        """Return the index's live documents, in order. With the `form` "word", terms are not stemmed."""
        locator = Locator.of(index, form)
        segments = index.segments
        # Each segment numbers its forms from 0, so its tokens are moved past the forms of those before it.
        first_forms = offsets_of([len(segment.forms) for segment in segments]).astype(np.int32)
        tokens = [
            segment.of_live_tokens(segment.tokens[:]) + first_form
            for segment, first_form in zip(segments, first_forms[:-1], strict=True)
        ]
        return cls._from_forms(
            Layer([key for segment in segments for key in segment.keys], np.concatenate(tokens)),
            lengths=np.concatenate([np.diff(segment.document_tokens)[segment.live_mask] for segment in segments]),
            terms=np.concatenate([locator.terms(segment) for segment in segments]),
            is_function_word=np.concatenate([locator.is_function_word(segment) for segment in segments]),
            analyser=locator.analyser,
        )

    @classmethod
    def typed(cls, index: Index, texts: Sequence[str]) -> "Texts":
        """Return new texts, tokenised and stemmed as the index's documents are."""
        locator = Locator.of(index)
        words_by_text = index.tokeniser.words_of_all(texts) if texts else []
        forms = Layer.of(list(chain.from_iterable(words_by_text)))
        forms.values = [fold(form, index.language) for form in forms.values]
        unstemmed = Analyser(index.language, "word").terms(forms.values)
        return cls._from_forms(
            forms,
            lengths=np.array([len(words) for words in words_by_text], int),
            terms=locator.analyser.terms(forms.values),
            is_function_word=np.isin(unstemmed, locator.function_words),
            analyser=locator.analyser,
        )

    @classmethod
    def _from_forms(
        cls, forms: Layer, *, lengths: Array, terms: Array, is_function_word: Array, analyser: Analyser
    ) -> "Texts":
        """Merge the forms that share a term. `terms` and `is_function_word` have an entry for each form."""
        # Several forms may have one spelling, and their counts are pooled.
        spellings = Layer.of(forms.values).sorted()
        form_counts = np.bincount(forms.ids, minlength=len(terms))
        spelling_counts = np.bincount(spellings.ids, form_counts)[spellings.ids]
        commonest_first = np.lexsort((spellings.ids, -spelling_counts))
        distinct_terms, firsts, numbers = np.unique(terms[commonest_first], return_index=True, return_inverse=True)
        term_of_form = np.empty(len(terms), np.int32)
        term_of_form[commonest_first] = numbers
        commonest_forms = commonest_first[firsts]
        return cls(
            tokens=term_of_form[forms.ids],
            offsets=offsets_of(lengths),
            terms=distinct_terms,
            labels=[forms.values[form] for form in commonest_forms.tolist()],
            is_function_word=is_function_word[commonest_forms],
            analyser=analyser,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def owners(self) -> Array:
        """The number of the text that each token is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def stems(self) -> list[str]:
        """Return each term's stem. Unlike its label, that does not depend on which texts are here."""
        terms = Terms(form=self.analyser.form)  # type: ignore[arg-type]
        return TermMap(terms, self.analyser.language).keys(self.labels)

    def counts(self, *, function_words: bool = False) -> Any:
        """Return a sparse matrix of counts, texts × terms. Function words count only if they are asked for."""
        from scipy import sparse

        is_counted = function_words | ~self.is_function_word
        weights = is_counted.astype(np.float32)[self.tokens]
        shape = (len(self), len(self.terms))
        matrix = sparse.csr_array((weights, self.tokens.copy(), self.offsets.copy()), shape=shape)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def runs(self, length: int) -> tuple[Array, Array]:
        """Return the first token of each run of `length` tokens within one text, and the runs' hashes."""
        starts = np.flatnonzero(self._tokens_left() >= length)
        return starts, self.hashes(starts, length)

    def _tokens_left(self) -> Array:
        """Return how far each token is from the end of its text."""
        tokens_left: Array = np.repeat(self.offsets[1:], np.diff(self.offsets)) - np.arange(len(self.tokens))
        return tokens_left

    def hashes(self, starts: Array, length: int) -> Array:
        """Return a 64-bit hash of the `length` terms from each of these tokens on."""
        hashes = np.zeros(len(starts), np.uint64)
        for step in range(length):
            hashes = (hashes ^ (hashes >> np.uint64(29))) * HASH_FACTOR + self.terms[self.tokens[starts + step]]
        return hashes
