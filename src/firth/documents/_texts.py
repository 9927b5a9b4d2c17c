"""Stored documents and new texts alike, as runs of terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth.contexts.pairs._members import Locator
from firth.corpus._analyser import Analyser
from firth.corpus._index import Index
from firth.corpus._lines import one_line
from firth.corpus._metadata import decode
from firth.corpus._segment import Segment
from firth.search._documents import TITLES
from firth.text._fold import fold
from firth.text._terms import TermMap, Terms
from firth.text._tokens import Layer

_OPENING = 80


def opening(text: str) -> str:
    line = one_line(text[: 4 * _OPENING]).strip()
    return line if len(line) <= _OPENING else line[:_OPENING].rpartition(" ")[0] or line[:_OPENING]


def title_of(segment: Segment, document: int) -> str:
    """Its title, or else its first words."""
    low, high = segment.arrays["document_passages"][document : document + 2].tolist()
    names = [segment.fields[field].lower() for field in segment.arrays["passage_fields"][low:high].tolist()]
    passage = next((low + names.index(name) for name in TITLES if name in names), None)
    if passage is None and (title := decode(segment.metadata[document]).get("title")):
        return opening(str(title))
    start, end = segment.arrays["passage_bytes"][[low, high] if passage is None else [passage, passage + 1]].tolist()
    return opening(str(segment.text[start : min(end, start + 16 * _OPENING)], "utf-8", "ignore"))


@dataclass(frozen=True)
class Texts:
    """Text `n` is `tokens[offsets[n]:offsets[n + 1]]`. A token is a number among `terms`, which are sorted hashes.

    A term is a stem if the language has them, and its label is its commonest spelling.
    """

    tokens: Array
    offsets: Array
    terms: Array
    labels: list[str]
    is_function_word: Array
    analyser: Analyser

    @classmethod
    def stored(cls, index: Index, form: str | None = None) -> "Texts":
        locator, segments = Locator.of(index, form), index.segments
        starts = offsets_of([len(segment.forms) for segment in segments]).astype(np.int32)
        tokens = [s.of_live_tokens(s.tokens[:]) + start for s, start in zip(segments, starts, strict=False)]
        lengths = np.concatenate([np.diff(segment.document_tokens)[segment.live_mask] for segment in segments])
        forms = Layer([key for segment in segments for key in segment.keys], np.concatenate(tokens))
        is_function_word = np.concatenate(list(map(locator.is_function_word, segments)))
        return cls._of(
            forms, lengths, np.concatenate(list(map(locator.terms, segments))), is_function_word, locator.analyser
        )

    @classmethod
    def typed(cls, index: Index, texts: Sequence[str]) -> "Texts":
        locator, words = Locator.of(index), index.tokeniser.words_of_all(texts) if texts else []
        forms = Layer.of(list(chain.from_iterable(words)))
        forms.values = [fold(form, index.language) for form in forms.values]
        is_function_word = np.isin(Analyser(index.language, "word").terms(forms.values), locator.function_words)
        return cls._of(
            forms,
            np.array(list(map(len, words)), int),
            locator.analyser.terms(forms.values),
            is_function_word,
            locator.analyser,
        )

    @classmethod
    def _of(cls, forms: Layer, lengths: Array, terms: Array, is_function_word: Array, analyser: Analyser) -> "Texts":
        spellings = Layer.of(forms.values).sorted()
        counts = np.bincount(spellings.ids, np.bincount(forms.ids, minlength=len(terms)))[spellings.ids]
        order = np.lexsort((spellings.ids, -counts))
        distinct, firsts, numbers = np.unique(terms[order], return_index=True, return_inverse=True)
        term_of = np.empty(len(terms), np.int32)
        term_of[order], leaders = numbers, order[firsts]
        labels = [forms.values[form] for form in leaders.tolist()]
        return cls(term_of[forms.ids], offsets_of(lengths), distinct, labels, is_function_word[leaders], analyser)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def owners(self) -> Array:
        """Each token's text."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def stems(self) -> list[str]:
        """Unlike labels, these do not depend on which texts are here."""
        return TermMap(Terms(form=self.analyser.form), self.analyser.language).keys(self.labels)  # type: ignore[arg-type]

    def counts(self, *, function_words: bool = False) -> Any:
        """Texts × terms."""
        from scipy import sparse

        weights = (function_words | ~self.is_function_word).astype(np.float32)[self.tokens]
        matrix = sparse.csr_array(
            (weights, self.tokens.copy(), self.offsets.copy()), shape=(len(self), len(self.terms))
        )
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def runs(self, size: int) -> tuple[Array, Array]:
        """The first token of each run of `size` tokens within a text, and the run's hash."""
        starts = np.flatnonzero(
            np.repeat(self.offsets[1:], np.diff(self.offsets)) - np.arange(len(self.tokens)) >= size
        )
        return starts, self.hashes(starts, size)

    def hashes(self, starts: Array, size: int) -> Array:
        keys = np.zeros(len(starts), np.uint64)
        for step in range(size):
            keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + self.terms[
                self.tokens[starts + step]
            ]
        return keys
