"""What every method of composition has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._settings import Settings
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._observed import SeenPhrase
from firth.phrases._reader import Phrase
from firth.phrases.grammar._network import MAX_CELLS


@dataclass(frozen=True)
class Summand:
    """One term of a sum: a word's vector, or that of the text around a phrase that was `seen` in the corpus."""

    label: str
    vector: Array
    seen: SeenPhrase | None = None


@dataclass(frozen=True)
class Meaning:
    """A composed phrase, of any length.

    - `factors`: the vectors whose tensor product it is. Mostly there is only one.
    - `syntax`: where the structure that it used came from, if it used any.
    - `parts`: the terms whose sum it is, if it is a sum.
    - `as_word`: a vector that can be compared with the rows of `word_matrix`, unless it has left the space of words.
    """

    factors: Sequence[Array]
    syntax: str = ""
    parts: Sequence[Summand] = ()
    as_word: Array | None = None
    word_matrix: Any = None

    @classmethod
    def of_parts(cls, parts: Sequence[Summand], word_matrix: Any, syntax: str = "") -> "Meaning":
        """Return the sum of the parts, whose first dimensions are those of the `word_matrix`."""
        total = np.array([part.vector for part in parts], np.float64).sum(axis=0)
        return cls([total], syntax, parts, as_word=total[: word_matrix.shape[1]], word_matrix=word_matrix)

    @cached_property
    def length(self) -> float:
        """The tensor's Euclidean length."""
        return math.prod(float(np.linalg.norm(factor.astype(np.float64))) for factor in self.factors)

    def cosine(self, other: "Meaning") -> float:
        """Return the cosine between the two tensors, or raise `UnfitError` if their shapes differ."""
        if [len(factor) for factor in self.factors] != [len(factor) for factor in other.factors]:
            raise UnfitError("the two lie in different spaces")
        product = math.prod(float(u.astype(np.float64) @ v) for u, v in zip(self.factors, other.factors, strict=True))
        return round(min(1.0, max(-1.0, product / self.length / other.length)), 12)

    def vector(self) -> Array:
        """Return the tensor written out as one unit vector."""
        if math.prod(map(len, self.factors)) > MAX_CELLS:
            raise InputError(f"This tensor has over {MAX_CELLS:,} cells. It can be compared, but not written out.")
        return (reduce(np.kron, self.factors) / self.length).astype(np.float32)


@dataclass(frozen=True)
class CompositionMethod(Settings, ABC):
    """A way to compose, with its settings."""

    @abstractmethod
    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        """Return the phrase's meaning, or raise `UnfitError` if this method cannot take it."""
