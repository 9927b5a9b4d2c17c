"""Making one scheme of the trees and labels of Universal Dependencies (UD) and of spaCy's English models.

In that scheme content words are linked directly, and a preposition is the name of a link: sit → `prep_on` → mat.
"""

import numpy as np

from firth._base._arrays import Array, Numbering
from firth.text._tokens import Layer

# The most links to climb. It is enough for any real chain, and an end to a file whose heads run in a circle.
_LONGEST_CHAIN = 8

_BE = ("be", "am", "is", "are", "was", "were", "been", "being", "'m", "'s", "'re")
_PREPOSITIONS = ("prep", "agent", "dative")
# The common name of each label that differs. A passive's subject is the object of the active.
# An empty name drops the link.
RENAMED = {
    "dobj": "obj",
    "nsubjpass": "obj",
    "nsubj:pass": "obj",
    "csubjpass": "ccomp",
    "csubj:pass": "ccomp",
    "obl:agent": "nsubj",
    "dative": "iobj",
    "auxpass": "aux",
    "nmod:poss": "poss",
    "det:poss": "poss",
    "acl:relcl": "relcl",
    "compound:prt": "prt",
    "npadvmod": "obl",
    "predet": "det",
    "intj": "discourse",
    # The subject of an outer clause, which UD hangs on the inner one's verb.
    **dict.fromkeys(["nsubj:outer", "csubj:outer"], ""),
    **dict.fromkeys(["neg", "quantmod"], "advmod"),
    **dict.fromkeys(["attr", "acomp", "oprd"], "xcomp"),
    **dict.fromkeys(["prep", "agent", "pobj", "pcomp", "case", "cc", "preconj", "punct", "dep", "root"], ""),
}


def in_common_scheme(heads: Array, labels: Layer, words: Layer) -> tuple[Array, Layer]:
    """Return each token's head and label in the common scheme. A root is its own head. `heads` may be overwritten."""
    forest = _ParseForest(heads, labels, words)
    forest.promote_predicates()
    forest.raise_copulas()
    forest.join_objects_of_prepositions()
    forest.flatten_conjunctions()
    forest.collapse_heading_prepositions()
    forest.collapse_marking_prepositions()
    forest.mark_infinitives()
    common = Layer.of([_common_name(label) for label in forest.label_ids])
    return forest.heads, Layer(common.values, common.ids[forest.labels])


def _common_name(label: str) -> str:
    """Return a label's name in the common scheme, which drops a subtype (after a colon) unless it is listed."""
    if label not in RENAMED and not label.startswith("prep_"):
        label = label.partition(":")[0]
    return RENAMED.get(label, label)


