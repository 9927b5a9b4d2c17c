"""Counting only the documents that were added after a space was built."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from firth._base._arrays import Strings
from firth.contexts._count import count_word_rows, listed_terms, restricted_to_contexts, selected, term_of, text_of
from firth.contexts._recipe import Recipe
from firth.contexts._text import TermText
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.space._rows import Rows


def added_documents(index: Index, recipe: Recipe, counted: int) -> Index:
    """The recipe's documents, other than the index's first `counted`."""
    return selected(index, recipe.where).without([place for _, place in islice(index.places(), counted)])


@dataclass(frozen=True)
class Additions:
    """The terms are those of the whole corpus, so a word that is rare in the new text but not in all of it counts."""

    recipe: Recipe
    lexicon: CorpusLexicon
    whole: TermText
    added: Index

    @classmethod
    def of(cls, index: Index, added: Index, recipe: Recipe) -> "Additions":
        lexicon = CorpusLexicon(selected(index, recipe.where), recipe.terms)
        return cls(recipe, lexicon, text_of(lexicon, recipe), added)

    def count(self) -> Rows:
        """Every word has a row, with its frequency in the whole corpus; or else every added document has."""
        recipe, text = self.recipe, self._text()
        targets = listed_terms(recipe.targets, "targets", self.lexicon, self.whole)
        context_words = listed_terms(recipe.context_words, "context words", self.lexicon, self.whole)
        if recipe.rows != "words":
            rows = count_word_rows(recipe, text, context_words)
            return rows.transposed(rows.column_labels())
        rows, frequencies = count_word_rows(recipe, text, targets), self.whole.stream.frequencies
        pairs = zip(rows.blocks, recipe.contexts, strict=True)
        blocks = [restricted_to_contexts(block, context_words) if kind.is_word else block for block, kind in pairs]
        return replace(rows, frequencies=frequencies if targets is None else frequencies[targets], blocks=blocks)

    def relabelled(self, old: Rows) -> Rows:
        """A term's label is its commonest spelling, which the new text may have changed."""
        blocks = [
            replace(block, contexts=self._labels_now(block.contexts))
            if kind.is_word or self.recipe.rows != "words"
            else block
            for block, kind in zip(old.blocks, self.recipe.contexts, strict=True)
        ]
        return replace(old, blocks=blocks)

    def _labels_now(self, old: Strings) -> Strings:
        labels = self.whole.stream.labels
        current, taken = set(labels), set(old)

        def now(label: str) -> str:
            term = None if label in current else term_of(label, self.lexicon, self.whole)
            return label if term is None or labels[term] in taken else labels[term]

        return Strings.of(map(now, old))

    def _text(self) -> TermText:
        """The end of the stream. Frequencies shrink with it, so that subsampling sees the whole corpus's shares."""
        stream, token = self.whole.stream, self.whole.index.token_count - self.added.token_count
        start = token if stream.starts is None else int(np.count_nonzero(stream.starts[:token]))
        end = replace(
            stream,
            ids=stream.ids[start:].copy(),
            breaks=stream.breaks[start:],
            frequencies=stream.frequencies * (max(len(stream.ids) - start, 1) / len(stream.ids)),
            min_count=0,
            starts=None if stream.starts is None else stream.starts[token:],
            stopped=stream.stopped[stream.stopped >= token] - token,
        )
        return TermText(self.added, end)
