"""From the words of a query to terms, cut and folded as the collection's text was."""

from collections.abc import Container, Sequence
from itertools import chain, filterfalse, pairwise

from firth.search._annotated import units_of
from firth.search._collection import Collection
from firth.search._query import Node, QueryText, QueryWord, is_character
from firth.text._fold import change_all, fold
from firth.text._scan import SPACE, TIGHT


class QueryAnalyser:
    """Makes `QueryText`s of typed words, and knows which are stop words. It knows nothing of operators.

    `stop_words` are folded. They are left out only where they are optional, and other words remain.
    """

    def __init__(self, collection: Collection, stop_words: Container[str]) -> None:
        self.collection = collection
        self.language = collection.analyser.language
        self._stop_words = stop_words
        self._is_annotated = any(segment.layer_names for segment in collection.segments)
        # These two hold words as they were typed. `_learn` fills them.
        self._term_of_word: dict[str, int] = {}
        self._typed_stop_words: set[str] = set()

    def phrase(self, text: str) -> QueryText:
        """Return all the text's words as one phrase, which has no slots if the text has no words."""
        words = [word for unit, _ in self._units(text) for word in unit]
        self._learn(words)
        return self._query_text(words)

    def separate_words(self, text: str) -> list[QueryText]:
        """Return the text's words, each to be sought alone.

        Characters written without spaces are sought in pairs, and alone too unless they are a single pair.
        """
        units = self._units(text)
        self._learn([word for words, _ in units for word in words])
        # A run is some characters with nothing between them, or else one word.
        runs: list[list[QueryText]] = []
        for words, gap in units:
            goes_on = runs and gap == TIGHT and is_character(words[0]) and is_character(runs[-1][-1].words[0])
            if not goes_on:
                runs.append([])
            runs[-1].append(self._query_text(words))
        texts = []
        for run in runs:
            texts += [first.followed_by(second) for first, second in pairwise(run)]
            if len(run) != 2:
                texts += run
        return texts

    def terms_of_all(self, texts: list[str]) -> list[list[int] | None]:
        """Return the terms of each text's `separate_words` less stop words, far faster for many.

        A text gets None if it needs more than single terms, as characters and annotated stores do.
        """
        if self._is_annotated:
            return [None] * len(texts)
        words_by_text = self.collection.index.tokeniser.words_of_all(texts)
        distinct_words = list(dict.fromkeys(chain.from_iterable(words_by_text)))
        self._learn(distinct_words)
        characters = set(filter(is_character, distinct_words))
        is_stop_word = self._typed_stop_words.__contains__
        term_of = self._term_of_word.__getitem__
        terms_by_text: list[list[int] | None] = []
        for words in words_by_text:
            if characters.isdisjoint(words):
                kept = list(filterfalse(is_stop_word, words)) or words
                terms_by_text.append(list(map(term_of, kept)))
            else:
                terms_by_text.append(None)
        return terms_by_text

    def is_stop_word(self, node: Node) -> bool:
        """Return whether the node, which this analyser must have made, is a single stop word."""
        return type(node) is QueryText and len(node.words) == 1 and node.words[0] in self._typed_stop_words

    def without_stop_words(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        """Return the nodes that are not stop words, or all of them if that would leave none."""
        kept = [node for node in nodes if not self.is_stop_word(node)]
        return tuple(kept or nodes)

    def _query_text(self, words: Sequence[str]) -> QueryText:
        return QueryText(tuple(QueryWord(self._term_of_word[word]) for word in words), tuple(words))

    def _units(self, text: str) -> list[tuple[tuple[str, ...], int]]:
        """Return each word, or the words of a contraction, with the break before it."""
        index = self.collection.index
        units: list[tuple[tuple[str, ...], int]] = []
        chunks = text.split() if self._is_annotated else [text]
        for chunk in chunks:
            as_annotated = units_of(index, chunk) if self._is_annotated else None
            if as_annotated:
                units += [(unit, SPACE) for unit in as_annotated]
            else:
                units += [((word,), gap) for word, gap in index.tokeniser.split(chunk)]
        return units

    def _learn(self, words: list[str]) -> None:
        terms = self.collection.analyser.terms(words).tolist()
        self._term_of_word.update(zip(words, terms, strict=True))
        for word, key in zip(words, change_all(fold, words, self.language), strict=True):
            # In capitals, IT and WHO are names.
            if key in self._stop_words and (len(word) == 1 or not word.isupper()):
                self._typed_stop_words.add(word)
