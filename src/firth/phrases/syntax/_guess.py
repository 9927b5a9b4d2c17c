"""A rough parse of English with no parser: the likeliest tags, then chunks, then links between the chunks."""

from collections.abc import Sequence
from itertools import pairwise

from firth.phrases.syntax._chunks import WordChunk, chunks_of
from firth.phrases.syntax._reshaping import reshaped_tree
from firth.phrases.syntax._tagger import tags_of
from firth.phrases.syntax._tree import Node, Tree
from firth.phrases.syntax._word_classes import WordClasses
from firth.text._english import BE, MODALS, is_participle, key_of
from firth.text._scan import PUNCTUATION, SENTENCE, SPACE

_RELATIONS_OF_CONJUNCTIONS = {"CCONJ": "cc", "SCONJ": "mark"}


def guessed_tree(words: Sequence[str], breaks: Sequence[int], classes: WordClasses) -> Tree:
    """Return one tree for the words, which may be several sentences. Each break stands before its word."""
    starts = [position for position, kind in enumerate(breaks) if position == 0 or kind >= SENTENCE]
    nodes = []
    for start, end in pairwise([*starts, len(words)]):
        nodes += _linked_sentence(words[start:end], [SPACE, *breaks[start + 1 : end]], classes)
    return reshaped_tree(nodes, "guessed")


def _linked_sentence(words: Sequence[str], breaks: list[int], classes: WordClasses) -> list[Node]:
    tags = tags_of([key_of(word) for word in words], breaks, classes)
    nodes = [Node(position, word, tag) for position, (word, tag) in enumerate(zip(words, tags, strict=True))]
    _ChunkLinker(chunks_of(nodes, breaks), breaks, classes).link()
    return nodes


