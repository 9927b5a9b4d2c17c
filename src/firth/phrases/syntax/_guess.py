"""A rough parse of English with no parser: the likeliest tags, then chunks, then links between the chunks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from firth.phrases.syntax._classes import OPEN, Classes, key_of
from firth.phrases.syntax._english import BE, CLOSED, MODALS, is_participle
from firth.phrases.syntax._tree import Node, Tree

# What it costs, in nats, for one tag to follow another. An empty tag is an end of the phrase.
_COSTS: dict[str, dict[str, float]] = {
    "": {"VERB": 0.7, "REL": 3, "SCONJ": 1, "ADV": 1},
    "DET": {"NOUN": -1, "ADJ": -1, "NUM": -1, "ADV": 1, **dict.fromkeys(["VERB", "AUX", "DET", "ADP", "PRON", ""], 5)},
    "NUM": {"NOUN": -1, "ADJ": -1, "VERB": 2},
    "ADJ": {"NOUN": -0.5, "VERB": 3, "DET": 3, "AUX": 3, "PRON": 3, "REL": 2, "ADP": 1, "ADV": 1, "": 1.5},
    "NOUN": {"NOUN": 0.5, "ADJ": 3, "DET": 2.5, "PRON": 2, "NUM": 2, "REL": -1},
    "PRON": {"VERB": -1.5, "AUX": -1.5, "NOUN": 3, "ADJ": 3, "REL": 1},
    "REL": {"VERB": -1.5, "AUX": -1},
    "SCONJ": {"VERB": 2, "AUX": 2, "NOUN": 0.5, "ADJ": 0.5, "": 4},
    "VERB": {"VERB": 3, "DET": -1, "PRON": -1, "AUX": 2, "REL": 3},
    "AUX": {"VERB": -1.5, "ADJ": -1, "ADV": -1, "NOUN": 1, "DET": 0.5, "REL": 3},
    "ADV": {"NOUN": 2, "VERB": -0.5, "ADJ": -0.5, "REL": 2},
    "ADP": {"VERB": 3, "AUX": 3, "DET": -1, "PRON": -0.5},
    "TO": {**dict.fromkeys([*OPEN, "DET", "PRON", "NUM", "ADP", "REL", ""], 5), "VERB": -1, "ADV": 1},
}
# Three words or more are likelier to be a sentence than a chain of nouns. So are two that are no known compound.
_NO_VERB = 3.0
_SECOND_VERB = 1.5
_LEAST_SHARE = 0.002
_MODIFIER_RELATIONS = {"DET": "det", "NUM": "nummod", "ADJ": "amod", "ADV": "advmod", "CCONJ": "cc"}


def guess(words: Sequence[str], classes: Classes) -> Tree:
    nodes = [Node(at, word, tag) for at, (word, tag) in enumerate(zip(words, _tags(words, classes), strict=True))]
    _Linker(_chunks(nodes)).link()
    return Tree.finished(nodes, "guessed")


def _tags(words: Sequence[str], classes: Classes) -> list[str]:
    """By Viterbi's algorithm. A state is the last tag, and whether the clause has its verb."""
    keys = list(map(key_of, words))
    best: dict[tuple[str, bool], tuple[float, list[str]]] = {("", False): (0.0, [])}
    before = ""
    for key, shares in zip(keys, classes.shares(keys).tolist(), strict=True):
        options, following = _options(before, key, shares), dict[tuple[str, bool], tuple[float, list[str]]]()
        before = before if min(options, key=options.__getitem__) == "ADV" else key
        for (last, has_verb), (cost, tags) in best.items():
            for tag, own in options.items():
                is_second = tag == "VERB" and has_verb and last in ("NOUN", "ADJ") and not key.endswith("ing")
                total = cost + own + _COSTS.get(last, {}).get(tag, 0) + _SECOND_VERB * is_second
                state = tag, tag in ("VERB", "AUX") or (has_verb and tag not in ("SCONJ", "CCONJ"))
                if state not in following or total < following[state][0]:
                    following[state] = total, [*tags, tag]
        best = following
    count = sum(key not in CLOSED for key in keys)
    no_verb = _NO_VERB * (count > 2 or (count == len(keys) == 2 and not classes.are_seen_together(keys)))
    return min(
        (cost + _COSTS.get(last, {}).get("", 0) + no_verb * (not {"VERB", "AUX"} & set(tags)), tags)
        for (last, _), (cost, tags) in best.items()
    )[1]


