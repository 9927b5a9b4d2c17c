"""Counting only the documents that were added after a space was built."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from firth._base._arrays import Strings
from firth.contexts._count import count_word_rows, listed_terms, restricted_to_contexts, sub_corpus, term_of, text_of
from firth.contexts._recipe import Recipe
from firth.contexts._term_text import TermText
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.space._rows import Rows


def added_documents(index: Index, recipe: Recipe, counted: int) -> Index:
    """Return the index of the recipe's documents, other than the first `counted` in the store."""
    return sub_corpus(index, recipe.where).without([place for _, place in islice(index.places(), counted)])


@dataclass(frozen=True)
class Additions:
    """The `added` documents, read with the terms of the `whole` corpus.

    So a word that is rare in the new text, but not in all of it, is counted.
    """

    recipe: Recipe
    lexicon: CorpusLexicon
    whole: TermText
    added: Index

    @classmethod
    def of(cls, index: Index, added: Index, recipe: Recipe) -> "Additions":
        """Read `added`, which must be the last documents of `index`, as the recipe does."""
        lexicon = CorpusLexicon(sub_corpus(index, recipe.where), recipe.terms)
        return cls(recipe, lexicon, text_of(lexicon, recipe), added)

    def count(self) -> Rows:
        """Count the added text. Every word has a row, with its frequency in the whole corpus; or each new unit has."""
        recipe = self.recipe
        text = self._added_text()
        targets = listed_terms(recipe.targets, "targets", self.lexicon, self.whole)
        context_words = listed_terms(recipe.context_words, "context words", self.lexicon, self.whole)
        if recipe.rows != "words":
            rows = count_word_rows(recipe, text, context_words)
            return rows.transposed(rows.column_labels())
        rows = count_word_rows(recipe, text, targets)
        blocks = [
            restricted_to_contexts(block, context_words) if context.is_word else block
            for block, context in zip(rows.blocks, recipe.contexts, strict=True)
        ]
        frequencies = self.whole.stream.frequencies
        return replace(rows, frequencies=frequencies if targets is None else frequencies[targets], blocks=blocks)

    def relabelled(self, old: Rows) -> Rows:
        """Return old rows with their columns' present labels. A term's is its commonest spelling, which may change."""
        blocks = []
        for block, context in zip(old.blocks, self.recipe.contexts, strict=True):
            columns_are_terms = context.is_word or self.recipe.rows != "words"
            blocks.append(replace(block, contexts=self._labels_now(block.contexts)) if columns_are_terms else block)
        return replace(old, blocks=blocks)

    def _labels_now(self, old: Strings) -> Strings:
        labels = self.whole.stream.labels
        current = set(labels)
        taken = set(old)

        def label_now(label: str) -> str:
            term = None if label in current else term_of(label, self.lexicon, self.whole)
            return label if term is None or labels[term] in taken else labels[term]

        return Strings.of(map(label_now, old))

    def _added_text(self) -> TermText:
        """Return the end of the stream. Frequencies shrink with it, so subsampling sees the whole corpus's shares."""
        stream = self.whole.stream
        first_token = self.whole.index.token_count - self.added.token_count
        start = first_token if stream.starts is None else int(np.count_nonzero(stream.starts[:first_token]))
        end = replace(
            stream,
            ids=stream.ids[start:].copy(),
            breaks=stream.breaks[start:],
            frequencies=stream.frequencies * (max(len(stream.ids) - start, 1) / len(stream.ids)),
            min_count=0,
            starts=None if stream.starts is None else stream.starts[first_token:],
            stopped=stream.stopped[stream.stopped >= first_token] - first_token,
        )
        return TermText(self.added, end)
