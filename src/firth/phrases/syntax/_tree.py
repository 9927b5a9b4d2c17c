"""A phrase's dependency tree, in which function words head what they govern, as they do in a categorial grammar.

The relations are those of spaCy's English models, with `body` for what a conjunction or a relative pronoun governs.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from firth._base._errors import InputError
from firth.text._english import RELATIVES, is_participle, key_of

MAX_WORDS = 200
TOO_MANY_WORDS = f"A phrase has at most {MAX_WORDS} words. For whole texts, use a space of documents."
_MAX_CHARACTERS = 50 * MAX_WORDS

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
MODIFIERS = ("amod", "compound", "nmod", "poss", "nummod")
FUNCTION_TAGS = ("DET", "ADP", "AUX", "CCONJ", "SCONJ", "PART", "TO", "REL", "PUNCT")
_RELATIVE_OPENERS = (*RELATIVES, "where", "when", "why", "whose")


def checked_phrase(phrase: object) -> str:
    """Return the phrase in NFC with single spaces. Refuse one that is no string, is blank, or is too long."""
    if not isinstance(phrase, str) or not phrase.strip():
        raise InputError(f"A phrase is a string of words, not {repr(phrase)[:60]}.")
    if len(phrase) > _MAX_CHARACTERS:
        raise InputError(TOO_MANY_WORDS)
    words = phrase.split()
    if len(words) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS)
    return unicodedata.normalize("NFC", " ".join(words))


@dataclass(eq=False)
class Node:
    """A word in a tree. `relation` is the one that it has to its `head`, and `children` are in the phrase's order."""

    position: int
    word: str
    tag: str
    relation: str = "root"
    head: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    @property
    def key(self) -> str:
        """The word as the lists of English words spell it."""
        return key_of(self.word)

    @property
    def is_content(self) -> bool:
        """Whether its tag is other than a function word's."""
        return self.tag not in FUNCTION_TAGS

    @property
    def modifiers(self) -> list["Node"]:
        """The adjectives and nouns that modify it, as in *old dog*, *the dog's bone* and *the bone of the dog*."""
        modifiers = []
        for child in self.children:
            if child.relation in MODIFIERS or (child.key == "of" and self.tag != "VERB"):
                modifiers += child.dependents("pobj") or [child]
        return modifiers

    def dependents(self, *relations: str) -> list["Node"]:
        """Return its children that have any of these relations."""
        return [child for child in self.children if child.relation in relations]

    def first_dependent(self, *relations: str) -> "Node | None":
        """Return its first child that has any of these relations, or None."""
        for child in self.children:
            if child.relation in relations:
                return child
        return None

    def subtree(self) -> Iterator["Node"]:
        """Yield this node and its descendants, from the top down."""
        yield self
        for child in self.children:
            yield from child.subtree()

    def attach(self, head: "Node | None", relation: str) -> None:
        """Leave any former head, and become a dependent of this one."""
        if self.head:
            self.head.children.remove(self)
        self.head = head
        self.relation = relation
        if head:
            head.children = sorted([*head.children, self], key=lambda node: node.position)

    def rise_above(self, former_head: "Node", relation: str) -> None:
        """Take the place of `former_head`, which becomes a dependent, as do its children on the far side of this."""
        self.attach(former_head.head, former_head.relation)
        former_head.attach(self, relation)
        for child in list(former_head.children):
            left, right = sorted((child.position, former_head.position))
            if left < self.position < right:
                child.attach(self, child.relation)


@dataclass(frozen=True)
class VerbClause:
    """A verb with the word for who does it, and that for whom it is done to. A passive's subject is the `patient`."""

    agent: Node | None
    verb: Node
    patient: Node | None


@dataclass(frozen=True)
class Tree:
    """A phrase's words, in order and linked.

    `source` is `parsed`, `guessed`, or `order` if nothing is known but the order of the words.
    """

    nodes: list[Node]
    source: str

    @classmethod
    def in_order(cls, words: Sequence[str]) -> "Tree":
        """Return the tree in which each word modifies the next."""
        nodes = [Node(position, word, "X") for position, word in enumerate(words)]
        for node, following in pairwise(nodes):
            node.attach(following, "compound")
        return cls(nodes, "order")

    @property
    def root(self) -> Node:
        """The word that has no head."""
        return next(node for node in self.nodes if not node.head)

    def clauses(self) -> list[VerbClause]:
        """Return a clause for each verb that is not a mere modifier, in the phrase's order."""
        return [_clause_of(node) for node in self.nodes if node.tag == "VERB" and node.relation not in MODIFIERS]


def is_passive(verb: Node) -> bool:
    """Return whether the verb is passive, as in *was bitten*, or with no auxiliary in *a man bitten twice*."""
    if verb.dependents("nsubjpass", "auxpass", "agent"):
        return True
    return verb.relation == "acl" and is_participle(verb.key) and not verb.dependents("dobj", "aux")


def _clause_of(verb: Node) -> VerbClause:
    if is_passive(verb):
        agents = [noun for by in verb.dependents("agent") for noun in by.dependents("pobj")]
        agent = agents[0] if agents else None
        patient = _subject_of(verb)
    else:
        agent = _subject_of(verb)
        patient = verb.first_dependent("dobj")
        if not patient and _is_bare_relative(verb):
            patient = verb.head
    return VerbClause(_referent(agent), verb, _referent(patient))


def _is_bare_relative(verb: Node) -> bool:
    """Return whether the verb heads a relative clause that has no pronoun, as in *the book I read*."""
    return verb.relation == "relcl" and not any(node.key in _RELATIVE_OPENERS for node in verb.subtree())


def _subject_of(verb: Node) -> Node | None:
    """Return the verb's subject. One that has none shares that of the word which it depends on."""
    subject = verb.first_dependent(*SUBJECTS)
    if subject:
        return subject
    if verb.relation == "acl":
        return verb.head
    if verb.relation == "xcomp" and verb.head:
        return verb.head.first_dependent("dobj") or _subject_of(verb.head)
    first = _first_conjunct(verb)
    return None if first is verb else _subject_of(first)


def _first_conjunct(node: Node) -> Node:
    """Return the first member of the coordination that the node is in, or the node if it is in none."""
    member = node.head if node.relation == "body" else node
    if member and member.relation == "conj" and member.head:
        return _first_conjunct(member.head)
    return node


def _referent(node: Node | None) -> Node | None:
    """Return the noun that a relative pronoun stands for, or any other node as it is."""
    if not node or node.key not in RELATIVES:
        return node
    clause: Node | None = node
    while clause and clause.relation != "relcl":
        clause = clause.head
    return clause.head if clause else node
