"""All that composition draws on: one commit of a store, a word space in it, and a source of syntax."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from firth._api._word_space import WordSpace
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth.contexts._space_text import SpaceText
from firth.contexts._word_vectors import WordVectors
from firth.corpus._index import Index
from firth.phrases._observed import Observed
from firth.phrases._plausibility import ArgumentSlot, slots_of
from firth.phrases._verbs import Verbs
from firth.space._sparse import side_by_side
from firth.space._step import Stage, Values, check_steps


class UnfitError(InputError):
    """The method cannot compose this phrase, though a simpler one may."""


def random_direction(text: str, dimensions: int) -> Array:
    """Always the same for the same text."""
    random = np.random.default_rng(xxh3_64_intdigest(text.casefold().encode(errors="replace")))
    direction: Array = unit(random.standard_normal((1, dimensions), np.float32))[0]
    return direction


class PhraseEvidence:
    """Verbs are looked up in `triples`, which may be the store's own index. Each part is made when first needed."""

    def __init__(self, word_space: WordSpace, triples: Index) -> None:
        language = word_space.index.language
        if triples.language != language:
            raise InputError(f"The store's language is {language}, but the triples' is {triples.language}.")
        self.word_space = word_space
        self.index = word_space.index
        self.space = word_space.space
        self.row = word_space.row
        self.is_content = word_space.is_content
        self.triples = triples
        self.vector = lru_cache(1 << 16)(self._vector)
        self.is_known = lru_cache(1 << 16)(lambda word: bool(self.words.vectors([word]).any()))
        self.learned: dict[object, Any] = {}

    @property
    def words(self) -> WordVectors:
        return self.word_space.words

    @property
    def text(self) -> SpaceText:
        return self.word_space.text

    @cached_property
    def observed(self) -> Observed:
        return Observed(self.text)

    @cached_property
    def verbs(self) -> Verbs:
        return Verbs(
            self.text if self.triples is self.index else SpaceText(self.triples, self.words, self.word_space.terms)
        )

    @cached_property
    def observed_in_triples(self) -> Observed:
        return self.observed if self.triples is self.index else Observed(self.verbs.text)

    @cached_property
    def slots(self) -> dict[int, ArgumentSlot]:
        return slots_of(self.verbs)

    def _vector(self, word: str) -> Array:
        """A unit vector, or zeros for a function word that the space lacks.

        A word that the text lacks is like itself and nothing else, so it gets a random one.
        """
        if self.row(word) < 0 and not self.is_content(word):
            return np.zeros(self.words.space.dimensions, np.float32)
        vector: Array = self.words.vectors([word])[0]
        return vector if vector.any() else random_direction(word, len(vector))

    def verb_vector(self, verb: str) -> Array:
        own = self.verbs.vector(verb)
        return own if own.any() else self.vector(verb)

    def weight(self, word: str, smoothing: float) -> float:
        """Arora et al.'s smooth inverse frequency."""
        return smoothing / (smoothing + (float(self.text.shares[row]) if (row := self.row(word)) >= 0 else 0))

    @cached_property
    def non_negative(self) -> Any:
        """The space's vectors if they have no negative values, or else the weighted counts of its first context."""
        model = self.space.model
        for steps in (model.steps, [step for step in model.steps if step.stage == Stage.WEIGHTING]):
            if check_steps(steps, len(model.rows.blocks)) <= Values.NON_NEGATIVE:
                return model.matrix if steps is model.steps else side_by_side(model.rows.cells[:1])
        if not model.rows.blocks and model.matrix.min() >= 0:
            return model.matrix
        raise InputError("Multiplying needs a space whose values or weights are never negative, such as PPMI or NMF.")

    def own_vectors(self, words: Sequence[str], matrix: Any = None) -> Array:
        """Unit rows of the space as it is, reduced or not, or of a matrix with its rows. Those have no stand-ins."""
        if matrix is None and self.space.model.rows.vectors is not None:
            return np.array(list(map(self.vector, words)))
        matrix, rows = self.space.model.matrix if matrix is None else matrix, np.array(list(map(self.row, words)))
        if lacking := [word for word, row in zip(words, rows, strict=True) if row < 0 and self.is_content(word)]:
            raise UnfitError(f"the space lacks {lacking[0]!r}")
        return unit((matrix[rows] if isinstance(matrix, np.ndarray) else matrix[rows].toarray()) * (rows >= 0)[:, None])

    @cached_property
    def reduced(self) -> "PhraseEvidence":
        """The same, but with the space's SVD in its place if it has no reduction."""
        if self.space.model.rows.vectors is not None:
            return self
        space, same = self.words.space, copy(self)
        same.space = space
        return same
