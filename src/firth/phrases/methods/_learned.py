"""Composition by matrices, fitted by ridge regression to the vectors that phrases have in the corpus."""

from dataclasses import dataclass
from functools import partial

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

# The kinds of function are the two slots of a verb, and this.
_MODIFIER = VERB
_MOST_PHRASES, _MOST_FOR_A_WORD = 6000, 100
_MOST_OCCURRENCES = 100


@dataclass(frozen=True)
class FullAdditive(CompositionMethod):
    """A u + B v, with one pair of matrices for modifiers, one for subjects and one for objects."""

    _spec = "full-additive"

    penalty: float = 3.0

    def __post_init__(self) -> None:
        self.check_number("penalty", 1e-6)

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        tree = phrase.tree
        slots = {
            (clause.verb, node): slot
            for clause in tree.clauses()
            for slot, node in ((SUBJECT, clause.agent), (OBJECT, clause.patient))
        }

        def composed(node: Node) -> Array:
            vector, others = evidence.vector(node.word) * node.is_content, []
            for child in sorted(node.children, key=lambda child: abs(child.at - node.at)):
                if node.is_content and child.is_content and child.relation in MODIFIERS:
                    modified = self._applied(evidence, _MODIFIER, child.word, vector)
                    vector = _summed([modified, *(0.5 * composed(below) for below in child.children)])
                    continue
                argument = next((n for n in (child, *child.having("pobj")) if (node, n) in slots), None)
                own = composed(child)
                others.append(own if not argument else self._applied(evidence, slots[node, argument], node.word, own))
            is_applied = any((node, n) in slots for child in node.children for n in (child, *child.having("pobj")))
            return _summed([vector * (not is_applied), *others])

        vector = composed(tree.root)
        return Meaning([vector], tree.source, as_word=vector, rows=evidence.words.space.model.matrix)

    def _applied(self, evidence: PhraseEvidence, kind: int, word: str, argument: Array) -> Array:
        return _summed([self._general(evidence, kind, evidence.vector(word)[None], argument[None])[0]])

    def _general(self, evidence: PhraseEvidence, kind: int, functions: Array, arguments: Array) -> Array:
        """Where the corpus says little, it is their mean."""
        index = evidence.index if kind == _MODIFIER else evidence.triples
        key = "full additive", kind, self.penalty, evidence.words.basis, evidence.index.basis
        matrix = index.cached(key, partial(self._fit, evidence, kind))[""]
        predicted: Array = (functions + arguments) / 2 + np.hstack([functions, arguments]) @ matrix
        return predicted

    def _fit(self, evidence: PhraseEvidence, kind: int) -> dict[str, Array]:
        with stage("Observing phrases"):
            keys, targets = _observed(evidence, kind, _MOST_PHRASES, *_all_uses(evidence, kind))
        functions, arguments = map(evidence.words.units, np.divmod(keys, len(evidence.space)))
        return {"": ridge(np.hstack([functions, arguments]), targets - (functions + arguments) / 2, self.penalty)}


@dataclass(frozen=True)
class Lexical(FullAdditive):
    """Baroni and Zamparelli's: each modifier is a matrix, and each verb has two.

    A word's matrix learns what the full additive model gets wrong of that word's phrases.
    """

    _spec = "lexical"

    def _applied(self, evidence: PhraseEvidence, kind: int, word: str, argument: Array) -> Array:
        key = self, kind, evidence.text.family(word), evidence.row(word)
        if key not in evidence.learned:
            evidence.learned[key] = self._function(evidence, kind, word)
        arguments, duals = evidence.learned[key]
        general = self._general(evidence, kind, evidence.vector(word)[None], argument[None])[0]
        return _summed([general + (arguments @ argument + 1) @ duals])

    def _function(self, evidence: PhraseEvidence, kind: int, word: str) -> tuple[Array, Array]:
        """The matrix in two factors, since it has fewer examples than dimensions. It has a constant term."""
        rows, targets = _observed(evidence, kind, _MOST_FOR_A_WORD, *_uses(evidence, kind, word))
        arguments = evidence.words.units(rows)
        errors = targets - self._general(evidence, kind, np.tile(evidence.vector(word), (len(rows), 1)), arguments)
        gram = arguments @ arguments.T + 1 + self.penalty * np.eye(len(rows))
        return arguments, np.linalg.solve(gram, errors).astype(np.float32)


def _summed(vectors: list[Array]) -> Array:
    summed: Array = unit(np.sum(vectors, axis=0)[None])[0]
    return summed


def _observed(evidence: PhraseEvidence, kind: int, most: int, spans: Spans, keys: Array) -> tuple[Array, Array]:
    """The commonest of the spans' keys, and the vector that each is observed to have."""
    observed = evidence.observed if kind == _MODIFIER else evidence.observed_in_triples
    owners, is_common = places_in(common := np.sort(commonest(keys, most)[0]), keys)
    return common, observed.vectors(
        observed.around(spans[is_common], owners[is_common], len(common), _MOST_OCCURRENCES)
    )


def _uses(evidence: PhraseEvidence, kind: int, word: str) -> tuple[Spans, Array]:
    """The word with each of its arguments, and that argument's row."""
    if kind != _MODIFIER:
        uses = evidence.verbs.uses(word)
        return uses.spans(kind), uses.rows[:, kind]
    text = evidence.text
    spans = Spans.joining([text.two_in_a_row(number, word) for number in range(len(text.index.segments))])
    return spans, text.rows(spans.segments, spans.lasts)


def _all_uses(evidence: PhraseEvidence, kind: int) -> tuple[Spans, Array]:
    """Functions with their arguments, and one number for the two rows."""
    spans, keys, size = [], [np.empty(0, np.int64)], len(evidence.space)
    if kind == _MODIFIER:
        common = evidence.observed.common_pairs[:_MOST_PHRASES, :2] @ [size, 1]
        for own in map(evidence.text.two_in_a_row, range(len(evidence.index.segments))):
            is_common = np.flatnonzero(np.isin(found := evidence.observed.keys(own), common))
            spans.append(own[is_common])
            keys.append(found[is_common])
    else:
        for uses in evidence.verbs.all_uses():
            is_whole = np.flatnonzero((uses.rows[:, [VERB, kind]] >= 0).all(axis=1))
            spans.append(uses.spans(kind)[is_whole])
            keys.append(uses.rows[is_whole][:, [VERB, kind]] @ [size, 1])
    return Spans.joining(spans), np.concatenate(keys)
