"""Tokenised documents in memory, and the arrays that they become in a segment's pack."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, offsets_of, prefixed
from firth.corpus._postings import invert, renumber
from firth.text._fold import each, fold
from firth.text._scan import DOCUMENT
from firth.text._tokens import Layer, Tokens


@dataclass
class DocumentBatch:
    """A document has one passage for each of its fields."""

    ids: list[str]
    metadata: list[str]
    passage_counts: Array
    fields: Layer
    tokens: Tokens

    @classmethod
    def joining(cls, batches: Sequence["DocumentBatch"]) -> "DocumentBatch":
        return cls(
            [document for batch in batches for document in batch.ids],
            [record for batch in batches for record in batch.metadata],
            np.concatenate([batch.passage_counts for batch in batches]),
            Layer.joining([batch.fields for batch in batches]),
            Tokens.joining([batch.tokens for batch in batches]),
        )

    def keeping(self, documents: Array) -> "DocumentBatch":
        passages = np.repeat(documents, self.passage_counts)
        return DocumentBatch(
            list(compress(self.ids, documents)),
            list(compress(self.metadata, documents)),
            self.passage_counts[documents],
            self.fields.keeping(passages),
            self.tokens.keeping(passages),
        )

    def packed(self, language: str) -> tuple[dict[str, Indexable], dict[str, Any]]:
        """Arrays and details. Forms are sorted by key, so that one search finds all spellings of a word."""
        tokens = self.tokens
        keys = each(fold, tokens.forms.values, language)
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
        ids = tokens.forms.ids.copy()
        renumber(ids, np.argsort(order).astype(np.int32))
        posting_offsets, postings = invert(ids, len(keys))
        document_passages = offsets_of(self.passage_counts)
        firsts = tokens.passage_tokens[document_passages]
        tokens.breaks[firsts[firsts < len(tokens)]] = DOCUMENT
        arrays: dict[str, Indexable] = {
            "document_passages": document_passages,
            "passage_fields": self.fields.ids,
            "passage_bytes": tokens.passage_bytes,
            "passage_tokens": tokens.passage_tokens,
            "text": tokens.text,
            "tokens": ids,
            "starts": tokens.starts,
            "lengths": tokens.lengths,
            "breaks": tokens.breaks,
            "posting_offsets": posting_offsets,
            "postings": postings,
        }
        strings = {
            "ids": self.ids,
            "metadata": self.metadata,
        }
        for name, values in (("forms", tokens.forms.values), ("keys", keys)):
            arrays |= prefixed(name, Strings.of(values).reordered(order).arrays)
        for name, layer in tokens.layers.items():
            arrays[f"layer.{name}"] = layer.ids
            strings[f"values.{name}"] = layer.values
        if tokens.heads is not None:
            arrays["heads"] = tokens.heads
        for name, values in strings.items():
            arrays |= prefixed(name, Strings.of(values).arrays)
        return arrays, {"fields": self.fields.values, "layers": list(tokens.layers)}
