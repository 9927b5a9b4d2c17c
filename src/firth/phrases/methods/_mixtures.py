"""Composition by mixing the words' vectors, after Mitchell and Lapata.

In the formulas, u is the first word's unit vector and v the second's.
"""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._reader import Phrase
from firth.phrases.methods._method import CompositionMethod, Meaning, Summand
from firth.phrases.syntax._tree import MAX_WORDS, MODIFIERS, Tree

_GRAMMATICAL_ROLES = ("agent", "action", "patient", "modifier", "other")


def _content_words(evidence: PhraseEvidence, phrase: Phrase) -> list[str]:
    """Return the content words, or all if there are none. In a product, one *the* would count as much as any noun."""
    return [word for word in phrase.words if evidence.word_space.is_content(word)] or phrase.words


@dataclass(frozen=True)
class _WeightedSum(CompositionMethod):
    @abstractmethod
    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        """Return a weight for each word."""

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        vectors = evidence.vectors_in_space(phrase.words) * self._weights(evidence, phrase.words)[:, None]
        parts = [Summand(word, vector) for word, vector in zip(phrase.words, vectors, strict=True)]
        return Meaning.of_parts(parts, evidence.space.model.matrix)


@dataclass(frozen=True)
class Additive(_WeightedSum):
    """u + v."""

    _spec = "additive"

    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        return np.ones(len(words))


@dataclass(frozen=True)
class Weighted(_WeightedSum):
    """first × u + last × v. Words between have weights between."""

    _spec = "weighted"

    first: float = 0.4
    _: KW_ONLY
    last: float = 0.6

    def __post_init__(self) -> None:
        self.check_number("first", -100, 100)
        self.check_number("last", -100, 100)

    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        # Counted from the end, so that a single word weighs `last`.
        return np.linspace(self.last, self.first, len(words))[::-1]


@dataclass(frozen=True)
class ByFrequency(_WeightedSum):
    """Each word weighs smoothing / (smoothing + its share of the text)."""

    _spec = "frequency"

    smoothing: float = 1e-3

    def __post_init__(self) -> None:
        self.check_number("smoothing", 1e-12)

    def _weights(self, evidence: PhraseEvidence, words: list[str]) -> Array:
        return np.array([evidence.frequency_weight(word, self.smoothing) for word in words])


@dataclass(frozen=True)
class Multiplicative(CompositionMethod):
    """u ⊙ v. If the space has negative values, the weighted counts behind it are used."""

    _spec = "multiplicative"

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        matrix = evidence.non_negative_matrix
        vectors = evidence.unit_rows(_content_words(evidence, phrase), matrix)
        product = np.ones(vectors.shape[1])
        for vector in filter(np.any, vectors):
            product *= vector
            # Rescaled at each step, so that a long product does not underflow.
            product /= product.max() or 1
        if not vectors.any() or not product.any():
            raise UnfitError("no context is shared by all the words")
        return Meaning([product], as_word=product, word_matrix=matrix)


@dataclass(frozen=True)
class Dilation(CompositionMethod):
    """v + (factor - 1)(u·v) u: each word stretches what follows along itself."""

    _spec = "dilation"

    factor: float = 8.0

    def __post_init__(self) -> None:
        self.check_number("factor", 0, 100)

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        *earlier, v = evidence.vectors_in_space(_content_words(evidence, phrase)).astype(np.float64)
        for u in reversed(earlier):
            v = v + (self.factor - 1) * (u @ v) * u
            v /= np.linalg.norm(v) or 1
        return Meaning([v], as_word=v, word_matrix=evidence.space.model.matrix)


@dataclass(frozen=True)
class TensorProduct(CompositionMethod):
    """u ⊗ v, which compares only phrases with as many content words."""

    _spec = "tensor"

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        return Meaning(list(evidence.vectors_in_space(_content_words(evidence, phrase))))


@dataclass(frozen=True)
class Binding(CompositionMethod):
    """Smolensky's sum of role ⊗ word. The roles are grammatical, or are positions."""

    _spec = "binding"

    roles: Literal["grammar", "position"] = "grammar"

    def __post_init__(self) -> None:
        self.check_choice("roles", ("grammar", "position"))

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        if self.roles == "position" or phrase.tree.source == "order":
            words_in_roles = list(enumerate(_content_words(evidence, phrase)))
            every_role = np.arange(MAX_WORDS)
        else:
            words_in_roles = _words_in_grammatical_roles(phrase.tree)
            every_role = np.arange(len(_GRAMMATICAL_ROLES))
        parts = [
            Summand(word, np.outer(every_role == role, evidence.vector(word)).ravel()) for role, word in words_in_roles
        ]
        total = sum((part.vector for part in parts), start=np.zeros_like(parts[0].vector))
        syntax = phrase.tree.source if self.roles == "grammar" else ""
        return Meaning([total], syntax, parts)


def _words_in_grammatical_roles(tree: Tree) -> list[tuple[int, str]]:
    """Return each content word, or each word if there are none, after the number of its role."""
    roles = {node: "modifier" if node.relation in MODIFIERS else "other" for node in tree.nodes}
    for clause in tree.clauses():
        if clause.agent:
            roles[clause.agent] = "agent"
        roles[clause.verb] = "action"
        if clause.patient:
            roles[clause.patient] = "patient"
    nodes = [node for node in tree.nodes if node.is_content] or tree.nodes
    return [(_GRAMMATICAL_ROLES.index(roles[node]), node.word) for node in nodes]


@dataclass(frozen=True)
class Convolution(CompositionMethod):
    """Plate's circular convolution. If `ordered`, what comes first is shuffled, so that order counts."""

    _spec = "convolution"

    ordered: bool = False

    def __post_init__(self) -> None:
        self.check_flags("ordered")

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        size = evidence.dimensions
        order = np.random.default_rng(0).permutation(size) if self.ordered else np.arange(size)
        u, *later = [evidence.vector(word).astype(float) for word in _content_words(evidence, phrase)]
        for v in later:
            u = np.fft.irfft(np.fft.rfft(u[order]) * np.fft.rfft(v), size)
            u /= np.linalg.norm(u) or 1
        return Meaning([u])
