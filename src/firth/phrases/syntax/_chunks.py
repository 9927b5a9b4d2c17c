"""The chunks of a tagged English sentence: simple noun phrases, verbs with their auxiliaries, and lone words."""

from dataclasses import dataclass

from firth.phrases.syntax._tree import Node
from firth.text._english import BE, is_participle
from firth.text._scan import PUNCTUATION

# By its tag, the relation of a word in a noun phrase to the phrase's head. Any other word is part of a compound.
_RELATIONS_TO_NOUN = {"DET": "det", "NUM": "nummod", "ADJ": "amod", "ADV": "advmod", "CCONJ": "cc"}


@dataclass(frozen=True)
class WordChunk:
    """A run of words, all of which hang below its last, the `head`. `kind` is NP, VP, or a lone word's tag."""

    kind: str
    head: Node


def chunks_of(nodes: list[Node], breaks: list[int]) -> list[WordChunk]:
    """Return one sentence's chunks, and link the words within each. Each break stands before its word."""
    chunks = []
    start = 0
    while start < len(nodes):
        chunk = _chunk_from(nodes, breaks, start)
        chunks.append(chunk)
        start = chunk.head.position + 1
    return _with_possessors(chunks)


def _chunk_from(nodes: list[Node], breaks: list[int], start: int) -> WordChunk:
    noun = _noun_phrase_head(nodes[start : _noun_phrase_limit(nodes, breaks, start)])
    if noun:
        _link_noun_phrase(nodes, start, noun)
        return WordChunk("NP", noun)
    verb = _verb_group_head(nodes[start:])
    if verb:
        _link_verb_group(nodes, start, verb)
        return WordChunk("VP", verb)
    return WordChunk(nodes[start].tag, nodes[start])


def _noun_phrase_limit(nodes: list[Node], breaks: list[int], start: int) -> int:
    """Return the position after the next comma, which ends a noun phrase unless it follows an adjective."""
    for position in range(start + 1, len(nodes)):
        if breaks[position] >= PUNCTUATION and nodes[position - 1].tag != "ADJ":
            return position
    return len(nodes)


def _noun_phrase_head(nodes: list[Node]) -> Node | None:
    """Return the last word of the noun phrase that these words start with, or None if they start with none."""
    if nodes[0].tag == "PRON":
        return nodes[0]
    head = None
    previous_tag = ""
    for offset, node in enumerate(nodes):
        if node.tag == "NOUN":
            head = node
        elif previous_tag == "NOUN":
            break
        elif node.tag == "NUM" or (node.tag == "DET" and not offset):
            head = node
        elif node.tag == "ADJ":
            # An adjective stands for a noun only once a phrase has begun, as in *the poor*.
            if head:
                head = node
        elif node.tag == "CCONJ":
            is_before_adjective = offset + 1 < len(nodes) and nodes[offset + 1].tag == "ADJ"
            if previous_tag != "ADJ" or not is_before_adjective:
                break
        elif node.tag != "ADV" or not offset:
            break
        previous_tag = node.tag
    return head


def _link_noun_phrase(nodes: list[Node], start: int, noun: Node) -> None:
    for node in reversed(nodes[start : noun.position]):
        following = nodes[node.position + 1]
        if node.tag == "CCONJ":
            first_adjective = nodes[node.position - 1]
            node.attach(first_adjective, "cc")
            # In *the black and white*, the second adjective heads the phrase, so it cannot hang on the first.
            if following is not noun:
                following.attach(first_adjective, "conj")
        elif node.tag == "ADV" and following.tag == "ADJ":
            node.attach(following, "advmod")
        else:
            node.attach(noun, _RELATIONS_TO_NOUN.get(node.tag, "compound"))


def _verb_group_head(nodes: list[Node]) -> Node | None:
    """Return the main verb of the group that these words start with, or else its last auxiliary, or else None."""
    auxiliary = None
    for offset, node in enumerate(nodes):
        if node.tag == "VERB":
            return node
        opens_infinitive = node.tag == "TO" and not offset
        if node.tag == "AUX":
            auxiliary = node
        elif node.tag != "ADV" and not opens_infinitive:
            break
    return auxiliary


def _link_verb_group(nodes: list[Node], start: int, verb: Node) -> None:
    for node in nodes[start : verb.position]:
        if node.tag == "ADV":
            node.attach(verb, "advmod")
        elif node.key in BE and is_participle(verb.key) and verb.key not in BE:
            node.attach(verb, "auxpass")
        else:
            node.attach(verb, "aux")


def _with_possessors(chunks: list[WordChunk]) -> list[WordChunk]:
    """Return the chunks with each such run as *the man*, *'s* and *dog* made into one."""
    joined: list[WordChunk] = []
    for chunk in chunks:
        if chunk.kind == "NP" and [earlier.kind for earlier in joined[-2:]] == ["NP", "PART"]:
            marker = joined.pop().head
            owner = joined.pop().head
            marker.attach(owner, "case")
            owner.attach(chunk.head, "poss")
        joined.append(chunk)
    return joined
