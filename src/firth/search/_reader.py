"""Reading a query: as plain text, or in Lucene's syntax where it has some."""

import re
from collections.abc import Collection as Listed
from collections.abc import Sequence
from itertools import chain, compress, filterfalse, pairwise

from firth._base._errors import InputError
from firth._base._report import note
from firth.search._annotated import units_of
from firth.search._collection import Collection
from firth.search._query import MAX_CHARACTERS, MAX_CLAUSES, Group, Node, QueryText, QueryWord, leaves
from firth.text._characters import is_unspaced
from firth.text._fold import each, fold
from firth.text._scan import SPACE, TIGHT

SYNTAXES = ("auto", "lucene", "plain")

_OPERATORS = r"\b(AND|OR|NOT)\b"
_SYNTAX = re.compile(rf"""["“”„«»:^~*\[{{\\]|\?\w|(?<![^\s(])[-+!]\S|&&|\|\||{_OPERATORS}""")


class UnreadableError(InputError):
    """The text is not in Lucene's syntax, so it may be meant as plain words."""


class QueryReader:
    """`stop_words` are folded. They are left out only where they are optional, and other words remain."""

    def __init__(self, collection: Collection, stop_words: Listed[str]) -> None:
        self.collection, self._stop_words = collection, stop_words
        self._language = collection.analyser.language
        self._terms: dict[str, int] = {}
        self._stopped: set[str] = set()
        self._is_annotated = any(segment.layer_names for segment in collection.segments)

    def read(self, query: str, syntax: str) -> Node:
        if not isinstance(query, str):
            raise InputError(f"A query must be a string, not {repr(query)[:60]}.")
        if len(query) > MAX_CHARACTERS:
            raise InputError(f"A query may have up to {MAX_CHARACTERS:,} characters. This has {len(query):,}.")
        parsed = None if syntax == "plain" else self._parsed(query, syntax == "lucene")
        node = parsed or Group(should=self.without_stop_words(self.optional(query)))
        if len(query) > MAX_CLAUSES and _size(node) > MAX_CLAUSES:
            raise InputError(f"A query may have up to {MAX_CLAUSES:,} distinct clauses. This has {_size(node):,}.")
        return node

    def bags(self, queries: Sequence[str], syntax: str) -> dict[int, list[int]]:
        """A short cut for many queries: the terms of each one that `read` would take as no more than some words."""
        plain = {
            n: query
            for n, query in enumerate(queries)
            if type(query) is str and len(query) <= MAX_CLAUSES
            if syntax == "plain" or (syntax == "auto" and not _SYNTAX.search(query))
        }
        if self._is_annotated:
            return {}
        split = self.collection.index.tokeniser.words_of_all(list(plain.values()))
        self._learn(distinct := list(dict.fromkeys(chain.from_iterable(split))))
        paired, is_stopped = set(filter(_is_character, distinct)), self._stopped.__contains__
        return {
            n: list(map(self._terms.__getitem__, list(filterfalse(is_stopped, words)) or words))
            for n, words in zip(plain, split, strict=True)
            if paired.isdisjoint(words)
        }

    def _parsed(self, query: str, strict: bool) -> Node | None:
        if not query.strip() or not (strict or _SYNTAX.search(query)):
            return None
        from firth.search._lucene import Translator

        try:
            return Translator(self, strict).read(query)
        except UnreadableError as error:
            if strict:
                raise InputError(str(error)) from None
            problem = str(error).splitlines()[0]
            note(f"Searched for the plain words, with no operators or signs, as this is not Lucene's syntax. {problem}")
            return Group(should=self.without_stop_words(self.optional(re.sub(_OPERATORS, " ", query))))

    def optional(self, text: str) -> list[QueryText]:
        """Characters written without spaces are sought in pairs, and alone too unless they are a single pair."""
        units = self._units(text)
        self._learn([word for words, _ in units for word in words])
        runs: list[list[QueryText]] = []
        for words, gap in units:
            if not (runs and gap == TIGHT and _is_character(words[0]) and _is_character(runs[-1][-1].words[0])):
                runs.append([])
            runs[-1].append(self._text(words))
        bag = []
        for run in runs:
            bag += [QueryText(a.slots + b.slots, a.words + b.words) for a, b in pairwise(run)] + run * (len(run) != 2)
        return bag

    def phrase(self, text: str) -> QueryText:
        self._learn(words := [word for unit, _ in self._units(text) for word in unit])
        return self._text(words)

    def _text(self, words: Sequence[str]) -> QueryText:
        return QueryText(tuple(QueryWord(self._terms[word]) for word in words), tuple(words))

    def without_stop_words(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        return tuple([node for node in nodes if not self.is_stop_word(node)] or nodes)

    def is_stop_word(self, node: Node) -> bool:
        return type(node) is QueryText and len(node.words) == 1 and node.words[0] in self._stopped

    def _units(self, text: str) -> list[tuple[tuple[str, ...], int]]:
        """Each word, or the words of a contraction, with the break before it."""
        index, units = self.collection.index, list[tuple[tuple[str, ...], int]]()
        for chunk in text.split() if self._is_annotated else [text]:
            if own := self._is_annotated and units_of(index, chunk):
                units += [(unit, SPACE) for unit in own]
            else:
                units += [((word,), gap) for word, gap in index.tokeniser.split(chunk)]
        return units

    def _learn(self, words: list[str]) -> None:
        self._terms.update(zip(words, self.collection.analyser.terms(words).tolist(), strict=True))
        listed = compress(words, map(self._stop_words.__contains__, each(fold, words, self._language)))
        self._stopped.update(word for word in listed if len(word) == 1 or not word.isupper())  # Not IT or WHO.


def _is_character(word: str) -> bool:
    return len(word) == 1 and is_unspaced(word)


def _size(node: Node) -> int:
    return sum(len(leaf.slots) if isinstance(leaf, QueryText) else 1 for leaf in set(leaves(node)))
