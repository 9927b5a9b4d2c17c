"""A phrase's dependency tree, in which function words head what they govern, as they do in a categorial grammar."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from firth._base._errors import InputError
from firth.text._english import RELATIVES, is_participle, key_of

MAX_WORDS = 200
# The labels are those of spaCy's English models, with `body` for what a conjunction or relative pronoun governs.
_FROM_UD = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubj",
    "nsubj:outer": "dep",
    "csubj:outer": "dep",
    "csubjpass": "csubj",
    "aux:pass": "auxpass",
    "acl:relcl": "relcl",
    "obl:agent": "agent",
    "nmod:poss": "poss",
    "compound:prt": "prt",
}
_OPENERS = (*RELATIVES, "where", "when", "why", "whose")
SUBJECTS = ("nsubj", "nsubjpass", "csubj")
MODIFIERS = ("amod", "compound", "nmod", "poss", "nummod")
_CLAUSAL = (*SUBJECTS, "expl", "aux", "auxpass", "mark", "advcl", "parataxis", "discourse", "vocative", "punct", "cc")
FUNCTION_TAGS = ("DET", "ADP", "AUX", "CCONJ", "SCONJ", "PART", "TO", "REL", "PUNCT")


def checked_phrase(phrase: object) -> str:
    if not isinstance(phrase, str) or not phrase.strip():
        raise InputError(f"A phrase is a string of words, not {repr(phrase)[:60]}.")
    if len(phrase) > 50 * MAX_WORDS or len(words := phrase.split()) > MAX_WORDS:
        raise InputError(f"A phrase has at most {MAX_WORDS} words. For whole texts, use a space of documents.")
    return unicodedata.normalize("NFC", " ".join(words))


@dataclass(eq=False)
class Node:
    at: int
    word: str
    tag: str
    relation: str = "root"
    head: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    @property
    def key(self) -> str:
        return key_of(self.word)

    @property
    def is_content(self) -> bool:
        return self.tag not in FUNCTION_TAGS

    def attach(self, head: "Node | None", relation: str) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head, self.relation = head, relation
        if head:
            head.children = sorted([*head.children, self], key=lambda node: node.at)

    def having(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.relation in relations]

    @property
    def modifiers(self) -> list["Node"]:
        """Its adjectives and nouns, as in *old dog*, *the dog's bone* and *the bone of the dog*."""
        own = [c for c in self.children if c.relation in MODIFIERS or (c.key == "of" and self.tag != "VERB")]
        return [word for child in own for word in child.having("pobj") or [child]]

    def below(self) -> Iterator["Node"]:
        """Itself and its descendants, from the top down."""
        yield self
        for child in self.children:
            yield from child.below()

    def rise_above(self, node: "Node", relation: str) -> None:
        """Take the place of `node`, and those of its dependents that lie beyond this."""
        self.attach(node.head, node.relation)
        node.attach(self, relation)
        for child in list(node.children):
            if min(child.at, node.at) < self.at < max(child.at, node.at):
                child.attach(self, child.relation)


@dataclass(frozen=True)
class VerbClause:
    """A passive's subject is the `patient`."""

    agent: Node | None
    verb: Node
    patient: Node | None


