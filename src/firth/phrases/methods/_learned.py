"""Composition by matrices, fitted by ridge regression to the vectors that phrases have in the corpus.

A modifier is a *function* whose *argument* is its head, and a verb is a function of its subject and of its object.
So there are three kinds of function: `_MODIFIER`, `SUBJECT` and `OBJECT`.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, unit
from firth._base._report import stage
from firth.contexts._space_text import Spans
from firth.corpus._analyser import places_in
from firth.phrases._evidence import PhraseEvidence
from firth.phrases._observed import commonest
from firth.phrases._reader import Phrase
from firth.phrases._verbs import OBJECT, SUBJECT, VERB
from firth.phrases.methods._method import CompositionMethod, Meaning
from firth.phrases.syntax._tree import MODIFIERS, Node
from firth.space._ridge import ridge

# The number that the two slots leave free. It is in the keys of caches.
_MODIFIER = VERB
_MOST_PHRASES = 6000
_MOST_PHRASES_OF_A_WORD = 100
_MOST_OCCURRENCES = 100
# For what depends on a modifier, as *very* does in *very old dog*.
_SUBMODIFIER_WEIGHT = 0.5


class _PhraseUses(NamedTuple):
    """Places in the corpus where a function meets an argument. Uses of one phrase have the same one of the `keys`."""

    spans: Spans
    keys: Array


@dataclass(frozen=True)
class FullAdditive(CompositionMethod):
    """A u + B v, with one pair of matrices for modifiers, one for subjects and one for objects."""

    _spec = "full-additive"

    penalty: float = 3.0

    def __post_init__(self) -> None:
        self.check_number("penalty", 1e-6)

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        slots = {}
        for clause in phrase.tree.clauses():
            slots[clause.verb, clause.agent] = SUBJECT
            slots[clause.verb, clause.patient] = OBJECT
        vector = self._constituent(evidence, phrase.tree.root, slots)
        return Meaning([vector], phrase.tree.source, as_word=vector, word_matrix=evidence.dense_matrix)

    def _constituent(self, evidence: PhraseEvidence, node: Node, slots: dict[tuple[Node, Node | None], int]) -> Array:
        """Return the unit vector of the node with all below it. `slots` has the slot of each verb and argument."""
        head = evidence.vector(node.word) if node.is_content else np.zeros(evidence.dimensions, np.float32)
        dependents = []
        has_arguments = False
        for child in sorted(node.children, key=lambda child: abs(child.position - node.position)):
            # A passive's agent lies below *by*.
            child_slots = [slots[node, noun] for noun in (child, *child.dependents("pobj")) if (node, noun) in slots]
            if child_slots:
                has_arguments = True
            if node.is_content and child.is_content and child.relation in MODIFIERS:
                modified = self._applied(evidence, _MODIFIER, child.word, head)
                submodifiers = [self._constituent(evidence, below, slots) for below in child.children]
                head = _unit_sum([modified, *(_SUBMODIFIER_WEIGHT * vector for vector in submodifiers)])
            elif child_slots:
                argument = self._constituent(evidence, child, slots)
                dependents.append(self._applied(evidence, child_slots[0], node.word, argument))
            else:
                dependents.append(self._constituent(evidence, child, slots))
        if has_arguments:
            # The verb is already in what it made of each argument.
            head = np.zeros_like(head)
        return _unit_sum([head, *dependents])

    def _applied(self, evidence: PhraseEvidence, kind: int, word: str, argument: Array) -> Array:
        """Return the unit vector that the word, as a function of this kind, makes of the argument's vector."""
        (predicted,) = self._predicted(evidence, kind, evidence.vector(word)[None], argument[None])
        return _unit_sum([predicted])

    def _predicted(self, evidence: PhraseEvidence, kind: int, functions: Array, arguments: Array) -> Array:
        """Return A u + B v for each row u of `functions` and v of `arguments`.

        The matrix is fitted to what their mean gets wrong, so where the corpus says little, the result is that mean.
        """
        word_space = evidence.word_space
        index = word_space.index if kind == _MODIFIER else evidence.triples
        key = "full additive", kind, self.penalty, word_space.fingerprint, word_space.index.fingerprint
        matrix = index.cached(key, partial(self._fit, evidence, kind))[""]
        predicted: Array = (functions + arguments) / 2 + np.hstack([functions, arguments]) @ matrix
        return predicted

    def _fit(self, evidence: PhraseEvidence, kind: int) -> dict[str, Array]:
        with stage("Observing phrases"):
            find_uses = _all_modifier_uses if kind == _MODIFIER else partial(_all_verb_uses, slot=kind)
            keys, targets = _observed_vectors(evidence, kind, find_uses(evidence), _MOST_PHRASES)
        function_rows, argument_rows = np.divmod(keys, len(evidence.space))
        functions = evidence.word_space.words.units(function_rows)
        arguments = evidence.word_space.words.units(argument_rows)
        return {"": ridge(np.hstack([functions, arguments]), targets - (functions + arguments) / 2, self.penalty)}


