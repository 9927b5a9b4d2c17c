"""Composition by contraction along a pregroup derivation (Coecke, Sadrzadeh and Clark).

In the formulas, s and o are the vectors of the subject and the object, v is the verb's, and V is its matrix.
"""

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
from firth.phrases.grammar._network import Factor, FactoredTensor
from firth.phrases.methods._method import CompositionMethod, Meaning
from firth.phrases.methods._word_tensors import Axis, Semantics

_SLOT_OF_ROLE = {"agent": SUBJECT, "patient": OBJECT}
_REMEMBERED_MATRICES = 128


class _VectorSemantics(Semantics):
    """A noun is its vector after a constant 1, scaled so that every coordinate is about as large as that.

    A verb's tensor has the numbers of its slots as its indices, and the sentence has an axis for each of `kept_slots`.
    """

    modifier_weight = 0.6

    def __init__(self, evidence: PhraseEvidence, kept_slots: tuple[int, ...], *, uses_verb_vector: bool) -> None:
        self._evidence = evidence
        self._kept_slots = kept_slots
        self._uses_verb_vector = uses_verb_vector
        constant = np.eye(1, evidence.dimensions + 1, dtype=np.float32)[0]
        self.noun = Axis(unsaid=constant, total=constant)
        self.sentence = [self.noun] * len(kept_slots)
        self._matrix = lru_cache(_REMEMBERED_MATRICES)(self._verb_matrix)

    def word(self, word: str) -> Array:
        return _after_constant(self._evidence.vector(word))

    def verb(self, word: str, roles: Sequence[str]) -> FactoredTensor:
        slots = [_SLOT_OF_ROLE[role] for role in roles]
        if len(slots) == 1:
            return self._verb_of_one_argument(word, slots[0])
        ports = [(slot,) for slot in slots]
        factors: list[Factor]
        if self._uses_verb_vector:
            factors = [(_after_constant(self._evidence.verb_vector(word)), port) for port in ports]
        else:
            factors = [(self._matrix(word), (SUBJECT, OBJECT))]
        return FactoredTensor(factors, [*ports, self._kept_slots])

    def _verb_of_one_argument(self, verb: str, slot: int) -> FactoredTensor:
        """Return a tensor that multiplies its argument by the verb's vector, or by the sum of its fillers there."""
        if self._uses_verb_vector:
            vector = self._evidence.verb_vector(verb)
        else:
            rows, counts = self._evidence.verbs.uses(verb).fillers(slot)
            vector = counts @ self._evidence.word_space.words.units(rows)
        if not vector.any():
            raise UnfitError(f"no clause with {verb!r} was found")
        multiplier = _after_constant(vector), (slot,)
        if len(self._kept_slots) == 1:
            return FactoredTensor([multiplier], [(slot,), (slot,)])
        empty_slot = OBJECT if slot == SUBJECT else SUBJECT
        return FactoredTensor([multiplier, (self.noun.unsaid, (empty_slot,))], [(slot,), self._kept_slots])

    def _verb_matrix(self, verb: str) -> Array:
        """Return the sum of subject ⊗ object over the verb's triples, scaled, with a 1 for the constant."""
        rows = self._evidence.verbs.uses(verb).rows[:, [SUBJECT, OBJECT]]
        pairs, counts = np.unique(rows[(rows >= 0).all(axis=1)], axis=0, return_counts=True)
        if not len(pairs):
            raise UnfitError(f"no triple with {verb!r} was found")
        words = self._evidence.word_space.words
        subjects = words.units(pairs[:, 0])
        objects = words.units(pairs[:, 1])
        summed = subjects.T * counts.astype(np.float32) @ objects
        # The sentence's coordinates should be about as large as its constant, and a copying verb sums a whole axis.
        length = len(summed) if len(self._kept_slots) > 1 else 2
        matrix = np.diag(self.noun.unsaid)
        matrix[1:, 1:] = summed * length / np.linalg.norm(summed)
        return matrix


def _after_constant(vector: Array) -> Array:
    return np.append(1, vector * np.sqrt(len(vector)) / (np.linalg.norm(vector) or 1)).astype(np.float32)


@dataclass(frozen=True)
class Categorical(CompositionMethod):
    """A method that gives each word a tensor, and contracts them along the phrase's first derivation."""

    @abstractmethod
    def _contracted(self, evidence: PhraseEvidence, derivation: Derivation) -> Array:
        """Return the derivation's meaning as a vector."""

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        try:
            derivation = phrase.derivations(1)[0]
            return Meaning([self._contracted(evidence, derivation)], derivation.source)
        except InputError as error:
            raise UnfitError(str(error).rstrip(".")) from error