@dataclass(frozen=True)
class Tree:
    """`source` is `parsed`, `guessed`, or `order` if nothing is known but the order of the words."""

    nodes: list[Node]
    source: str

    @classmethod
    def in_order(cls, words: Sequence[str]) -> "Tree":
        nodes = [Node(at, word, "X") for at, word in enumerate(words)]
        for node, following in pairwise(nodes):
            node.attach(following, "compound")
        return cls(nodes, "order")

    @classmethod
    def parsed(cls, words: Sequence[str], tags: Sequence[str], heads: Sequence[int], labels: Sequence[str]) -> "Tree":
        """From Universal Dependencies or spaCy's English scheme. A root's head is -1."""
        nodes = [Node(at, word, tag) for at, (word, tag) in enumerate(zip(words, tags, strict=True))]
        for node, head, label in zip(nodes, heads, map(str.lower, labels), strict=True):
            if head >= 0 and nodes[head] not in node.below():
                node.attach(nodes[head], _FROM_UD.get(label, label.partition(":")[0]))
        for node in nodes:
            if node.relation == "cop" and node.head:
                _raise_copula(node, node.head)
        return cls.finished(nodes, "parsed")

    @classmethod
    def finished(cls, nodes: list[Node], source: str) -> "Tree":
        """Drop punctuation, make prepositions and conjunctions heads, and leave one root."""
        for mark in (node for node in nodes if not any(map(str.isalnum, node.word)) and node.relation != "cc"):
            if heirs := [child for child in mark.children if any(map(str.isalnum, child.word))] or mark.children:
                heirs[0].attach(mark.head, mark.relation)
                for child in list(mark.children):
                    child.attach(heirs[0], child.relation)
            mark.attach(None, "dropped")
        nodes = [node for node in nodes if node.relation != "dropped"]
        for at, node in enumerate(nodes):
            node.at = at
        for node in reversed(nodes):
            if node.relation == "case" and node.head:
                node.rise_above(node.head, "pobj")
                if node.relation == "obl" and node.key == "by" and node.head and is_passive(node.head):
                    node.relation = "agent"
        for node in reversed(nodes):
            if node.relation == "mark" and node.head and node.key == "to":
                node.relation = "aux"
            elif node.relation == "mark" and node.head:
                node.rise_above(node.head, "body")
        for node in nodes:
            if node.relation == "cc" and (head := node.head):
                later = [head] if head.at > node.at else head.having("conj")
                if member := next((n for n in later if n.at > node.at and n.relation == "conj"), None):
                    node.rise_above(member, "body")
        for node in nodes:
            if node.relation == "conj" and not node.having("body", *SUBJECTS):  # spaCy chains the members of a list.
                for member in node.having("conj"):
                    member.attach(node.head, "conj")
        for root, following in pairwise([node for node in nodes if not node.head]):
            following.attach(root, "parataxis")
        return cls(nodes, source)

    @property
    def root(self) -> Node:
        return next(node for node in self.nodes if not node.head)

    def clauses(self) -> list[VerbClause]:
        return [_clause(node) for node in self.nodes if node.tag == "VERB" and node.relation not in MODIFIERS]


def _raise_copula(copula: Node, predicate: Node) -> None:
    copula.rise_above(predicate, "attr")
    for child in list(predicate.children):
        is_clause = child.relation == "conj" and (child.tag == "VERB" or child.having("cop", *SUBJECTS))
        if child.relation in _CLAUSAL or is_clause:
            child.attach(copula, child.relation)


def is_passive(verb: Node) -> bool:
    is_reduced = verb.relation == "acl" and is_participle(verb.key) and not verb.having("dobj", "aux")
    return bool(is_reduced or verb.having("nsubjpass", "auxpass", "agent"))


def first_member(node: Node) -> Node:
    """Of the coordination that the node is in."""
    above = node.head if node.relation == "body" else node
    return first_member(above.head) if above and above.relation == "conj" and above.head else node


def _subject(verb: Node) -> Node | None:
    if own := verb.having(*SUBJECTS):
        return own[0]
    if verb.relation == "acl":
        return verb.head
    if verb.relation == "xcomp" and verb.head:
        return next(iter(verb.head.having("dobj")), None) or _subject(verb.head)
    return _subject(first) if (first := first_member(verb)) is not verb else None


def _clause(verb: Node) -> VerbClause:
    subject, patient = _subject(verb), next(iter(verb.having("dobj")), None)
    if is_passive(verb):
        subject, patient = next((n for by in verb.having("agent") for n in by.having("pobj")), None), subject
    elif verb.relation == "relcl" and not patient and not any(node.key in _OPENERS for node in verb.below()):
        patient = verb.head  # The book I read.
    return VerbClause(_meant(subject), verb, _meant(patient))


def _meant(node: Node | None) -> Node | None:
    """A relative pronoun stands for the noun that its clause modifies."""
    clause = node if node and node.key in RELATIVES else None
    while clause and clause.relation != "relcl":
        clause = clause.head
    return clause.head if clause else node
