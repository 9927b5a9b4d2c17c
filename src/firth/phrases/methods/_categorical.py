"""Composition by contraction along a pregroup derivation (Coecke, Sadrzadeh and Clark)."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._reader import Phrase
from firth.phrases._verbs import OBJECT, SUBJECT
from firth.phrases.grammar._derivation import Derivation
from firth.phrases.grammar._network import Tensor
from firth.phrases.methods._method import CompositionMethod, Meaning
from firth.phrases.methods._word_tensors import Axis, Semantics

SLOTS = {"agent": SUBJECT, "patient": OBJECT}


class _Vectors(Semantics):
    """A noun is its vector after a constant 1, scaled so that every coordinate is about as large as that."""

    modifier_weight = 0.6

    def __init__(self, evidence: PhraseEvidence, method: "_ByVerbMatrix") -> None:
        self._evidence, self._method, size = evidence, method, evidence.words.space.dimensions
        constant = np.eye(1, size + 1, dtype=np.float32)[0]
        self.noun = Axis(constant, constant)
        self.sentence = [self.noun] * len(method._kept)
        self._matrix = lru_cache(128)(self._relation)

    def word(self, word: str) -> Array:
        return _padded(self._evidence.vector(word))

    def verb(self, word: str, roles: Sequence[str]) -> Tensor | None:
        evidence, kept = self._evidence, self._method._kept
        ports = [(SLOTS[role],) for role in roles]
        if len(roles) == 1:
            rows, counts = evidence.verbs.uses(word).fillers(SLOTS[roles[0]])
            own = evidence.verb_vector(word) if self._method._is_pure else counts @ evidence.words.units(rows)
            if not own.any():
                raise UnfitError(f"no clause with {word!r} was found")
            unsaid = [(self.noun.unsaid, (slot,)) for slot in kept[1:] and set(kept) - set(ports[0])]
            return Tensor([(_padded(own), ports[0]), *unsaid], [*ports, kept if kept[1:] else ports[0]])
        if self._method._is_pure:
            return Tensor([(_padded(evidence.verb_vector(word)), port) for port in ports], [*ports, kept])
        return Tensor([(self._matrix(word), (SUBJECT, OBJECT))], [*ports, kept])

    def _relation(self, word: str) -> Array:
        """The sum of subject ⊗ object over the verb's triples."""
        rows = self._evidence.verbs.uses(word).rows[:, [SUBJECT, OBJECT]]
        pairs, counts = np.unique(rows[(rows >= 0).all(axis=1)], axis=0, return_counts=True)
        if not len(pairs):
            raise UnfitError(f"no triple with {word!r} was found")
        subjects, objects = (self._evidence.words.units(own) for own in pairs.T)
        summed, matrix = subjects.T * counts.astype(np.float32) @ objects, np.diag(self.noun.unsaid)
        matrix[1:, 1:] = summed * (len(summed) if len(self.sentence) > 1 else 2) / np.linalg.norm(summed)
        return matrix


def _padded(vector: Array) -> Array:
    return np.append(1, vector * np.sqrt(len(vector)) / (np.linalg.norm(vector) or 1)).astype(np.float32)


@dataclass(frozen=True)
class Categorical(CompositionMethod):
    @abstractmethod
    def _contracted(self, evidence: PhraseEvidence, derivation: Derivation) -> Array: ...

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        try:
            derivation = phrase.derivations(1)[0]
            return Meaning([self._contracted(evidence, derivation)], derivation.source)
        except InputError as error:
            raise UnfitError(str(error).rstrip(".")) from error


@dataclass(frozen=True)
class _ByVerbMatrix(Categorical):
    # The verb's indices that the sentence keeps, and whether its matrix is the product of its vector with itself.
    _kept: ClassVar[tuple[int, ...]] = (SUBJECT, OBJECT)
    _is_pure: ClassVar[bool] = False

    def _semantics(self, evidence: PhraseEvidence) -> Semantics:
        semantics: Semantics = evidence.learned.setdefault(self, None) or _Vectors(evidence, self)
        evidence.learned[self] = semantics
        return semantics

    def _contracted(self, evidence: PhraseEvidence, derivation: Derivation) -> Array:
        """Less its constant. With no transitive verb, a sentence lies in N, whatever its space."""
        meaning = self._semantics(evidence).meaning(derivation).dense()
        if meaning.ndim == 2 and not meaning[1:, 1:].any():
            meaning = meaning[0] + meaning[:, 0]
        return meaning.ravel()[1:]


@dataclass(frozen=True)
class Relational(_ByVerbMatrix):
    """V ⊙ (s ⊗ o), where V sums subject ⊗ object over the verb's triples."""

    _spec = "relational"


@dataclass(frozen=True)
class Kronecker(_ByVerbMatrix):
    """(v ⊗ v) ⊙ (s ⊗ o), from the verb's own vector."""

    _spec = "kronecker"
    _is_pure = True


@dataclass(frozen=True)
class CopySubject(_ByVerbMatrix):
    """s ⊙ (V o)."""

    _spec = "copy-subject"
    _kept = (SUBJECT,)


@dataclass(frozen=True)
class CopyObject(_ByVerbMatrix):
    """o ⊙ (Vᵀ s)."""

    _spec = "copy-object"
    _kept = (OBJECT,)


class _Truth(Semantics):
    """The sentence space is (True, False). The noun space has a basis vector for each word, and one for no word.

    Only the sentence's own words need be there, as it is zero on all the others.
    """

    modifier_weight = 0.0

    def __init__(self, evidence: PhraseEvidence, words: Sequence[str]) -> None:
        self._evidence, self._words = evidence, list(dict.fromkeys(words))
        self._basis = np.eye(len(self._words) + 1, dtype=np.float32)
        self.noun = Axis(self._basis[-1], self._basis.sum(axis=0))
        self.sentence = [Axis(np.array([1, 0], np.float32), np.ones(2, np.float32))]
        self.verbs = 0

    def word(self, word: str) -> Array:
        """A pronoun could be anything."""
        vector: Array = self._basis[self._words.index(word) if self._evidence.is_content(word) else -1]
        return vector

    def verb(self, word: str, roles: Sequence[str]) -> Tensor | None:
        """True is the product of the arguments' fits, and False is 1 less that: a tensor of rank 2."""
        self.verbs += 1
        factors, term, sentence = [], 10, 11
        for at, role in enumerate(roles):
            fits = [*(self._evidence.slots[SLOTS[role]].fit(word, noun) for noun in self._words), 1]
            factors.append((np.array([fits, self.noun.total]), (term, at)))
        signs = np.array([[1, -1], [0, 1]])
        return Tensor([*factors, (signs, (term, sentence))], [*((at,) for at in range(len(roles))), (sentence,)])


@dataclass(frozen=True)
class Plausibility(Categorical):
    """Clark's space of True and False: how far the main clause makes sense."""

    _spec = "plausibility"

    def _contracted(self, evidence: PhraseEvidence, derivation: Derivation) -> Array:
        semantics = _Truth(evidence, derivation.words)
        meaning = semantics.meaning(derivation)
        if not semantics.verbs or [simple.is_sentence for simple in derivation._rest] != [True]:
            raise UnfitError("it has no verb with a subject or an object")
        return meaning.dense()
