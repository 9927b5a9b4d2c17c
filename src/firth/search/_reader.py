"""Reading a query: as plain text, or in Lucene's syntax where it has some."""

import re
from collections.abc import Collection as Listed
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from firth._errors import InputError
from firth._report import note
from firth.search._collection import Collection
from firth.search._query import MAX_CHARACTERS, MAX_CLAUSES, Group, Node, Text, Word, leaves
from firth.text._characters import is_unspaced
from firth.text._fold import fold
from firth.text._scan import TIGHT

SYNTAXES = ("auto", "lucene", "plain")

_SYNTAX = re.compile(r"""["“”„«»:^~*\[{\\]|\?\w|(?<![^\s(])[-+!]\S|&&|\|\||\b(AND|OR|NOT)\b""")
_EDGES = "\"'“”‘’«».,;:!?()[]"


class UnreadableError(InputError):
    """The text is not in Lucene's syntax, so it may be meant as plain words."""


class Reader:
    """`stop_words` are folded. They are left out only where they are optional, and other words remain."""

    def __init__(self, collection: Collection, stop_words: Listed[str]) -> None:
        self.collection, self._stop_words = collection, stop_words
        self._language = collection.analyser.language
        self._texts: dict[str, Text] = {}
        self._stopped: set[str] = set()
        self._is_annotated = any(segment.layer_names for segment in collection.segments)

    def read(self, query: str, syntax: str) -> Node:
        return self.read_all([query], syntax)[0]

    def read_all(self, queries: Sequence[str], syntax: str) -> list[Node]:
        for query in queries:
            if not isinstance(query, str):
                raise InputError(f"A query must be a string, not {repr(query)[:60]}.")
            if len(query) > MAX_CHARACTERS:
                raise InputError(f"A query may have up to {MAX_CHARACTERS:,} characters. This has {len(query):,}.")
        parsed = [None if syntax == "plain" else self._parsed(query, syntax == "lucene") for query in queries]
        split = self._split([query for query, node in zip(queries, parsed, strict=True) if node is None])
        self._learn([word for words in split for word, _ in words])
        bags = (Group(should=self.without_stop_words(self._bag(words))) for words in split)
        nodes = [node or next(bags) for node in parsed]
        for query, node in zip(queries, nodes, strict=True):
            if len(query) > MAX_CLAUSES and _size(node) > MAX_CLAUSES:
                raise InputError(f"A query may have up to {MAX_CLAUSES:,} distinct clauses. This has {_size(node):,}.")
        return nodes

    def _parsed(self, query: str, strict: bool) -> Node | None:
        if not query.strip() or not (strict or _SYNTAX.search(query)):
            return None
        from firth.search._lucene import Translator

        try:
            return Translator(self, strict).read(query)
        except UnreadableError as error:
            if strict:
                raise InputError(str(error)) from None
            note(f"Searched for the plain words, because this is not Lucene's syntax. {str(error).splitlines()[0]}")
            return None

    def optional(self, text: str) -> list[Text]:
        (words,) = self._split([text])
        self._learn([word for word, _ in words])
        return self._bag(words)

    def phrase(self, text: str) -> Text:
        words = [word for word, _ in self._split([text])[0]]
        self._learn(words)
        return Text(tuple(self._texts[word].slots[0] for word in words), tuple(words))

    def without_stop_words(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        return tuple([node for node in nodes if not self.is_stop_word(node)] or nodes)

    def is_stop_word(self, node: Node) -> bool:
        return type(node) is Text and len(node.words) == 1 and node.words[0] in self._stopped

    def _split(self, texts: Sequence[str]) -> list[list[tuple[str, int]]]:
        tokeniser = self.collection.index.tokeniser
        if not self._is_annotated:
            return tokeniser.split_all(texts)
        # An annotator may have left C++ or U.S. whole.
        return [
            [word for chunk in text.split() for word in self._whole(chunk) or tokeniser.split(chunk)] for text in texts
        ]

    def _whole(self, chunk: str) -> list[tuple[str, int]]:
        for word in filter(None, (chunk, chunk.rstrip(_EDGES.replace(".", "")), chunk.strip(_EDGES))):
            if any(segment.keys.equal_to(fold(word, self._language)) for segment in self.collection.segments):
                return [(word, TIGHT + 1)]
        return []

    def _learn(self, words: list[str]) -> None:
        new = [word for word in dict.fromkeys(words) if word not in self._texts]
        for word, term in zip(new, self.collection.analyser.terms(new).tolist(), strict=True):
            self._texts[word] = Text((Word(term),), (word,))
            is_acronym = len(word) > 1 and word.isupper()  # IT, WHO
            if not is_acronym and fold(word, self._language) in self._stop_words:
                self._stopped.add(word)

    def _bag(self, words: list[tuple[str, int]]) -> list[Text]:
        """Characters written without spaces are sought in pairs, and alone too unless they are a single pair."""
        texts = [self._texts[word] for word, _ in words]
        if all(word.isascii() for word, _ in words):
            return texts
        is_character = np.array([len(word) == 1 and is_unspaced(word) for word, _ in words])
        goes_on = is_character & np.roll(is_character, 1) & [gap == TIGHT for _, gap in words]
        bag = []
        for _, places in groupby(range(len(words)), np.cumsum(~goes_on).__getitem__):
            run = [texts[at] for at in places]
            bag += [Text(a.slots + b.slots, a.words + b.words) for a, b in pairwise(run)] + run * (len(run) != 2)
        return bag


def _size(node: Node) -> int:
    return sum(len(leaf.slots) if isinstance(leaf, Text) else 1 for leaf in set(leaves(node)))
