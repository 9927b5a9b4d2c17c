"""From a typed phrase to its words, its tree and its derivation."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from firth._base._errors import InputError
from firth.corpus._index import Index
from firth.phrases.grammar._derivation import Derivation
from firth.phrases.grammar._lexicon import Lexicon
from firth.phrases.grammar._typing import derivation_of
from firth.phrases.syntax._annotations import tree_of
from firth.phrases.syntax._classes import Classes
from firth.phrases.syntax._guess import guess
from firth.phrases.syntax._tree import MAX_WORDS, Tree, checked_phrase
from firth.text._annotators import spacy_model
from firth.text._english import CLOSED, in_full, key_of
from firth.text._scan import SPACE, TIGHT
from firth.text._tokeniser import Tokeniser

_parser = lru_cache(2)(spacy_model)
_LONGEST_HEADLINE = 5


@dataclass(frozen=True)
class PhraseReader:
    """The first of the `indexes` gives the tokeniser. All give word classes, and any may name a parser."""

    indexes: tuple[Index, ...]
    parser: str | None = None
    lexicon: Lexicon | None = None

    def __post_init__(self) -> None:
        named = re.match(r"([a-z]{2})_(core|dep)_", self.parser or "")
        if named and self.indexes and named[1] != self.tokeniser.language:
            raise InputError(f"The store's language is {self.tokeniser.language}, but {self.parser} parses {named[1]}.")

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return self.indexes[0].tokeniser if self.indexes else Tokeniser()

    def split(self, text: str) -> list[tuple[str, int]]:
        """The words, each with the break before it. In English, that is tight for a hyphen."""
        found, at = list[tuple[str, int]](), 0
        for word, gap in self.tokeniser.split(text):
            start = text.find(word, at)
            first, *rest = in_full(word) if self.tokeniser.language == "en" else [word]
            found += [
                (first, TIGHT if found and text[at:start] == "-" else max(gap, SPACE)),
                *((w, SPACE) for w in rest),
            ]
            at = start + len(word)
        return found

    def tree(self, text: str) -> Tree:
        words, breaks = zip(*split, strict=True) if (split := self.split(text)) else ((), ())
        is_english = self.tokeniser.language == "en"
        # Parsers learn from full sentences, and read "man bites dog" as three nouns.
        is_headline = len(words) <= _LONGEST_HEADLINE and CLOSED.keys() & map(key_of, words) <= {"by"}
        model = self.parser or next((index.annotator for index in self.indexes if index.annotator), None)
        if model and not (is_english and is_headline and self.indexes):
            annotation = _parser(model)(text)
            if annotation.heads is not None or self.parser:
                return tree_of(annotation)
        return guess(words, breaks, Classes(*self.indexes)) if is_english else Tree.in_order(words)


class Phrase:
    def __init__(self, text: object, reader: PhraseReader) -> None:
        self.text, self._reader = checked_phrase(text), reader
        self.words = [word for word, _ in reader.split(self.text)]
        if len(self.words) > MAX_WORDS:
            raise InputError(f"A phrase has at most {MAX_WORDS} words. For whole texts, use a space of documents.")

    @cached_property
    def tree(self) -> Tree:
        return self._reader.tree(self.text)

    def derivations(self, k: int, result: str | None = None) -> list[Derivation]:
        if self._reader.lexicon:
            return self._reader.lexicon.derive(self.text, k, result=result)
        if result is not None:
            raise InputError("A type to reduce to is for a lexicon. A parse has its own.")
        return [derivation_of(self.tree)]
