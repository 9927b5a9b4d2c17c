"""A document on its way into a store."""

from dataclasses import dataclass, field
from datetime import date

Scalar = str | int | float | bool | date
Value = Scalar | list[Scalar]

MAX_DOCUMENT_BYTES = 1 << 30


@dataclass(slots=True)
class Annotation:
    """An annotator's tokens for one text, punctuation included.

    - `forms`: each token's spelling.
    - `spans`: each token's start and end in the text, in characters. Spans never go backwards, but the words of
      a contraction (German *im*: *in*, *dem*) share one.
    - `sentences`, `paragraphs`: the index of the first token of each.
    - `layers`: a string for each token, under the layer's name; an empty string is no value. The usual layers are
      `lemma`, `pos` (coarse), `tag` (fine), `dep` and `sense`.
    - `heads`: for each token, the index of the token that governs it, or -1.
    """

    forms: list[str]
    spans: list[tuple[int, int]]
    sentences: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    layers: dict[str, list[str]] = field(default_factory=dict)
    heads: list[int] | None = None


@dataclass(slots=True)
class Document:
    """One document, as a reader hands it to the indexer.

    - `id`: a document with none is given the next free number.
    - `fields`: the texts to index, by name and in order.
    - `metadata`: the value in each column.
    - `annotations`: these replace the tokeniser for the fields that they name.
    """

    id: str | None
    fields: dict[str, str]
    metadata: dict[str, Value] = field(default_factory=dict)
    annotations: dict[str, Annotation] = field(default_factory=dict)