class _ParseForest:
    """All the sentences' trees, which each rule changes in place and all at once.

    `heads` and `labels` have an entry for each token. `label_ids` gives a label's number, new or old.
    """

    def __init__(self, heads: Array, labels: Layer, words: Layer) -> None:
        self.heads = heads
        self.words = words
        self.label_ids = Numbering()
        self.labels = self.label_ids.number(label.lower() for label in labels.values)[labels.ids]

    def promote_predicates(self) -> None:
        """spaCy makes *is* the head of *tea is hot*. Here *hot* is, as in UD; but *there is tea* has a subject."""
        predicates = self._labelled("attr", "acomp")
        is_existential = self._has_label(predicates, "attr") & self._has_sibling(predicates, "expl")
        self.labels[predicates[is_existential]] = self.label_ids["nsubj"]
        predicates = predicates[~is_existential]
        predicates = self._first_under_each_head(predicates[self._is_word(self.heads[predicates], *_BE)])
        copulas = self.heads[predicates]
        # Whatever hung from the copula now hangs from the predicate, which takes the copula's place.
        self.heads = self._replacing(copulas, predicates)[self.heads]
        self._attach(predicates, self.heads[copulas], self.labels[copulas])
        self._attach(copulas, predicates, self.label_ids["cop"])

    def raise_copulas(self) -> None:
        """UD makes *mat* the head of *it is on the mat*, which would lose *on*. Here *is* is, as in spaCy."""
        copulas = self._first_under_each_head(self._labelled("cop"))
        copulas = copulas[self._has_sibling(copulas, "case")]
        nouns = self.heads[copulas]
        successors = self._replacing(nouns, copulas)
        # The noun keeps its modifiers, and gives up what belongs to the clause.
        clausal = self._labelled("nsubj", "csubj", "aux", "mark", "advmod", "advcl", "obl", "expl")
        self.heads[clausal] = successors[self.heads[clausal]]
        self._attach(copulas, successors[self.heads[nouns]], self.labels[nouns])
        self._attach(nouns, copulas, self.label_ids["obl"])

    def join_objects_of_prepositions(self) -> None:
        """In *on mats and under tables*, spaCy joins the prepositions. Here their objects are joined, as in UD."""
        objects = self._first_under_each_head(self._labelled("pobj"))
        object_of = np.full(len(self.heads), -1)
        object_of[self.heads[objects]] = objects
        conjuncts = self._labelled("conj")
        conjuncts = conjuncts[(object_of[conjuncts] >= 0) & (object_of[self.heads[conjuncts]] >= 0)]
        self._attach(object_of[conjuncts], object_of[self.heads[conjuncts]], self.label_ids["conj"])
        self.labels[conjuncts] = self.label_ids[""]

    def flatten_conjunctions(self) -> None:
        """spaCy chains the members of a list. Here all hang from the first."""
        members = self._labelled("conj")
        for _ in range(_LONGEST_CHAIN):
            members = members[self._has_label(self.heads[members], "conj")]
            self.heads[members] = self.heads[self.heads[members]]

    def collapse_heading_prepositions(self) -> None:
        """Make one link of spaCy's sit → on → mat. In *out of the box*, the first preposition names the link."""
        objects = self._labelled("pobj", "pcomp")
        objects = objects[~(self._has_label(objects, "pcomp") & self._is_word(objects, "of", "to"))]  # because of
        prepositions = self.heads[objects]
        for _ in range(_LONGEST_CHAIN):
            above = self.heads[prepositions]
            is_inner = self._has_label(above, *_PREPOSITIONS) & self._has_label(prepositions, "prep", "conj")
            above_has_object = np.isin(above, self.heads[objects])
            prepositions = np.where(is_inner & ~above_has_object, above, prepositions)
        is_preposition = self._has_label(prepositions, *_PREPOSITIONS)
        objects = objects[is_preposition]
        prepositions = prepositions[is_preposition]
        self.heads[objects] = self.heads[prepositions]
        self._name_after(objects, prepositions, is_agent=self._has_label(prepositions, "agent"))
        self.labels[prepositions] = self.label_ids[""]

    def collapse_marking_prepositions(self) -> None:
        """Make one link of UD's sit → mat → on."""
        markers = self._first_under_each_head(self._labelled("case"))
        nouns = self.heads[markers]
        is_oblique = self._has_label(nouns, "obl", "nmod") & ~self._has_label(nouns, "nmod:poss", "obl:agent")
        markers = markers[is_oblique]
        nouns = nouns[is_oblique]
        is_passive = self._has_sibling(nouns, "aux:pass", "nsubj:pass")
        self._name_after(nouns, markers, is_agent=is_passive & self._is_word(markers, "by"))

    def mark_infinitives(self) -> None:
        """spaCy calls the *to* of *to go* an auxiliary. Here it is a marker, as in UD."""
        auxiliaries = self._labelled("aux")
        self.labels[auxiliaries[self._is_word(auxiliaries, "to")]] = self.label_ids["mark"]

    def _has_label(self, tokens: Array | slice, *names: str) -> Array:
        """Return whether each token has one of these labels. A name stands for its subtypes too."""
        is_named = np.array([label in names or label.partition(":")[0] in names for label in self.label_ids])
        has_label: Array = is_named[self.labels[tokens]]
        return has_label

    def _labelled(self, *names: str) -> Array:
        """Return all the tokens that have one of these labels."""
        return np.flatnonzero(self._has_label(slice(None), *names))

    def _has_sibling(self, tokens: Array, *names: str) -> Array:
        """Return whether each token's head has a dependent with one of these labels."""
        return np.isin(self.heads[tokens], self.heads[self._labelled(*names)])

    def _is_word(self, tokens: Array, *words: str) -> Array:
        word_ids = [word_id for word_id, word in enumerate(self.words.values) if word in words]
        return np.isin(self.words.ids[tokens], word_ids)

    def _first_under_each_head(self, tokens: Array) -> Array:
        _, first_places = np.unique(self.heads[tokens], return_index=True)
        firsts: Array = tokens[first_places]
        return firsts

    def _replacing(self, old_tokens: Array, new_tokens: Array) -> Array:
        """Return a map from each token to itself, but from `old_tokens` to `new_tokens`."""
        successors = np.arange(len(self.heads))
        successors[old_tokens] = new_tokens
        return successors

    def _attach(self, tokens: Array, heads: Array, labels: Array | int) -> None:
        self.heads[tokens] = heads
        self.labels[tokens] = labels

    def _name_after(self, nouns: Array, prepositions: Array, *, is_agent: Array) -> None:
        """Label each noun `prep_` and its preposition; but the agent of a passive is a subject."""
        words = self.words.keeping(prepositions)
        labels = self.label_ids.number(f"prep_{word}" for word in words.values)[words.ids]
        self.labels[nouns] = np.where(is_agent, self.label_ids["nsubj"], labels)