@dataclass(frozen=True)
class _ByVerbMatrix(Categorical):
    # The axes of the verb's matrix that the sentence keeps. Any other is summed over.
    _kept_slots: ClassVar[tuple[int, ...]] = (SUBJECT, OBJECT)
    # Whether the matrix is v ⊗ v, in place of a sum over the verb's triples.
    _uses_verb_vector: ClassVar[bool] = False

    def _semantics(self, evidence: PhraseEvidence) -> Semantics:
        return evidence.remembered(
            self, lambda: _VectorSemantics(evidence, self._kept_slots, uses_verb_vector=self._uses_verb_vector)
        )

    def _contracted(self, evidence: PhraseEvidence, derivation: Derivation) -> Array:
        meaning = self._semantics(evidence).meaning(derivation).dense()
        # With no transitive verb, a sentence lies in the space of nouns, whatever the method.
        if meaning.ndim == 2 and not meaning[1:, 1:].any():
            meaning = meaning[0] + meaning[:, 0]
        # The constant is the same in every meaning, so it is left out.
        return meaning.ravel()[1:]


@dataclass(frozen=True)
class Relational(_ByVerbMatrix):
    """V ⊙ (s ⊗ o), where V sums subject ⊗ object over the verb's triples."""

    _spec = "relational"


@dataclass(frozen=True)
class Kronecker(_ByVerbMatrix):
    """(v ⊗ v) ⊙ (s ⊗ o), from the verb's own vector."""

    _spec = "kronecker"
    _uses_verb_vector = True


@dataclass(frozen=True)
class CopySubject(_ByVerbMatrix):
    """s ⊙ (V o)."""

    _spec = "copy-subject"
    _kept_slots = (SUBJECT,)


@dataclass(frozen=True)
class CopyObject(_ByVerbMatrix):
    """o ⊙ (Vᵀ s)."""

    _spec = "copy-object"
    _kept_slots = (OBJECT,)


class _TruthSemantics(Semantics):
    """The sentence space is (True, False). The noun space has a basis vector for each word, and one for no word.

    Only the sentence's `words` need be there, as it is zero on all the others.
    """

    modifier_weight = 0.0

    def __init__(self, evidence: PhraseEvidence, words: Sequence[str]) -> None:
        self._evidence = evidence
        self._words = list(dict.fromkeys(words))
        self._basis = np.eye(len(self._words) + 1, dtype=np.float32)
        self.noun = Axis(unsaid=self._basis[-1], total=self._basis.sum(axis=0))
        self.sentence = [Axis(unsaid=np.array([1, 0], np.float32), total=np.ones(2, np.float32))]
        self.has_met_verb = False

    def word(self, word: str) -> Array:
        """Return the word's basis vector. A pronoun could be anything, so it gets that of no word."""
        if not self._evidence.word_space.is_content(word):
            return self.noun.unsaid
        vector: Array = self._basis[self._words.index(word)]
        return vector

    def verb(self, word: str, roles: Sequence[str]) -> FactoredTensor:
        """Return a tensor whose True is the product t of the arguments' fits, and whose False is 1 - t.

        It is a sum of two terms, t × (1, -1) and 1 × (0, 1), over which one index runs.
        """
        self.has_met_verb = True
        term_index = len(roles)
        sentence_index = term_index + 1
        factors: list[Factor] = []
        for argument_index, role in enumerate(roles):
            slot = self._evidence.slots[_SLOT_OF_ROLE[role]]
            fits = [slot.fit(word, noun) for noun in self._words] + [1]
            factors.append((np.array([fits, self.noun.total]), (term_index, argument_index)))
        factors.append((np.array([[1, -1], [0, 1]]), (term_index, sentence_index)))
        argument_ports = [(index,) for index in range(len(roles))]
        return FactoredTensor(factors, [*argument_ports, (sentence_index,)])


@dataclass(frozen=True)
class Plausibility(Categorical):
    """Clark's space of True and False: how far the main clause makes sense."""

    _spec = "plausibility"

    def _contracted(self, evidence: PhraseEvidence, derivation: Derivation) -> Array:
        semantics = _TruthSemantics(evidence, derivation.words)
        meaning = semantics.meaning(derivation)
        result = derivation._result_type
        is_sentence = len(result) == 1 and result[0].is_sentence
        if not semantics.has_met_verb or not is_sentence:
            raise UnfitError("it has no verb with a subject or an object")
        return meaning.dense()
