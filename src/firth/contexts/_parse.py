"""Parses as a graph, with the labels of Universal Dependencies and of spaCy's English models made one scheme."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array, Numbering, offsets_of
from firth.text._tokens import Layer

_BE = ("be", "am", "is", "are", "was", "were", "been", "being", "'m", "'s", "'re")
_PREPOSITIONS = ("prep", "agent", "dative")
# A passive's subject is the object of the active. An empty name drops the link.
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


@dataclass(frozen=True)
class Graph:
    """Node `i`'s links are `offsets[i]:offsets[i + 1]`. Link `2r` goes down to a dependent, `2r + 1` up to a head."""

    offsets: Array
    neighbours: Array
    links: Array
    relations: list[str]

    @property
    def link_names(self) -> list[str]:
        return [name for relation in self.relations for name in (relation, f"{relation}-of")]

    def follow(self, nodes: Array) -> tuple[Array, Array, Array]:
        """For each link of each node: which of `nodes` it leaves, where it goes, and its kind."""
        lengths = self.offsets[nodes + 1] - self.offsets[nodes]
        which = np.repeat(np.arange(len(nodes)), lengths)
        places = np.arange(len(which)) + (self.offsets[nodes] - offsets_of(lengths)[:-1])[which]
        return which, self.neighbours[places], self.links[places]


def graph_of(distances: Array, labels: Layer, words: Layer, nodes: Array, *, raw: bool) -> Graph:
    """`distances` lead from tokens to their heads. The tokens of one multi-word term are one of the `nodes`."""
    heads = np.arange(len(distances)) + distances
    if not raw:
        heads, labels = _Tree(heads, labels, words).common()
    labels = labels.sorted()
    dependents = np.flatnonzero((nodes != nodes[heads]) & np.array(list(map(bool, labels.values)))[labels.ids])
    lower, upper, down = nodes[dependents], nodes[heads[dependents]], 2 * labels.ids[dependents]
    order = np.argsort(sources := np.concatenate([upper, lower]), kind="stable")
    offsets = offsets_of(np.bincount(sources, minlength=nodes.max(initial=-1) + 1))
    return Graph(offsets, np.concatenate([lower, upper])[order], np.concatenate([down, down + 1])[order], labels.values)


