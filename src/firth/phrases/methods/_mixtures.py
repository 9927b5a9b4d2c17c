"""Composition by mixing the words' vectors, after Mitchell and Lapata. Every word starts with unit length."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from functools import reduce
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._reader import Phrase
from firth.phrases.methods._method import CompositionMethod, Meaning, Summand
from firth.phrases.syntax._tree import MAX_WORDS, MODIFIERS

_ROLES = ("agent", "action", "patient", "modifier", "other")


def content_words(evidence: PhraseEvidence, phrase: Phrase) -> list[str]:
    """In a product, one *the* would count for as much as all the rest."""
    return [word for word in phrase.words if evidence.is_content(word)] or phrase.words


@dataclass(frozen=True)
class _Sum(CompositionMethod):
    @abstractmethod
    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array: ...

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        vectors = evidence.own_vectors(phrase.words) * self._weights(evidence, phrase.words)[:, None]
        return Meaning.of_parts(list(map(Summand, phrase.words, vectors)), "", evidence.space.model.matrix)


@dataclass(frozen=True)
class Additive(_Sum):
    """u + v."""

    _spec = "additive"

    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        return np.ones(len(words))


@dataclass(frozen=True)
class Weighted(_Sum):
    """first × u + last × v. Words between have weights between."""

    _spec = "weighted"

    first: float = 0.4
    _: KW_ONLY
    last: float = 0.6

    def __post_init__(self) -> None:
        self.check_number("first", -100, 100)
        self.check_number("last", -100, 100)

    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        return np.linspace(self.last, self.first, len(words))[::-1]


@dataclass(frozen=True)
class ByFrequency(_Sum):
    """Each word weighs smoothing / (smoothing + its share of the text)."""

    _spec = "frequency"

    smoothing: float = 1e-3

    def __post_init__(self) -> None:
        self.check_number("smoothing", 1e-12)

    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        return np.array([evidence.weight(word, self.smoothing) for word in words])


@dataclass(frozen=True)
class Multiplicative(CompositionMethod):
    """u ⊙ v. If the space has negative values, the weighted counts behind it are used."""

    _spec = "multiplicative"

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        vectors = evidence.own_vectors(content_words(evidence, phrase), evidence.non_negative)
        product = np.ones(vectors.shape[1]) * vectors.any()
        for vector in filter(np.any, vectors):
            product *= vector
            product /= product.max() or 1
        if not product.any():
            raise UnfitError("no context is shared by all the words")
        return Meaning([product], as_word=product, rows=evidence.non_negative)


@dataclass(frozen=True)
class Dilation(CompositionMethod):
    """v + (factor - 1)(u·v) u: each word stretches what follows along itself."""

    _spec = "dilation"

    factor: float = 8.0

    def __post_init__(self) -> None:
        self.check_number("factor", 0, 100)

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        *earlier, vector = evidence.own_vectors(content_words(evidence, phrase)).astype(np.float64)
        for word in reversed(earlier):
            vector = vector + (self.factor - 1) * (word @ vector) * word
            vector /= np.linalg.norm(vector) or 1
        return Meaning([vector], as_word=vector, rows=evidence.space.model.matrix)


@dataclass(frozen=True)
class TensorProduct(CompositionMethod):
    """u ⊗ v, which compares only phrases with as many content words."""

    _spec = "tensor"

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        return Meaning(list(evidence.own_vectors(content_words(evidence, phrase))))


@dataclass(frozen=True)
class Binding(CompositionMethod):
    """Smolensky's sum of role ⊗ word. The roles are grammatical, or are positions."""

    _spec = "binding"

    roles: Literal["grammar", "position"] = "grammar"

    def __post_init__(self) -> None:
        self.check_choice("roles", ("grammar", "position"))

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        if self.roles == "position" or phrase.tree.source == "order":
            bound, count = list(enumerate(content_words(evidence, phrase))), MAX_WORDS
        else:
            roles = {node: "modifier" if node.relation in MODIFIERS else "other" for node in phrase.tree.nodes}
            for clause in phrase.tree.clauses():
                roles |= {
                    n: role for n, role in zip((clause.agent, clause.verb, clause.patient), _ROLES, strict=False) if n
                }
            content = [node for node in roles if node.is_content] or list(roles)
            bound, count = [(_ROLES.index(roles[node]), node.word) for node in content], len(_ROLES)
        parts = [
            Summand(word, np.outer(np.arange(count) == role, evidence.vector(word)).ravel()) for role, word in bound
        ]
        return Meaning([sum(p.vector for p in parts)], phrase.tree.source if self.roles == "grammar" else "", parts)  # type: ignore[list-item]


@dataclass(frozen=True)
class Convolution(CompositionMethod):
    """Plate's circular convolution. If `ordered`, what comes first is shuffled, so that order counts."""

    _spec = "convolution"

    ordered: bool = False

    def __post_init__(self) -> None:
        self.check_flags("ordered")

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        size = evidence.words.space.dimensions
        order = np.random.default_rng(0).permutation(size) if self.ordered else np.arange(size)

        def convolved(u: Array, v: Array) -> Array:
            both = np.fft.irfft(np.fft.rfft(u[order]) * np.fft.rfft(v), size)
            return both / (np.linalg.norm(both) or 1)

        return Meaning([reduce(convolved, (evidence.vector(w).astype(float) for w in content_words(evidence, phrase)))])
