"""All that composition draws on: a word space, and what its corpus or another says of verbs and phrases."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from firth._api._word_space import WordSpace
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth.contexts._space_text import SpaceText
from firth.corpus._index import Index
from firth.phrases._argument_slots import ArgumentSlot
from firth.phrases._observed import ObservedPhrases
from firth.phrases._verbs import OBJECT, SUBJECT, Verbs
from firth.space._space import Space
from firth.space._sparse import side_by_side
from firth.space._step import Stage, Values, check_steps

Value = TypeVar("Value")

_REMEMBERED_WORDS = 1 << 16


class UnfitError(InputError):
    """The method cannot compose this phrase, though a simpler one may."""


def random_direction(text: str, dimensions: int) -> Array:
    """Return a random unit vector, which is always the same for the same text in any case."""
    random = np.random.default_rng(xxh3_64_intdigest(text.casefold().encode(errors="replace")))
    direction: Array = unit(random.standard_normal((1, dimensions), np.float32))[0]
    return direction


class PhraseEvidence:
    """What the methods need beyond the `word_space`. Each part is made when it is first needed.

    - `triples`: the index in which verbs' subjects and objects are looked up, which may be the word space's.
    - `space`: the one whose rows are mixed. By default it is the word space as it was saved, which may be sparse.
    """

    def __init__(self, word_space: WordSpace, triples: Index, space: Space | None = None) -> None:
        language = word_space.index.language
        if triples.language != language:
            raise InputError(f"The store's language is {language}, but the triples' is {triples.language}.")
        self.word_space = word_space
        self.triples = triples
        self.space = word_space.space if space is None else space
        self.vector = lru_cache(_REMEMBERED_WORDS)(self._vector)
        self.is_known = lru_cache(_REMEMBERED_WORDS)(self._is_known)
        self._remembered: dict[Hashable, Any] = {}

    @cached_property
    def reduced(self) -> "PhraseEvidence":
        """The same evidence, but with the space's SVD as its `space` if it has no reduction."""
        if self.word_space.is_reduced:
            return self
        return PhraseEvidence(self.word_space, self.triples, self.word_space.words.space)

    @cached_property
    def observed(self) -> ObservedPhrases:
        """The phrases of the word space's text."""
        return ObservedPhrases(self.word_space.text)

    @cached_property
    def observed_in_triples(self) -> ObservedPhrases:
        """The phrases of the text that the `verbs` come from."""
        return self.observed if self.triples is self.word_space.index else ObservedPhrases(self.verbs.text)

    @cached_property
    def verbs(self) -> Verbs:
        """The verbs of the `triples`, with their subjects and objects."""
        if self.triples is self.word_space.index:
            return Verbs(self.word_space.text)
        return Verbs(SpaceText(self.triples, self.word_space.words, self.word_space.terms))

    @cached_property
    def slots(self) -> dict[int, ArgumentSlot]:
        """How well nouns fit verbs, as their `SUBJECT` and as their `OBJECT`."""
        return {slot: ArgumentSlot(self.verbs, slot) for slot in (SUBJECT, OBJECT)}

    def remembered(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Return what a method has learned from this evidence under this key. The first time, `make` it."""
        if key not in self._remembered:
            self._remembered[key] = make()
        value: Value = self._remembered[key]
        return value

    @property
    def dense_matrix(self) -> Array:
        """The matrix, with a row for each word, that `vector` draws on."""
        matrix: Array = self.word_space.words.space.model.matrix
        return matrix

    @property
    def dimensions(self) -> int:
        """How many columns the `dense_matrix` has."""
        return self.word_space.words.space.dimensions

    @cached_property
    def non_negative_matrix(self) -> Any:
        """The saved space's vectors if they have no negative values, or else its first context's weighted counts."""
        model = self.word_space.space.model
        block_count = len(model.rows.blocks)
        if check_steps(model.steps, block_count) <= Values.NON_NEGATIVE:
            return model.matrix
        weightings = [step for step in model.steps if step.stage == Stage.WEIGHTING]
        if check_steps(weightings, block_count) <= Values.NON_NEGATIVE:
            return side_by_side(model.rows.cells[:1])
        # Imported vectors have no steps that could tell.
        if not block_count and model.matrix.min() >= 0:
            return model.matrix
        raise InputError("Multiplying needs a space whose values or weights are never negative, such as PPMI or NMF.")

    def _is_known(self, word: str) -> bool:
        """Return whether the word has a vector, or a stand-in from the text."""
        return bool(self.word_space.words.vectors([word]).any())

    def _vector(self, word: str) -> Array:
        """Return the word's dense unit vector, or zeros for a function word that the space lacks.

        A word that the text lacks is like itself and nothing else, so it gets a random one.
        """
        if self.word_space.row(word) < 0 and not self.word_space.is_content(word):
            return np.zeros(self.dimensions, np.float32)
        vector: Array = self.word_space.words.vectors([word])[0]
        return vector if vector.any() else random_direction(word, len(vector))

    def verb_vector(self, verb: str) -> Array:
        """Return the word's unit vector as a verb, or its plain one if it was never seen as a verb."""
        vector = self.verbs.vector(verb)
        return vector if vector.any() else self.vector(verb)

    def vectors_in_space(self, words: Sequence[str]) -> Array:
        """Return a unit row for each word, in `space`. If that has no reduction, no word has a stand-in."""
        if self.space.model.rows.vectors is None:
            return self.unit_rows(words, self.space.model.matrix)
        return np.array([self.vector(word) for word in words])

    def unit_rows(self, words: Sequence[str], matrix: Any) -> Array:
        """Return the words' rows of a dense or sparse matrix, each at length 1.

        A function word that the space lacks has zeros. For a content word that it lacks, raise `UnfitError`.
        """
        rows = np.array([self.word_space.row(word) for word in words])
        for word, row in zip(words, rows, strict=True):
            if row < 0 and self.word_space.is_content(word):
                raise UnfitError(f"the space lacks {word!r}")
        vectors = matrix[rows] if isinstance(matrix, np.ndarray) else matrix[rows].toarray()
        vectors[rows < 0] = 0
        return unit(vectors)

    def frequency_weight(self, word: str, smoothing: float) -> float:
        """Return Arora et al.'s smooth inverse frequency: smoothing / (smoothing + the word's share of the text)."""
        row = self.word_space.row(word)
        share = float(self.word_space.text.shares[row]) if row >= 0 else 0
        return smoothing / (smoothing + share)
