"""What every method of composition has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._settings import Settings
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._reader import Phrase
from firth.phrases.grammar._network import MAX_CELLS

if TYPE_CHECKING:
    from firth.phrases._observed import SeenPhrase


@dataclass(frozen=True)
class Summand:
    """One term of a sum: a word's, or that of the text around a phrase that was `seen`."""

    label: str
    vector: Array
    seen: "SeenPhrase | None" = None


@dataclass(frozen=True)
class Meaning:
    """The tensor product of `factors`, of which there is mostly one. It is the sum of the `parts`, if it has any.

    `syntax` says where the structure that it used came from. `as_word` is comparable with the rows of `rows`.
    """

    factors: Sequence[Array]
    syntax: str = ""
    parts: Sequence[Summand] = ()
    as_word: Array | None = None
    rows: Any = None

    @classmethod
    def of_parts(cls, parts: Sequence[Summand], syntax: str, rows: Any) -> "Meaning":
        """The first of their dimensions are those of `rows`."""
        whole = np.array([part.vector for part in parts], np.float64).sum(axis=0)
        return cls([whole], syntax, parts, whole[: rows.shape[1]], rows)

    @cached_property
    def length(self) -> float:
        return math.prod(float(np.linalg.norm(factor.astype(np.float64))) for factor in self.factors)

    def cosine(self, other: "Meaning") -> float:
        if [len(own) for own in self.factors] != [len(own) for own in other.factors]:
            raise UnfitError("the two lie in different spaces")
        product = math.prod(float(a.astype(np.float64) @ b) for a, b in zip(self.factors, other.factors, strict=True))
        return round(min(1, max(-1, product / self.length / other.length)), 12)

    def vector(self) -> Array:
        if math.prod(map(len, self.factors)) > MAX_CELLS:
            raise InputError(f"This tensor has over {MAX_CELLS:,} cells. It can be compared, but not written out.")
        return (reduce(np.kron, self.factors) / self.length).astype(np.float32)


@dataclass(frozen=True)
class CompositionMethod(Settings, ABC):
    @abstractmethod
    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning: ...