class _ChunkLinker:
    """Links the heads of one sentence's chunks, from left to right. An `index` is a chunk's place among them.

    - `main_verb`: the verb of the main clause so far.
    - `last_verb`: the latest verb of any clause.
    - `subject`: a noun whose verb is yet to come.
    - `waiting`: other words that will hang on that verb, each with its relation.
    """

    def __init__(self, chunks: list[WordChunk], breaks: list[int], classes: WordClasses) -> None:
        self.chunks = chunks
        self.breaks = breaks
        self.classes = classes
        self.main_verb: Node | None = None
        self.last_verb: Node | None = None
        self.subject: Node | None = None
        self.waiting: list[tuple[Node, str]] = []

    def link(self) -> None:
        linkers = {"NP": self._link_noun, "VP": self._link_verb, "ADP": self._link_preposition}
        for index, chunk in enumerate(self.chunks):
            link_chunk = linkers.get(chunk.kind, self._link_other)
            link_chunk(index, chunk.head)
        head = self.main_verb or self.subject
        for node, relation in self.waiting:
            if head and not node.head and head not in node.subtree():
                node.attach(head, relation)

    def _link_noun(self, index: int, noun: Node) -> None:
        previous_kind = self._kind(index - 1)
        follows_noun_and_conjunction = previous_kind == "CCONJ" and self._kind(index - 2) == "NP"
        if previous_kind == "ADP":
            noun.attach(self._head(index - 1), "pobj")
        elif follows_noun_and_conjunction and not (self.main_verb and self._starts_clause(index)):
            self._head(index - 1).attach(self._head(index - 2), "cc")
            noun.attach(self._head(index - 2), "conj")
        elif previous_kind == "NP" and self._is_listed(index):
            noun.attach(self._head(index - 1), "conj")
        elif (previous_kind == "REL" and self._kind(index + 1) == "VP") or self._opens_bare_relative(index):
            # The verb of the relative clause will take it as its subject.
            return
        elif (
            self.last_verb
            and previous_kind not in ("CCONJ", "SCONJ")
            and (self.subject or not self._starts_clause(index))
        ):
            _link_object(noun, self.last_verb, follows_noun=previous_kind == "NP")
        else:
            if self.subject:
                self.waiting.append((self.subject, "npadvmod"))
            self.subject = noun

    def _link_verb(self, index: int, verb: Node) -> None:
        previous_kind = self._kind(index - 1)
        subject_relation = self._subject_relation(index, verb)
        if previous_kind == "REL" and self._kind(index - 2) == "NP":
            # The dog that barks.
            self._head(index - 1).attach(verb, subject_relation)
            verb.attach(self._head(index - 2), "relcl")
        elif previous_kind == "NP" and self._kind(index - 2) == "REL" and self._kind(index - 3) == "NP":
            # The dog that the man chased.
            self._head(index - 1).attach(verb, subject_relation)
            self._head(index - 2).attach(verb, "dobj")
            verb.attach(self._head(index - 3), "relcl")
        elif self._opens_bare_relative(index - 1):
            # The book I read.
            self._head(index - 1).attach(verb, subject_relation)
            verb.attach(self._head(index - 2), "relcl")
        elif previous_kind == "ADP":
            # After eating.
            verb.attach(self._head(index - 1), "pcomp")
        elif self.last_verb and any(child.tag == "TO" for child in verb.children):
            # Wants to eat.
            verb.attach(self.last_verb, "xcomp")
        elif previous_kind == "NP" and self._modifies_noun(index):
            # A man eating an apple sat down.
            verb.attach(self._head(index - 1), "acl")
        elif previous_kind == "CCONJ" and self.last_verb:
            # Barks and bites.
            self._head(index - 1).attach(self.last_verb, "cc")
            verb.attach(self.last_verb, "conj")
        else:
            self._start_clause(verb, subject_relation)
        self.last_verb = verb

    def _start_clause(self, verb: Node, subject_relation: str) -> None:
        """Give the verb its subject and the words that wait for it, and join its clause to any before."""
        has_subject = self.subject is not None
        if self.subject:
            self.subject.attach(verb, "expl" if self.subject.key == "there" else subject_relation)
        self.subject = None
        unattached = [(node, relation) for node, relation in self.waiting if not node.head]
        self.waiting = []
        for node, relation in unattached:
            node.attach(verb, relation)

        if self.main_verb:
            if any(relation == "cc" for _, relation in unattached):
                verb.attach(self.main_verb, "conj")
            elif self.main_verb.dependents("mark") and not self.main_verb.head:
                # What seemed the main clause was subordinate: when it rains, we stay.
                self.main_verb.attach(verb, "advcl")
            else:
                # The last verb may be inside this clause: he left because the dog that barked bit him.
                is_inside = any(node is self.last_verb for node in verb.subtree())
                head = self.main_verb if is_inside else self.last_verb
                verb.attach(head, _subordinate_relation(verb, has_subject=has_subject))
        if not self.main_verb or self.main_verb.key in MODALS or verb.relation in ("root", "conj"):
            self.main_verb = verb

    def _link_preposition(self, index: int, preposition: Node) -> None:
        previous_kind = self._kind(index - 1)
        verb = self.last_verb
        is_within_subject = not verb or (self.subject and verb.position < self.subject.position)
        if previous_kind == "NP" and (preposition.key == "of" or is_within_subject):
            preposition.attach(self._head(index - 1), "prep")
        elif verb and previous_kind != "CCONJ":
            is_agent = preposition.key == "by" and self._takes_agent(verb)
            preposition.attach(verb, "agent" if is_agent else "prep")
        else:
            self.waiting.append((preposition, "prep"))

    def _link_other(self, index: int, node: Node) -> None:
        is_before_verb = "VP" in (self._kind(index + 1), self._kind(index + 2))
        if node.tag == "REL" and self._kind(index - 1) == "NP" and is_before_verb:
            # The verb of the relative clause will take it as an argument.
            return
        if node.tag == "ADV" and self._kind(index + 1) == "ADJ":
            node.attach(self._head(index + 1), "advmod")
        elif node.tag in _RELATIONS_OF_CONJUNCTIONS:
            self.waiting.append((node, _RELATIONS_OF_CONJUNCTIONS[node.tag]))
        elif self.last_verb:
            is_predicate = node.tag == "ADJ" and self.last_verb.key in BE
            node.attach(self.last_verb, "acomp" if is_predicate else "advmod")
        else:
            self.waiting.append((node, "advmod"))

    def _kind(self, index: int) -> str:
        """Return the chunk's kind, or an empty string beyond either end of the sentence."""
        return self.chunks[index].kind if 0 <= index < len(self.chunks) else ""

    def _head(self, index: int) -> Node:
        return self.chunks[index].head

    def _subject_relation(self, index: int, verb: Node) -> str:
        is_before_by = index + 1 < len(self.chunks) and self._head(index + 1).key == "by"
        is_passive = verb.dependents("auxpass") or (is_before_by and self._takes_agent(verb))
        return "nsubjpass" if is_passive else "nsubj"

    def _takes_agent(self, verb: Node) -> bool:
        """Return whether *by* would name an agent, as in *man killed by dog*, but not in *man slept by river*."""
        if verb.dependents("aux", "auxpass", "dobj"):
            return bool(verb.dependents("auxpass"))
        return is_participle(verb.key) and self.classes.is_often_passive(verb.key)

    def _is_finite(self, index: int) -> bool:
        """Return whether the chunk is a verb with a tense: no infinitive, and no bare participle."""
        if self._kind(index) != "VP":
            return False
        verb = self._head(index)
        first = verb.first_dependent("aux", "auxpass") or verb
        is_reduced_passive = first is verb and is_participle(verb.key) and self._kind(index + 1) == "ADP"
        return first.tag != "TO" and not first.key.endswith("ing") and not is_reduced_passive

    def _modifies_noun(self, index: int) -> bool:
        """Return whether the verb has no tense, and is not needed as the verb of a subject that waits."""
        if self._is_finite(index):
            return False
        return not self.subject or any(self._is_finite(later) for later in range(index + 1, len(self.chunks)))

    def _starts_clause(self, index: int) -> bool:
        """Return whether the noun phrase, with any prepositions' phrases after it, leads up to a finite verb."""
        while self._kind(index + 1) == "ADP" and self._kind(index + 2) == "NP":
            index += 2
        return self._is_finite(index + 1)

    def _is_listed(self, index: int) -> bool:
        """Return whether the noun phrase comes after a comma, in a list that goes on to a conjunction."""
        start = min(node.position for node in self._head(index).subtree())
        if self.breaks[start] < PUNCTUATION:
            return False
        next_kind = self._kind(index + 1)
        return next_kind == "CCONJ" or (next_kind == "NP" and self._is_listed(index + 1))

    def _opens_bare_relative(self, index: int) -> bool:
        """Return whether the chunk is a pronoun such as the *I* of *the book I read*."""
        if (self._kind(index - 1), self._kind(index), self._kind(index + 1)) != ("NP", "NP", "VP"):
            return False
        noun = self._head(index - 1)
        pronoun = self._head(index)
        return pronoun.tag == "PRON" and self.breaks[pronoun.position] < PUNCTUATION and bool(noun.dependents("det"))


def _link_object(noun: Node, verb: Node, *, follows_noun: bool) -> None:
    """Hang a noun on the verb before it. Of two objects in a row the first is the recipient: *gave Bo tea*."""
    objects = verb.dependents("dobj", "attr")
    if follows_noun and len(objects) == 1 and objects[0].relation == "dobj":
        objects.pop().relation = "dative"
    if objects:
        noun.attach(verb, "npadvmod")
    else:
        noun.attach(verb, "attr" if verb.key in BE else "dobj")


def _subordinate_relation(verb: Node, *, has_subject: bool) -> str:
    if any(marker.key != "that" for marker in verb.dependents("mark")):
        return "advcl"
    return "ccomp" if has_subject else "xcomp"
