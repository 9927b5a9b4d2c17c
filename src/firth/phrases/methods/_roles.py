"""The default: weighted words, bound to their roles, with what the corpus has seen of the phrase.

A word's *side* says how far it goes with the agents, at 1, or with the patients, at -1.
"""

from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise

import numpy as np

from firth._base._arrays import Array
from firth.phrases._argument_slots import NO_EVIDENCE
from firth.phrases._evidence import PhraseEvidence, random_direction
from firth.phrases._reader import Phrase
from firth.phrases._verbs import OBJECT, SUBJECT
from firth.phrases.methods._method import CompositionMethod, Meaning, Summand
from firth.phrases.syntax._tree import Node, Tree, VerbClause
from firth.text._english import is_negation

# A word counts half if this is its share of the text.
_SMOOTHING = 3e-3
_VERB_WEIGHT = 1.3
# The text around a phrase counts half once the phrase has been seen this often.
_HALF_SEEN = 20
_MOST_WORDS_OBSERVED = 3
# In the text, a verb may be this much farther from its noun, which may have a determiner and an adjective.
_SLACK_BESIDE_VERB = 3
# The sum of agents less patients is stretched by at most this, or is scaled down if it has only one of the two.
_MOST_STRETCH = 4
_ONE_SIDED_SCALE = 0.5
# The sides of nouns that are no verb's agent or patient: a copula's subject, a recipient, and a preposition's noun.
_SIDE_OF_RELATION = {"nsubj": 1, "dative": -0.7, "pobj": -0.5}
# So many that two random directions are all but orthogonal.
_NONSENSE_DIMENSIONS = 1 << 15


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

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        tree = phrase.tree
        clauses = {clause.verb: clause for clause in tree.clauses()}
        weights = {node: evidence.frequency_weight(node.word, _SMOOTHING) for node in tree.nodes}
        vectors = np.array([weights[node] * self._vector(evidence, node, clauses.get(node)) for node in tree.nodes])
        sides = _scaled(_sides(tree, list(clauses.values())), vectors)
        is_negated = evidence.word_space.index.language == "en" and _is_negated(tree)
        negation = self.negation if is_negated else 0.0

        parts = []
        for node, vector, side, rank in zip(tree.nodes, vectors, sides, _ranks(tree), strict=True):
            weights_in_sums = [1, self.order * side, self.heads * rank, negation]
            parts.append(Summand(node.word, np.outer(weights_in_sums, vector).ravel()))
        parts += self._observed_parts(evidence, tree, weights, negation)
        return Meaning.of_parts(parts, evidence.dense_matrix, tree.source)

    def _vector(self, evidence: PhraseEvidence, node: Node, clause: VerbClause | None) -> Array:
        """Return a word's vector. If it is the verb of a `clause`, it is longer as it fits its nouns worse."""
        if not clause:
            return evidence.vector(node.word)
        fit = _mean_fit(evidence, [clause]) if self.surprise else NO_EVIDENCE
        return evidence.verb_vector(node.word) * _VERB_WEIGHT * (1 + self.surprise * (1 - 2 * fit))

    def _observed_parts(
        self, evidence: PhraseEvidence, tree: Tree, weights: dict[Node, float], negation: float
    ) -> list[Summand]:
        """Return, for a short phrase, the text around each two neighbouring content words that the corpus has."""
        content = [node for node in tree.nodes if node.is_content and node.tag != "PRON"]
        if not self.observed or len(content) > _MOST_WORDS_OBSERVED:
            return []
        parts = []
        for first, second in pairwise(content):
            seen = evidence.observed.seen((first.word, second.word), (_greatest_gap(first, second),))
            weight = self.observed * seen.frequency / (seen.frequency + _HALF_SEEN) / (len(content) - 1) ** 2
            if weight:
                vector = weight * (weights[first] * weights[second]) ** 0.5 * seen.around
                label = f"{first.word} {second.word}"
                parts.append(Summand(label, np.outer([1, 0, 0, negation], vector).ravel(), seen))
        return parts


