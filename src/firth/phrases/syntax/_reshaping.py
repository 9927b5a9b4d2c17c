"""From a parser's links, or guessed ones, to a `Tree` whose function words head what they govern."""

from collections.abc import Sequence
from itertools import pairwise

from firth.phrases.syntax._tree import SUBJECTS, Node, Tree, is_passive

# Relations of Universal Dependencies that have another name in a `Tree`. Any other loses what follows its colon.
_RENAMED_RELATIONS = {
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
# These dependents of a predicate belong to its whole clause, and so to the copula.
_CLAUSAL = (*SUBJECTS, "expl", "aux", "auxpass", "mark", "advcl", "parataxis", "discourse", "vocative", "punct", "cc")


def parsed_tree(words: Sequence[str], tags: Sequence[str], heads: Sequence[int], labels: Sequence[str]) -> Tree:
    """Return the tree of a parse in Universal Dependencies or spaCy's English scheme.

    Heads count from 0, and a root's is -1. A link that would close a circle is left out.
    """
    nodes = [Node(position, word, tag) for position, (word, tag) in enumerate(zip(words, tags, strict=True))]
    for node, head, label in zip(nodes, heads, map(str.lower, labels), strict=True):
        if head >= 0 and nodes[head] not in node.subtree():
            node.attach(nodes[head], _RENAMED_RELATIONS.get(label, label.partition(":")[0]))
    for node in nodes:
        if node.relation == "cop" and node.head:
            _raise_copula(node, node.head)
    return reshaped_tree(nodes, "parsed")


def reshaped_tree(nodes: list[Node], source: str) -> Tree:
    """Return the linked nodes as a tree: without punctuation, with function words as heads, and with one root."""
    nodes = _without_punctuation(nodes)
    _raise_prepositions(nodes)
    _raise_subordinators(nodes)
    _raise_conjunctions(nodes)
    _flatten_lists(nodes)
    roots = [node for node in nodes if not node.head]
    for root, following in pairwise(roots):
        following.attach(root, "parataxis")
    return Tree(nodes, source)


def _raise_copula(copula: Node, predicate: Node) -> None:
    copula.rise_above(predicate, "attr")
    for child in list(predicate.children):
        is_joined_clause = child.relation == "conj" and (child.tag == "VERB" or child.dependents("cop", *SUBJECTS))
        if child.relation in _CLAUSAL or is_joined_clause:
            child.attach(copula, child.relation)


def _is_word(node: Node) -> bool:
    return any(map(str.isalnum, node.word))


def _without_punctuation(nodes: list[Node]) -> list[Node]:
    """Return the words, numbered afresh. A mark that is a conjunction, such as &, counts as a word."""
    for node in nodes:
        if not _is_word(node) and node.relation != "cc":
            _drop(node)
    kept = [node for node in nodes if node.relation != "dropped"]
    for position, node in enumerate(kept):
        node.position = position
    return kept


def _drop(mark: Node) -> None:
    """Take a mark out of the tree. One of its children, a word if possible, takes its place."""
    if mark.children:
        heir = next(filter(_is_word, mark.children), mark.children[0])
        heir.attach(mark.head, mark.relation)
        for child in list(mark.children):
            child.attach(heir, child.relation)
    mark.attach(None, "dropped")


def _raise_prepositions(nodes: list[Node]) -> None:
    for node in reversed(nodes):
        if node.relation == "case" and node.head:
            node.rise_above(node.head, "pobj")
            if node.relation == "obl" and node.key == "by" and node.head and is_passive(node.head):
                node.relation = "agent"


def _raise_subordinators(nodes: list[Node]) -> None:
    """Put words such as *because* above their clauses. The *to* of an infinitive is an auxiliary."""
    for node in reversed(nodes):
        if node.relation != "mark" or not node.head:
            continue
        if node.key == "to":
            node.relation = "aux"
        else:
            node.rise_above(node.head, "body")


def _raise_conjunctions(nodes: list[Node]) -> None:
    """Put each conjunction above the conjunct after it, whether the scheme hangs it on that one or on the first."""
    for node in nodes:
        if node.relation != "cc" or not node.head:
            continue
        candidates = [node.head] if node.head.position > node.position else node.head.dependents("conj")
        for conjunct in candidates:
            if conjunct.position > node.position and conjunct.relation == "conj":
                node.rise_above(conjunct, "body")
                break


def _flatten_lists(nodes: list[Node]) -> None:
    """Hang all the members of a list on its first, since spaCy chains them."""
    for node in nodes:
        if node.relation == "conj" and not node.dependents("body", *SUBJECTS):
            for member in node.dependents("conj"):
                member.attach(node.head, "conj")
