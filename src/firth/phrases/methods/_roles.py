"""The default: weighted words, bound to their roles, with what the corpus has seen of the phrase."""

from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise

import numpy as np

from firth._base._arrays import Array
from firth.phrases._evidence import PhraseEvidence, random_direction
from firth.phrases._reader import Phrase
from firth.phrases._verbs import OBJECT, SUBJECT
from firth.phrases.methods._method import CompositionMethod, Meaning, Summand
from firth.phrases.syntax._tree import Node, Tree, VerbClause
from firth.text._english import is_negation

_SMOOTHING = 3e-3
# The text around a phrase counts half once the phrase has been seen this often.
_HALF_SEEN = 20
_MOST_WORDS_OBSERVED = 3
_VERB_WEIGHT = 1.3
_MOST_STRETCH, _ONE_SIDED = 4, 0.5
_OTHER_SIDES = {"nsubj": 1, "dative": -0.7, "pobj": -0.5}
_OWN_DIMENSIONS = 1 << 15


@dataclass(frozen=True)
class Roles(CompositionMethod):
    """Weighted words, bound to their roles, with the text around the phrase.

    The vector is four sums side by side, each of the words' vectors: all of them; agents less patients, times
    `order`; heads less modifiers, times `heads`; and, in a negated phrase, all of them again, times `negation`.
    A verb weighs more as it fits its arguments less, by up to `surprise` either way. The words around the phrase in
    the corpus join the first sum, times `observed`.
    """

    _spec = "roles"

    order: float = 0.7
    _: KW_ONLY
    heads: float = 0.3
    negation: float = 0.8
    surprise: float = 0.5
    observed: float = 1.1

    def __post_init__(self) -> None:
        for name in ("order", "heads", "negation", "observed"):
            self.check_number(name, 0, 100)
        self.check_number("surprise", 0, 0.99)

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        tree = phrase.tree
        clauses, modifiers = {c.verb: c for c in tree.clauses()}, {m for node in tree.nodes for m in node.modifiers}
        weights = {node: evidence.weight(node.word, _SMOOTHING) for node in tree.nodes}
        words = np.array([weights[node] * self._vector(evidence, node, clauses.get(node)) for node in tree.nodes])
        found = _by_position(tree) if tree.source == "order" else _sides(tree, list(clauses.values()))
        sides = np.array([found.get(node, 0) for node in tree.nodes], float)
        if sides.min() < 0 < sides.max() and (contrast := np.linalg.norm(sides @ words)):
            # Who did it to whom matters no less when the two are alike.
            sides *= min(np.linalg.norm(words.sum(axis=0)) / contrast, _MOST_STRETCH)
        else:
            sides *= _ONE_SIDED
        ranks = [-1 if node in modifiers else bool(node.modifiers) for node in tree.nodes]
        negated = self.negation * (evidence.index.language == "en" and _is_negated(tree))
        parts = [
            Summand(node.word, np.outer([1, self.order * side, self.heads * rank, negated], vector).ravel())
            for node, side, rank, vector in zip(tree.nodes, sides, ranks, words, strict=True)
        ]
        content = [node for node in tree.nodes if node.is_content and node.tag != "PRON"]
        for a, b in pairwise(content if len(content) <= _MOST_WORDS_OBSERVED and self.observed else ()):
            seen = evidence.observed.seen((a.word, b.word), (_gap_between(a, b),))
            weight = self.observed * seen.frequency / (seen.frequency + _HALF_SEEN) / (len(content) - 1) ** 2
            vector = weight * (weights[a] * weights[b]) ** 0.5 * seen.around
            parts += [Summand(f"{a.word} {b.word}", np.outer([1, 0, 0, negated], vector).ravel(), seen)] * bool(weight)
        return Meaning.of_parts(parts, tree.source, evidence.words.space.model.matrix)

    def _vector(self, evidence: PhraseEvidence, node: Node, clause: VerbClause | None) -> Array:
        if not clause:
            return evidence.vector(node.word)
        fit = _mean_fit(evidence, [clause] * bool(self.surprise))
        return evidence.verb_vector(node.word) * _VERB_WEIGHT * (1 + self.surprise * (1 - 2 * fit))


@dataclass(frozen=True)
class Sensible(CompositionMethod):
    """The default, times how far the phrase makes sense.

    The rest of its length lies in a random direction of its own, so nonsense is like nothing but itself.
    """

    _spec = "sensible"

    def _compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        meaning, fit = Roles()._compose(evidence, phrase), _mean_fit(evidence, phrase.tree.clauses())
        own = (1 - fit) ** 0.5 * random_direction(" ".join(phrase.words), _OWN_DIMENSIONS)
        return replace(meaning, factors=[np.concatenate([fit**0.5 * meaning.vector(), own])], parts=())


def _mean_fit(evidence: PhraseEvidence, clauses: list[VerbClause]) -> float:
    """The geometric mean over the nouns that are agents or patients, or a half if there are none."""
    fits = [
        evidence.slots[slot].fit(clause.verb.word, node.word)
        for clause in clauses
        for slot, node in ((SUBJECT, clause.agent), (OBJECT, clause.patient))
        if node and node.tag in ("NOUN", "PROPN")
    ]
    return float(np.exp(np.log(fits).mean())) if fits else 0.5


def _gap_between(a: Node, b: Node) -> int:
    """How far apart the two may be in the text. A verb's object may have a determiner and an adjective."""
    return b.at - a.at + 3 * ("VERB" in (a.tag, b.tag))


def _is_negated(tree: Tree) -> bool:
    """*No. 1* is not."""
    following = [node.word for node in tree.nodes[1:]] + [""]
    return any(
        is_negation(n.key) and not (n.key == "no" and w.isdigit()) for n, w in zip(tree.nodes, following, strict=True)
    )


def _sides(tree: Tree, clauses: list[VerbClause]) -> dict[Node, float]:
    """1 for an agent and -1 for a patient, with their modifiers and conjuncts. A noun that is both has the mean.

    A copula's subject and what comes after *from* side with agents. Recipients and other prepositions' nouns do not.
    """
    signs: dict[Node, list[int]] = {}
    for clause in clauses:
        for node, sign in ((clause.agent, 1), (clause.patient, -1)):
            if node:
                signs.setdefault(node, []).append(sign)
    sides = {node: sum(own) / len(own) for node, own in signs.items()}
    for node in tree.root.below():
        if node.head and node.head in sides and node.relation in ("conj", "body"):
            sides.setdefault(node, sides[node.head])
        elif node.head and node.head.key != "of" and node.head.relation != "poss" and node.relation in _OTHER_SIDES:
            sides.setdefault(node, _OTHER_SIDES[node.relation] * (-1 if node.head.key == "from" else 1))
        sides |= {own: sides[node] for own in node.modifiers if node in sides and own not in sides}
    return sides


def _by_position(tree: Tree) -> dict[Node, float]:
    """From 1 for the first word to -1 for the last. Two words are a modifier and its head."""
    return dict(zip(tree.nodes, np.linspace(1, -1, len(tree.nodes)) * (len(tree.nodes) > 2), strict=True))
