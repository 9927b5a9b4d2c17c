"""Tokenised documents in memory, and the arrays that they become in a segment's pack."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, offsets_of, prefixed
from firth.corpus._postings import invert, renumber
from firth.corpus._segment import Segment
from firth.text._fold import change_all, fold
from firth.text._scan import DOCUMENT
from firth.text._tokens import Layer, Tokens


@dataclass
class DocumentBatch:
    """Some documents, tokenised.

    `ids`, `metadata` (as JSON) and `passage_counts` have an entry for each document. `fields` names the field of each
    passage, and `tokens` holds the passages end to end.
    """

    ids: list[str]
    metadata: list[str]
    passage_counts: Array
    fields: Layer
    tokens: Tokens

    @classmethod
    def of(cls, segment: Segment) -> "DocumentBatch":
        """Read a segment's live documents back into memory."""
        arrays = segment.arrays
        tokens = Tokens(
            text=segment.text[:],
            passage_bytes=arrays["passage_bytes"][:],
            passage_tokens=arrays["passage_tokens"][:],
            forms=Layer(list(segment.forms), segment.tokens[:]),
            starts=arrays["starts"][:],
            lengths=arrays["lengths"][:],
            breaks=segment.breaks[:],
            layers={name: segment.layer(name) for name in segment.layer_names},
            heads=arrays["heads"][:] if "heads" in arrays else None,
        )
        every_document = cls(
            ids=list(segment.ids),
            metadata=list(segment.metadata),
            passage_counts=np.diff(arrays["document_passages"][:]),
            fields=Layer(segment.fields, arrays["passage_fields"][:]),
            tokens=tokens,
        )
        return every_document.keeping(segment.live_mask)

    @classmethod
    def joining(cls, batches: Sequence["DocumentBatch"]) -> "DocumentBatch":
        """Return the batches' documents as one batch, in order."""
        return cls(
            ids=[id_ for batch in batches for id_ in batch.ids],
            metadata=[record for batch in batches for record in batch.metadata],
            passage_counts=np.concatenate([batch.passage_counts for batch in batches]),
            fields=Layer.joining([batch.fields for batch in batches]),
            tokens=Tokens.joining([batch.tokens for batch in batches]),
        )

    def keeping(self, documents: Array) -> "DocumentBatch":
        """Return a batch of the documents that the mask marks."""
        passages = np.repeat(documents, self.passage_counts)
        return DocumentBatch(
            ids=list(compress(self.ids, documents)),
            metadata=list(compress(self.metadata, documents)),
            passage_counts=self.passage_counts[documents],
            fields=self.fields.keeping(passages),
            tokens=self.tokens.keeping(passages),
        )

    def packed(self, language: str) -> tuple[dict[str, Indexable], dict[str, Any]]:
        """Return the arrays and details of a pack that holds these documents. `Segment` describes them.

        Forms are sorted by key, so that one search finds all spellings of a word.
        """
        tokens = self.tokens
        keys = change_all(fold, tokens.forms.values, language)
        by_key = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
        token_forms = tokens.forms.ids.copy()
        renumber(token_forms, np.argsort(by_key).astype(np.int32))
        posting_offsets, postings = invert(token_forms, len(keys))

        document_passages = offsets_of(self.passage_counts)
        first_tokens = tokens.passage_tokens[document_passages]
        tokens.breaks[first_tokens[first_tokens < len(tokens)]] = DOCUMENT

        arrays: dict[str, Indexable] = {
            "document_passages": document_passages,
            "passage_fields": self.fields.ids,
            "passage_bytes": tokens.passage_bytes,
            "passage_tokens": tokens.passage_tokens,
            "text": tokens.text,
            "tokens": token_forms,
            "starts": tokens.starts,
            "lengths": tokens.lengths,
            "breaks": tokens.breaks,
            "posting_offsets": posting_offsets,
            "postings": postings,
        }
        arrays |= prefixed("forms", Strings.of(tokens.forms.values).reordered(by_key).arrays)
        arrays |= prefixed("keys", Strings.of(keys).reordered(by_key).arrays)
        for name, layer in tokens.layers.items():
            arrays[f"layer.{name}"] = layer.ids
        if tokens.heads is not None:
            arrays["heads"] = tokens.heads
        arrays |= prefixed("ids", Strings.of(self.ids).arrays)
        arrays |= prefixed("metadata", Strings.of(self.metadata).arrays)
        for name, layer in tokens.layers.items():
            arrays |= prefixed(f"values.{name}", Strings.of(layer.values).arrays)
        return arrays, {"fields": self.fields.values, "layers": list(tokens.layers)}