@dataclass(frozen=True)
class Lexical(FullAdditive):
    """Baroni and Zamparelli's: each modifier is a matrix, and each verb has two.

    A word's matrix learns what the full additive model gets wrong of that word's phrases.
    """

    _spec = "lexical"

    def _applied(self, evidence: PhraseEvidence, kind: int, word: str, argument: Array) -> Array:
        key = self, kind, evidence.word_space.text.family(word), evidence.word_space.row(word)
        seen_arguments, duals = evidence.remembered(key, lambda: self._fit_word(evidence, kind, word))
        (predicted,) = self._predicted(evidence, kind, evidence.vector(word)[None], argument[None])
        return _unit_sum([predicted + (seen_arguments @ argument + 1) @ duals])

    def _fit_word(self, evidence: PhraseEvidence, kind: int, word: str) -> tuple[Array, Array]:
        """Return the word's matrix in ridge regression's dual form, since it has fewer examples than dimensions.

        That is the vectors X of its arguments, and the coefficients D, for which v is corrected by (X v + 1) D. The 1
        gives it a constant term.
        """
        rows, targets = _observed_vectors(evidence, kind, _uses_of_word(evidence, kind, word), _MOST_PHRASES_OF_A_WORD)
        arguments = evidence.word_space.words.units(rows)
        functions = np.tile(evidence.vector(word), (len(rows), 1))
        errors = targets - self._predicted(evidence, kind, functions, arguments)
        gram = arguments @ arguments.T + 1 + self.penalty * np.eye(len(rows))
        return arguments, np.linalg.solve(gram, errors).astype(np.float32)


def _unit_sum(vectors: list[Array]) -> Array:
    total: Array = unit(np.sum(vectors, axis=0)[None])[0]
    return total


def _observed_vectors(evidence: PhraseEvidence, kind: int, uses: _PhraseUses, most: int) -> tuple[Array, Array]:
    """Return the keys of the `most` commonest phrases among the uses, and the vector that each is observed to have."""
    observed = evidence.observed if kind == _MODIFIER else evidence.observed_in_triples
    common_keys, _ = commonest(uses.keys, most)
    common_keys.sort()
    owners, is_common = places_in(common_keys, uses.keys)
    around = observed.around(uses.spans[is_common], owners[is_common], len(common_keys), _MOST_OCCURRENCES)
    return common_keys, observed.in_word_space(around)


def _uses_of_word(evidence: PhraseEvidence, kind: int, word: str) -> _PhraseUses:
    """Return the word's uses as a function of this kind. A key is the argument's row."""
    if kind != _MODIFIER:
        uses = evidence.verbs.uses(word)
        return _PhraseUses(uses.spans(kind), uses.rows[:, kind])
    text = evidence.word_space.text
    spans = Spans.joining([text.two_in_a_row(number, word) for number in range(len(text.index.segments))])
    return _PhraseUses(spans, text.rows(spans.segments, spans.lasts))


def _all_modifier_uses(evidence: PhraseEvidence) -> _PhraseUses:
    """Return the uses of the commonest two content words in a row. A key is one number for their two rows."""
    text = evidence.word_space.text
    common_keys = evidence.observed.common_pairs[:_MOST_PHRASES, :2] @ [len(evidence.space), 1]
    spans = []
    keys = [np.empty(0, np.int64)]
    for number in range(len(text.index.segments)):
        pairs = text.two_in_a_row(number)
        pair_keys = evidence.observed.pair_keys(pairs)
        common = np.flatnonzero(np.isin(pair_keys, common_keys))
        spans.append(pairs[common])
        keys.append(pair_keys[common])
    return _PhraseUses(Spans.joining(spans), np.concatenate(keys))


def _all_verb_uses(evidence: PhraseEvidence, slot: int) -> _PhraseUses:
    """Return the uses of all verbs with a noun in this slot. A key is one number for their two rows."""
    spans = []
    keys = [np.empty(0, np.int64)]
    for uses in evidence.verbs.all_uses():
        rows = uses.rows[:, [VERB, slot]]
        complete = np.flatnonzero((rows >= 0).all(axis=1))
        spans.append(uses.spans(slot)[complete])
        keys.append(rows[complete] @ [len(evidence.space), 1])
    return _PhraseUses(Spans.joining(spans), np.concatenate(keys))
