"""A shard: documents that have been read, and wait to be tokenised together into one segment."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from firth._base._errors import InputError
from firth._runtime._budget import require
from firth.corpus import _metadata
from firth.corpus._batch import DocumentBatch
from firth.text._annotated import annotated_tokens
from firth.text._annotators import Annotator
from firth.text._document import MAX_DOCUMENT_BYTES, Document
from firth.text._tokeniser import Tokeniser
from firth.text._tokens import Layer, Tokens

# The bytes of memory that it takes to index one byte of text.
WORK_FOR_A_BYTE = 16
# A document up to this size fits in any budget.
_SHORT_DOCUMENT_BYTES = 1 << 20
# What each document counts for beyond its text, so that a shard of tiny ones is bounded too.
_BYTES_PER_RECORD = 100


@dataclass
class DocumentShard:
    """`ids`, `metadata` and `passage_counts` have an entry for each document; `fields` and `passages`, each passage.

    A passage is UTF-8, or its tokens if it came annotated. `size` is the whole in bytes, roughly.
    """

    ids: list[str] = field(default_factory=list)
    metadata: list[str] = field(default_factory=list)
    passage_counts: list[int] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    passages: list[bytes | Tokens] = field(default_factory=list)
    size: int = 0

    def append(self, id_: str, document: Document, tokeniser: Tokeniser) -> None:
        """Add a document, unless it is not valid text or is too large."""
        record = _metadata.encode(document.metadata)
        fields = document.fields or {"text": ""}
        try:
            passages: list[Any] = list(map(str.encode, fields.values()))
            size = sum(map(len, passages), len((id_ + record).encode()))
        except UnicodeEncodeError as error:
            near = error.object[max(0, error.start - 20) : error.end]
            raise InputError(f"The document {id_!r} holds half a surrogate pair, at the end of {near!r}.") from None
        if size > MAX_DOCUMENT_BYTES:
            raise InputError(f"The document {id_} is over the limit of 1 GiB. Split it into several.")
        if size > _SHORT_DOCUMENT_BYTES:
            require(size * WORK_FOR_A_BYTE, f"The document {id_}", "divide it, as --split paragraph does")
        if document.annotations:
            for number, name in enumerate(fields):
                annotation = document.annotations.get(name)
                if annotation:
                    passages[number] = annotated_tokens(passages[number], annotation, tokeniser, id_)
        self.passages += passages
        self.ids.append(id_)
        self.metadata.append(record)
        self.passage_counts.append(len(fields))
        self.fields += fields
        self.size += size + _BYTES_PER_RECORD

    def tokenised(self, tokeniser: Tokeniser, annotate: Annotator | None) -> DocumentBatch:
        """Return the documents with their tokens. The shard gives up its passages, to free their memory."""
        passage_counts = np.array(self.passage_counts)
        passage_ids = np.repeat(np.array(self.ids, object), passage_counts).tolist()
        if annotate:
            for number, passage in enumerate(self.passages):
                if isinstance(passage, bytes) and passage:
                    annotation = annotate(passage.decode())
                    self.passages[number] = annotated_tokens(passage, annotation, tokeniser, passage_ids[number])

        # Each run of passages that are still bytes is tokenised in one call.
        parts: list[Tokens] = []
        start = 0
        for kind, group in groupby(self.passages, type):
            run: list[Any] = list(group)
            if kind is bytes:
                parts.append(tokeniser.tokenise(run, passage_ids[start : start + len(run)]))
            else:
                parts += run
            start += len(run)
        self.passages.clear()
        return DocumentBatch(self.ids, self.metadata, passage_counts, Layer.of(self.fields), Tokens.joining(parts))