class _Tree:
    """A root is its own head."""

    def __init__(self, heads: Array, labels: Layer, words: Layer) -> None:
        self.heads, self.words, self.names = heads, words, Numbering()
        self.labels = self.names.number(label.lower() for label in labels.values)[labels.ids]

    def common(self) -> tuple[Array, Layer]:
        self._promote_predicates()
        self._raise_copulas()
        self._join_objects_of_prepositions()
        self._flatten_conjunctions()
        self._collapse_heading_prepositions()
        self._collapse_marking_prepositions()
        infinitives = self._labelled("aux")
        self.labels[infinitives[self.is_word(infinitives, "to")]] = self.names["mark"]
        plain = (name if name in RENAMED or name.startswith("prep_") else name.partition(":")[0] for name in self.names)
        names = Layer.of([RENAMED.get(name, name) for name in plain])
        return self.heads, Layer(names.values, names.ids[self.labels])

    def _has_label(self, tokens: Array | slice, *names: str) -> Array:
        """A name stands for its subtypes too."""
        found: Array = np.array([n in names or n.partition(":")[0] in names for n in self.names])[self.labels[tokens]]
        return found

    def _labelled(self, *names: str) -> Array:
        return np.flatnonzero(self._has_label(slice(None), *names))

    def is_word(self, tokens: Array, *words: str) -> Array:
        return np.isin(self.words.ids[tokens], [at for at, word in enumerate(self.words.values) if word in words])

    def _first_under_each_head(self, tokens: Array) -> Array:
        firsts: Array = tokens[np.unique(self.heads[tokens], return_index=True)[1]]
        return firsts

    def _promote_predicates(self) -> None:
        """spaCy makes *is* the head of *tea is hot*. Here *hot* is, as in UD; but *there is tea* has a subject."""
        predicates = self._labelled("attr", "acomp")
        exists = self._has_label(predicates, "attr") & np.isin(
            self.heads[predicates], self.heads[self._labelled("expl")]
        )
        self.labels[predicates[exists]], predicates = self.names["nsubj"], predicates[~exists]
        predicates = self._first_under_each_head(predicates[self.is_word(self.heads[predicates], *_BE)])
        copulas, successors = self.heads[predicates], np.arange(len(self.heads))
        successors[copulas] = predicates
        self.heads = successors[self.heads]
        self.heads[predicates], self.labels[predicates] = self.heads[copulas], self.labels[copulas]
        self.heads[copulas], self.labels[copulas] = predicates, self.names["cop"]

    def _raise_copulas(self) -> None:
        """UD makes *mat* the head of *it is on the mat*, which would lose *on*. Here *is* is, as in spaCy."""
        copulas = self._first_under_each_head(self._labelled("cop"))
        copulas = copulas[np.isin(self.heads[copulas], self.heads[self._labelled("case")])]
        nouns, successors = self.heads[copulas], np.arange(len(self.heads))
        successors[nouns] = copulas
        clausal = self._labelled("nsubj", "csubj", "aux", "mark", "advmod", "advcl", "obl", "expl")
        self.heads[clausal] = successors[self.heads[clausal]]
        self.heads[copulas], self.labels[copulas] = successors[self.heads[nouns]], self.labels[nouns]
        self.heads[nouns], self.labels[nouns] = copulas, self.names["obl"]

    def _join_objects_of_prepositions(self) -> None:
        """In *on mats and under tables*, spaCy joins the prepositions. Here their objects are joined, as in UD."""
        objects, object_of = self._first_under_each_head(self._labelled("pobj")), np.full(len(self.heads), -1)
        object_of[self.heads[objects]] = objects
        later = self._labelled("conj")
        later = later[(object_of[later] >= 0) & (object_of[self.heads[later]] >= 0)]
        self.heads[object_of[later]], self.labels[object_of[later]] = object_of[self.heads[later]], self.names["conj"]
        self.labels[later] = self.names[""]

    def _flatten_conjunctions(self) -> None:
        """spaCy chains the members of a list. Here all hang from the first."""
        members = self._labelled("conj")
        for _ in _rounds():
            members = members[self._has_label(self.heads[members], "conj")]
            self.heads[members] = self.heads[self.heads[members]]

    def _collapse_heading_prepositions(self) -> None:
        """spaCy: sit → on → mat. In *out of the box*, the first preposition names the link."""
        objects = self._labelled("pobj", "pcomp")
        objects = objects[~(self._has_label(objects, "pcomp") & self.is_word(objects, "of", "to"))]  # because of
        prepositions = self.heads[objects]
        for _ in _rounds():
            above = self.heads[prepositions]
            is_inner = self._has_label(above, *_PREPOSITIONS) & self._has_label(prepositions, "prep", "conj")
            prepositions = np.where(is_inner & ~np.isin(above, self.heads[objects]), above, prepositions)
        is_sound = self._has_label(prepositions, *_PREPOSITIONS)
        objects, prepositions = objects[is_sound], prepositions[is_sound]
        is_agent = self._has_label(prepositions, "agent")
        self.heads[objects] = self.heads[prepositions]
        self._name_after(objects, prepositions, is_agent)
        self.labels[prepositions] = self.names[""]

    def _collapse_marking_prepositions(self) -> None:
        """UD: sit → mat → on."""
        markers = self._first_under_each_head(self._labelled("case"))
        nouns = self.heads[markers]
        is_oblique = self._has_label(nouns, "obl", "nmod") & ~self._has_label(nouns, "nmod:poss", "obl:agent")
        markers, nouns = markers[is_oblique], nouns[is_oblique]
        is_passive = np.isin(self.heads[nouns], self.heads[self._labelled("aux:pass", "nsubj:pass")])
        self._name_after(nouns, markers, is_passive & self.is_word(markers, "by"))

    def _name_after(self, nouns: Array, prepositions: Array, is_agent: Array) -> None:
        used = self.words.keeping(prepositions)
        named = self.names.number(f"prep_{word}" for word in used.values)[used.ids]
        self.labels[nouns] = np.where(is_agent, self.names["nsubj"], named)


def _rounds() -> Iterator[int]:
    """Enough for any real chain, and an end to a file whose heads run in a circle."""
    return iter(range(8))
