"""A rough parse of English with no parser: the likeliest tags, then chunks, then links between the chunks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from firth.phrases.syntax._classes import Classes
from firth.phrases.syntax._tagger import tags_of
from firth.phrases.syntax._tree import Node, Tree
from firth.text._english import BE, MODALS, is_participle, key_of
from firth.text._scan import PUNCTUATION, SENTENCE, SPACE

_MODIFIER_RELATIONS = {"DET": "det", "NUM": "nummod", "ADJ": "amod", "ADV": "advmod", "CCONJ": "cc"}


def guess(words: Sequence[str], breaks: Sequence[int], classes: Classes) -> Tree:
    """Each break stands before its word."""
    every, starts = [], [at for at, own in enumerate(breaks) if not at or own >= SENTENCE]
    for start, end in pairwise([*starts, len(words)]):
        own, gaps = words[start:end], [SPACE, *breaks[start + 1 : end]]
        tags = tags_of(list(map(key_of, own)), gaps, classes)
        nodes = [Node(at, word, tag) for at, (word, tag) in enumerate(zip(own, tags, strict=True))]
        _Linker(_with_possessors(_chunks(nodes, gaps)), gaps, classes).link()
        every += nodes
    return Tree.finished(every, "guessed")


@dataclass(frozen=True)
class _Chunk:
    """`kind` is NP, VP, or a lone word's tag."""

    kind: str
    head: Node


def _chunks(nodes: list[Node], breaks: list[int]) -> list[_Chunk]:
    chunks, start = [], 0
    while start < len(nodes):
        # A comma ends a noun phrase, except between adjectives.
        stop = next((n.at + 1 for n in nodes[start:-1] if breaks[n.at + 1] >= PUNCTUATION and n.tag != "ADJ"), None)
        if (end := _noun_phrase_end(nodes[:stop], start)) is not None:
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


def _with_possessors(chunks: list[_Chunk]) -> list[_Chunk]:
    joined: list[_Chunk] = []
    for chunk in chunks:
        if chunk.kind == "NP" and [own.kind for own in joined[-2:]] == ["NP", "PART"]:
            joined.pop().head.attach(owner := joined.pop().head, "case")
            owner.attach(chunk.head, "poss")
        joined.append(chunk)
    return joined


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

    def __init__(self, chunks: list[_Chunk], breaks: list[int], classes: Classes) -> None:
        self.chunks, self.breaks, self.classes = chunks, breaks, classes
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

    def _is_listed(self, at: int) -> bool:
        """Whether the noun phrase comes after a comma, in a list that goes on to a conjunction."""
        is_after_comma = self.breaks[min(node.at for node in self.chunks[at].head.below())] >= PUNCTUATION
        return is_after_comma and (
            self._kind(at + 1) == "CCONJ" or (self._kind(at + 1) == "NP" and self._is_listed(at + 1))
        )

    def _opens_bare_relative(self, at: int) -> bool:
        """As *I* does in *the book I read*."""
        if [self._kind(n) for n in (at - 1, at, at + 1)] != ["NP", "NP", "VP"]:
            return False
        noun, pronoun = self.chunks[at - 1].head, self.chunks[at].head
        return pronoun.tag == "PRON" and self.breaks[pronoun.at] < PUNCTUATION and bool(noun.having("det"))

    def _has_agent(self, verb: Node) -> bool:
        """Whether *by* would name one. It does in *man killed by dog*, but not in *man slept by river*."""
        if verb.having("aux", "auxpass", "dobj"):
            return bool(verb.having("auxpass"))
        return is_participle(verb.key) and self.classes.is_often_passive(verb.key)

    def _noun(self, at: int, noun: Node) -> None:
        last, before = self._kind(at - 1), self.chunks[at - 1].head
        if last == "ADP":
            noun.attach(before, "pobj")
        elif last == "CCONJ" and self._kind(at - 2) == "NP" and not (self.main and self._starts_clause(at)):
            before.attach(self.chunks[at - 2].head, "cc")
            noun.attach(self.chunks[at - 2].head, "conj")
        elif last == "NP" and self._is_listed(at):
            noun.attach(before, "conj")
        elif (last == "REL" and self._kind(at + 1) == "VP") or self._opens_bare_relative(at):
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
        if [chunk.head.key for chunk in self.chunks[at + 1 : at + 2]] == ["by"] and self._has_agent(verb):
            role = "nsubjpass"
        is_followed = any(map(self._is_finite, range(at + 1, len(self.chunks))))
        if last == "REL" and self._kind(at - 2) == "NP":
            before.attach(verb, role)
            verb.attach(self.chunks[at - 2].head, "relcl")
        elif (self._kind(at - 3), self._kind(at - 2), last) == ("NP", "REL", "NP"):
            before.attach(verb, role)
            self.chunks[at - 2].head.attach(verb, "dobj")
            verb.attach(self.chunks[at - 3].head, "relcl")
        elif self._opens_bare_relative(at - 1):
            before.attach(verb, role)
            verb.attach(self.chunks[at - 2].head, "relcl")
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
            is_agent = preposition.key == "by" and self._has_agent(verb)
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
