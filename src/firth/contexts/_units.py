"""Stretches of text as the contexts of the words in them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._text import TermText
from firth.text import _scan
from firth.text._tokens import Layer


@dataclass(frozen=True)
class Unit(Context):
    @property
    def is_word(self) -> bool:
        return False


@dataclass(frozen=True)
class Documents(Unit):
    """The document that a word is in.

    - `by`: documents with the same value in this column are one context, such as an author's works.
    - `split`: a column to keep apart within those. Translations `by="story", split="language"` make a
      term–document–language tensor.
    """

    _spec = "document"

    by: str | None = None
    _: KW_ONLY
    split: str | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(column, str | None) for column in (self.by, self.split)):
            raise InputError(f"by and split each name one metadata column, not {self.by!r} and {self.split!r}.")

    def _events(self, text: TermText) -> Events:
        from firth.corpus._where import column_values

        names = column_values(text.index, self.by) if self.by else text.document_ids
        groups = Layer.of([*filter(None, names), ""])
        contexts = np.full(len(names), groups.ids[-1])
        contexts[np.flatnonzero(list(map(bool, names)))] = groups.ids[:-1]
        slots = Layer.of(column_values(text.index, self.split) if self.split else [""] * len(names)).sorted()
        tokens = text.tokens

        def at(positions: Array) -> Iterator[EventBatch]:
            documents, which = text.documents_of(tokens[positions]), np.arange(len(positions))
            yield EventBatch(which, positions, contexts[documents], slots.ids[documents], np.ones(len(which)))

        return Events(at, groups.values[:-1], 1, len(slots.values), slots.values.__getitem__, bool(self.split))


def _parts(text: TermText, boundary: int) -> Events:
    """A part is named by its document and its number there: `a.txt#3`."""
    starts = np.union1d(np.flatnonzero(text.per_token("breaks") >= boundary), text.document_tokens)[:-1]
    documents, tokens = text.documents_of(starts), text.tokens
    numbers = np.arange(len(starts)) - offsets_of(np.bincount(documents))[documents] + 1
    ids = text.document_ids
    names = [f"{ids[document]}#{number}" for document, number in zip(documents.tolist(), numbers.tolist(), strict=True)]

    def at(positions: Array) -> Iterator[EventBatch]:
        parts, which = np.searchsorted(starts, tokens[positions], "right") - 1, np.arange(len(positions))
        yield EventBatch(which, positions, parts, np.zeros_like(which), np.ones(len(which)))

    return Events(at, names, 1)


@dataclass(frozen=True)
class Paragraphs(Unit):
    """The paragraph that a word is in."""

    _spec = "paragraph"

    def _events(self, text: TermText) -> Events:
        return _parts(text, _scan.PARAGRAPH)


@dataclass(frozen=True)
class Sentences(Unit):
    """The sentence that a word is in."""

    _spec = "sentence"

    def _events(self, text: TermText) -> Events:
        return _parts(text, _scan.SENTENCE)
