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
from firth.phrases.syntax._guess import guessed_tree
from firth.phrases.syntax._tree import MAX_WORDS, TOO_MANY_WORDS, Tree, checked_phrase
from firth.phrases.syntax._word_classes import WordClasses
from firth.text._annotators import spacy_model
from firth.text._english import CLOSED_CLASS_TAGS, in_full, key_of
from firth.text._scan import SPACE, TIGHT
from firth.text._tokeniser import Tokeniser

_loaded_parser = lru_cache(2)(spacy_model)
_LONGEST_HEADLINE = 5


@dataclass(frozen=True)
class PhraseReader:
    """How typed phrases are split and parsed.

    The first of the `indexes` gives the tokeniser. All give word classes, and any may name a spaCy model to use if
    there is no `parser`. A `lexicon` gives derivations in place of the parse.
    """

    indexes: tuple[Index, ...]
    parser: str | None = None
    lexicon: Lexicon | None = None

    def __post_init__(self) -> None:
        model_name = re.match(r"(?P<language>[a-z]{2})_(core|dep)_", self.parser or "")
        if model_name and self.indexes and model_name["language"] != self.tokeniser.language:
            raise InputError(
                f"The store's language is {self.tokeniser.language}, but {self.parser} parses {model_name['language']}."
            )

    @cached_property
    def tokeniser(self) -> Tokeniser:
        """The first index's tokeniser, or the default."""
        return self.indexes[0].tokeniser if self.indexes else Tokeniser()

    def split(self, text: str) -> tuple[list[str], list[int]]:
        """Return the words, and the break before each, which is tight only for a hyphen.

        English contractions are written out, so that *doesn't* is two words.
        """
        words: list[str] = []
        breaks: list[int] = []
        previous_end = 0
        for token, break_before in self.tokeniser.split(text):
            start = text.find(token, previous_end)
            follows_hyphen = words and text[previous_end:start] == "-"
            token_words = in_full(token) if self.tokeniser.language == "en" else [token]
            words += token_words
            breaks.append(TIGHT if follows_hyphen else max(break_before, SPACE))
            breaks += [SPACE] * (len(token_words) - 1)
            previous_end = start + len(token)
        return words, breaks

    def tree(self, text: str) -> Tree:
        """Return the text's tree: parsed if there is a parser, or else guessed in English, or else in word order."""
        words, breaks = self.split(text)
        tree = self._tree_of_words(text, words, breaks)
        if words and not tree.nodes:
            # A parse drops symbols as it does punctuation, but an emoji may have a vector, and be all that there is.
            return Tree(Tree.in_order(words).nodes, tree.source)
        return tree

    def _tree_of_words(self, text: str, words: list[str], breaks: list[int]) -> Tree:
        is_english = self.tokeniser.language == "en"
        # Parsers learn from full sentences, and read "man bites dog" as three nouns.
        is_better_guessed = is_english and self.indexes and _is_headline(words)
        model = self.parser or next((index.annotator for index in self.indexes if index.annotator), None)
        if model and not is_better_guessed:
            annotation = _loaded_parser(model)(text)
            # A store's annotator may only tag. A parser that was asked for must parse.
            if annotation.heads is not None or self.parser:
                return tree_of(annotation)
        if is_english:
            return guessed_tree(words, breaks, WordClasses(*self.indexes))
        return Tree.in_order(words)


def _is_headline(words: list[str]) -> bool:
    """Return whether there are only a few words, with no function word but *by*."""
    return len(words) <= _LONGEST_HEADLINE and all(
        key == "by" or key not in CLOSED_CLASS_TAGS for key in map(key_of, words)
    )


class Phrase:
    """A typed phrase: its tidied `text` and its `words`. It is parsed only if a method asks for its syntax."""

    def __init__(self, text: object, reader: PhraseReader) -> None:
        self.text = checked_phrase(text)
        self._reader = reader
        self.words, _ = reader.split(self.text)
        if len(self.words) > MAX_WORDS:
            raise InputError(TOO_MANY_WORDS)

    @cached_property
    def tree(self) -> Tree:
        """Its dependency tree."""
        return self._reader.tree(self.text)

    def derivations(self, k: int, result: str | None = None) -> list[Derivation]:
        """Return up to `k` of the lexicon's reductions to the type `result`, or with no lexicon, that of the tree."""
        if self._reader.lexicon:
            return self._reader.lexicon.derive(self.text, k, result=result)
        if result is not None:
            raise InputError("A type to reduce to is for a lexicon. A parse has its own.")
        return [derivation_of(self.tree)]