def _options(before: str, key: str, shares: list[float]) -> dict[str, float]:
    if key in CLOSED:
        return {tag: 0.5 * (tag == "VERB") for tag in CLOSED[key]}
    if not key[:1].isalpha() or key.endswith("'s"):
        return {"NUM" if key[:1].isdigit() else "DET" if key[:1].isalpha() else "NOUN": 0}
    costs = {tag: -math.log(share + _LEAST_SHARE) for tag, share in zip(OPEN, shares, strict=True)}
    if key.endswith("ing"):
        costs["VERB"] = min(costs["VERB"], 1.5) - 2.5 * (before in BE or "ADP" in CLOSED.get(before, ()))
    elif is_participle(key):
        costs["VERB"] -= 1.0 * (before in BE)
    elif before in BE:
        costs["VERB"] += 4
    return costs


@dataclass(frozen=True)
class _Chunk:
    """`kind` is NP, VP, or a lone word's tag."""

    kind: str
    head: Node


def _chunks(nodes: list[Node]) -> list[_Chunk]:
    chunks, start = [], 0
    while start < len(nodes):
        if (end := _noun_phrase_end(nodes, start)) is not None:
            kind = "NP"
            for node in reversed(nodes[start:end]):
                is_inner = node.tag == "ADV" and nodes[node.at + 1].tag == "ADJ"
                node.attach(nodes[node.at + 1 if is_inner else end], _MODIFIER_RELATIONS.get(node.tag, "compound"))
                if node.tag == "CCONJ":
                    node.attach(nodes[node.at - 1], "cc")
                    nodes[node.at + 1].attach(nodes[node.at - 1], "conj")
        elif (end := _verb_group_end(nodes, start)) is not None:
            kind = "VP"
            for node in nodes[start:end]:
                is_passive = node.key in BE and is_participle(nodes[end].key) and nodes[end].key not in BE
                node.attach(nodes[end], "advmod" if node.tag == "ADV" else "auxpass" if is_passive else "aux")
        else:
            kind, end = nodes[start].tag, start
        chunks.append(_Chunk(kind, nodes[end]))
        start = end + 1
    return chunks


def _noun_phrase_end(nodes: list[Node], start: int) -> int | None:
    if nodes[start].tag == "PRON":
        return start
    end = None
    for node in nodes[start:]:
        last = nodes[node.at - 1].tag if node.at > start else ""
        joins_adjectives = (
            node.tag == "CCONJ" and last == "ADJ" and [n.tag for n in nodes[node.at + 1 :][:1]] == ["ADJ"]
        )
        if node.tag == "NOUN" or (node.tag in ("NUM", "DET") and last != "NOUN" and (node.tag == "NUM" or not last)):
            end = node.at
        elif last == "NOUN" or not (node.tag == "ADJ" or (node.tag == "ADV" and last) or joins_adjectives):
            break
        elif end is not None and node.tag == "ADJ":
            end = node.at
    return end


def _verb_group_end(nodes: list[Node], start: int) -> int | None:
    end = None
    for node in nodes[start:]:
        if node.tag == "VERB":
            return node.at
        if node.tag == "AUX":
            end = node.at
        elif node.tag != "ADV" and (node.tag != "TO" or node.at > start):
            break
    return end