@dataclass(frozen=True)
class Sensible(CompositionMethod):
    """The default, times how far the phrase makes sense.

    The rest of its length lies in a random direction that no other phrase has, so nonsense is like nothing but itself.
    """

    _spec = "sensible"

    def compose(self, evidence: PhraseEvidence, phrase: Phrase) -> Meaning:
        meaning = Roles().compose(evidence, phrase)
        fit = _mean_fit(evidence, phrase.tree.clauses())
        sense = fit**0.5 * meaning.vector()
        nonsense = (1 - fit) ** 0.5 * random_direction(" ".join(phrase.words), _NONSENSE_DIMENSIONS)
        return replace(meaning, factors=[np.concatenate([sense, nonsense])], parts=())


def _mean_fit(evidence: PhraseEvidence, clauses: list[VerbClause]) -> float:
    """Return the geometric mean of the fits of the nouns that are agents or patients, or a half if there are none."""
    fits = []
    for clause in clauses:
        for slot, node in ((SUBJECT, clause.agent), (OBJECT, clause.patient)):
            if node and node.tag in ("NOUN", "PROPN"):
                fits.append(evidence.slots[slot].fit(clause.verb.word, node.word))
    return float(np.exp(np.log(fits).mean())) if fits else NO_EVIDENCE


def _greatest_gap(first: Node, second: Node) -> int:
    """Return how far apart the two words may be in the text."""
    gap = second.position - first.position
    return gap + _SLACK_BESIDE_VERB if "VERB" in (first.tag, second.tag) else gap


def _is_negated(tree: Tree) -> bool:
    """Return whether the phrase has a word of negation, other than the *No.* of *No. 1*."""
    following_words = [node.word for node in tree.nodes[1:]] + [""]
    for node, following in zip(tree.nodes, following_words, strict=True):
        if is_negation(node.key) and not (node.key == "no" and following.isdigit()):
            return True
    return False


def _ranks(tree: Tree) -> list[int]:
    """Return -1 for each modifier, 1 for each other word that has a modifier, and 0 for the rest."""
    heads = [node for node in tree.nodes if node.modifiers]
    ranks = dict.fromkeys(heads, 1)
    for head in heads:
        ranks |= dict.fromkeys(head.modifiers, -1)
    return [ranks.get(node, 0) for node in tree.nodes]


def _sides(tree: Tree, clauses: list[VerbClause]) -> Array:
    """Return each word's side. With no syntax they run from 1 to -1, but two words are a modifier and its head."""
    if tree.source == "order":
        count = len(tree.nodes)
        return np.linspace(1, -1, count) if count > 2 else np.zeros(count)
    sides = _sides_by_grammar(tree, clauses)
    return np.array([sides.get(node, 0) for node in tree.nodes], float)


def _sides_by_grammar(tree: Tree, clauses: list[VerbClause]) -> dict[Node, float]:
    """Return 1 for an agent and -1 for a patient, with their modifiers and conjuncts. A noun that is both has the mean.

    A copula's subject and what comes after *from* side with agents. Recipients and other prepositions' nouns do not.
    """
    signs: dict[Node, list[int]] = {}
    for clause in clauses:
        for node, sign in ((clause.agent, 1), (clause.patient, -1)):
            if node:
                signs.setdefault(node, []).append(sign)
    sides = {node: sum(node_signs) / len(node_signs) for node, node_signs in signs.items()}
    for node in tree.root.subtree():
        head = node.head
        if head and head in sides and node.relation in ("conj", "body"):
            sides.setdefault(node, sides[head])
        elif head and node.relation in _SIDE_OF_RELATION and head.key != "of" and head.relation != "poss":
            side = _SIDE_OF_RELATION[node.relation]
            sides.setdefault(node, -side if head.key == "from" else side)
        if node in sides:
            for modifier in node.modifiers:
                sides.setdefault(modifier, sides[node])
    return sides


def _scaled(sides: Array, vectors: Array) -> Array:
    """Return the sides scaled so that agents less patients is as long as the sum of all the words' `vectors`.

    Who did it to whom then matters no less when the two are alike.
    """
    has_both_sides = sides.min() < 0 < sides.max()
    contrast = np.linalg.norm(sides @ vectors) if has_both_sides else 0
    scale = min(np.linalg.norm(vectors.sum(axis=0)) / contrast, _MOST_STRETCH) if contrast else _ONE_SIDED_SCALE
    scaled: Array = sides * scale
    return scaled
