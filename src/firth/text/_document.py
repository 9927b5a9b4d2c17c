"""A document on its way into a store."""

from dataclasses import dataclass, field
from datetime import date

Scalar = str | int | float | bool | date
Value = Scalar | list[Scalar]

MAX_DOCUMENT_BYTES = 1 << 30


@dataclass(slots=True)
class Annotation:
    """An annotator's tokens for one text, punctuation included. `forms`, `spans`, `heads` and each layer
    have one entry a token.

    A span is a token's start and end in the text, in characters. Spans never go backwards, but the words of
    a contraction (German *im*: *in*, *dem*) share one. `sentences` and `paragraphs` hold the index of each
    one's first token. A head is the index of the governing token, or -1. The usual layers are `lemma`, `pos`
    (coarse), `tag` (fine), `dep` and `sense`; an empty string is no value.
    """

    forms: list[str]
    spans: list[tuple[int, int]]
    sentences: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    layers: dict[str, list[str]] = field(default_factory=dict)
    heads: list[int] | None = None


@dataclass(slots=True)
class Document:
    """`fields` are the texts to index, by name and in order. `annotations` replace the tokeniser for the
    fields that they name. A document with no `id` is given the next free number.
    """

    id: str | None
    fields: dict[str, str]
    metadata: dict[str, Value] = field(default_factory=dict)
    annotations: dict[str, Annotation] = field(default_factory=dict)