class _Linker:
    """From left to right. `main` is the clause's verb, `verb` the latest of any, and `subject` waits for one."""

    def __init__(self, chunks: list[_Chunk]) -> None:
        self.chunks = chunks
        self.main: Node | None = None
        self.verb: Node | None = None
        self.subject: Node | None = None
        self.waiting: list[tuple[Node, str]] = []

    def link(self) -> None:
        for at, chunk in enumerate(self.chunks):
            steps = {"NP": self._noun, "VP": self._verb, "ADP": self._preposition}
            steps.get(chunk.kind, self._other)(at, chunk.head)
        for node, relation in self.waiting:
            if not node.head and (head := self.main or self.subject) and head not in node.below():
                node.attach(head, relation)

    def _kind(self, at: int) -> str:
        return self.chunks[at].kind if 0 <= at < len(self.chunks) else ""

    def _is_finite(self, at: int) -> bool:
        if self._kind(at) != "VP":
            return False
        verb = self.chunks[at].head
        first = (verb.having("aux", "auxpass") or [verb])[0]
        is_reduced = first is verb and is_participle(verb.key) and self._kind(at + 1) == "ADP"
        return first.tag != "TO" and not first.key.endswith("ing") and not is_reduced

    def _starts_clause(self, at: int) -> bool:
        """Whether the noun phrase, with any phrases that follow it, leads up to a verb of its own."""
        while self._kind(at + 1) == "ADP" and self._kind(at + 2) == "NP":
            at += 2
        return self._is_finite(at + 1)

    def _noun(self, at: int, noun: Node) -> None:
        last, before = self._kind(at - 1), self.chunks[at - 1].head
        if last == "ADP":
            noun.attach(before, "pobj")
        elif last == "CCONJ" and self._kind(at - 2) == "NP" and not (self.main and self._starts_clause(at)):
            before.attach(self.chunks[at - 2].head, "cc")
            noun.attach(self.chunks[at - 2].head, "conj")
        elif last == "REL" and self._kind(at + 1) == "VP":
            return
        elif self.verb and last not in ("CCONJ", "SCONJ") and (self.subject or not self._starts_clause(at)):
            objects = self.verb.having("dobj", "attr")
            if len(objects) == 1 and last == "NP" and objects[0].relation == "dobj":
                objects.pop().relation = "dative"
            noun.attach(self.verb, "npadvmod" if objects else "attr" if self.verb.key in BE else "dobj")
        elif self.subject:
            self.waiting.append((self.subject, "npadvmod"))
            self.subject = noun
        else:
            self.subject = noun

    def _verb(self, at: int, verb: Node) -> None:
        last, before = self._kind(at - 1), self.chunks[at - 1].head
        role = "nsubjpass" if verb.having("auxpass") else "nsubj"
        if (
            not verb.having("aux")
            and is_participle(verb.key)
            and [c.head.key for c in self.chunks[at + 1 :][:1]] == ["by"]
        ):
            role = "nsubjpass"
        is_followed = any(map(self._is_finite, range(at + 1, len(self.chunks))))
        if last == "REL" and self._kind(at - 2) == "NP":
            before.attach(verb, role)
            verb.attach(self.chunks[at - 2].head, "relcl")
        elif (self._kind(at - 3), self._kind(at - 2), last) == ("NP", "REL", "NP"):
            before.attach(verb, role)
            self.chunks[at - 2].head.attach(verb, "dobj")
            verb.attach(self.chunks[at - 3].head, "relcl")
        elif last == "ADP":
            verb.attach(before, "pcomp")
        elif any(child.tag == "TO" for child in verb.children) and self.verb:
            verb.attach(self.verb, "xcomp")
        elif last == "NP" and not self._is_finite(at) and (is_followed or not self.subject):
            verb.attach(before, "acl")
        elif last == "CCONJ" and self.verb:
            before.attach(self.verb, "cc")
            verb.attach(self.verb, "conj")
        else:
            self._clause(verb, role)
        self.verb = verb

    def _clause(self, verb: Node, role: str) -> None:
        subject, self.subject = self.subject, None
        if subject:
            subject.attach(verb, "expl" if subject.key == "there" else role)
        waiting, self.waiting = [(node, relation) for node, relation in self.waiting if not node.head], []
        for node, relation in waiting:
            node.attach(verb, relation)
        relations = {relation for _, relation in waiting}
        if self.main and self.main.having("mark") and not self.main.head and "cc" not in relations:
            self.main.attach(verb, "advcl")
        elif self.main:
            is_adverbial = any(node.key != "that" for node in verb.having("mark"))
            kind = "conj" if "cc" in relations else "advcl" if is_adverbial else "ccomp" if subject else "xcomp"
            verb.attach(self.main if kind == "conj" else self.verb, kind)
        if not self.main or self.main.key in MODALS or verb.relation in ("root", "conj"):
            self.main = verb

    def _preposition(self, at: int, preposition: Node) -> None:
        last, before, verb = self._kind(at - 1), self.chunks[at - 1].head, self.verb
        if last == "NP" and (preposition.key == "of" or not verb or (self.subject and verb.at < self.subject.at)):
            preposition.attach(before, "prep")
        elif verb and last != "CCONJ":
            is_agent = preposition.key == "by" and is_participle(verb.key) and not verb.having("dobj")
            preposition.attach(verb, "agent" if is_agent else "prep")
        else:
            self.waiting.append((preposition, "prep"))

    def _other(self, at: int, node: Node) -> None:
        relation = {"CCONJ": "cc", "SCONJ": "mark"}.get(node.tag)
        if node.tag == "REL" and self._kind(at - 1) == "NP" and "VP" in (self._kind(at + 1), self._kind(at + 2)):
            return
        if node.tag == "ADV" and self._kind(at + 1) == "ADJ":
            node.attach(self.chunks[at + 1].head, "advmod")
        elif self.verb and not relation:
            node.attach(self.verb, "acomp" if node.tag == "ADJ" and self.verb.key in BE else "advmod")
        else:
            self.waiting.append((node, relation or "advmod"))
