"""Stretches of text as the contexts of the words in them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._term_text import TermText
from firth.text import _scan
from firth.text._tokens import Layer


@dataclass(frozen=True)
class TextUnit(Context):
    """A kind of context of which each token has just one: the stretch of text that it is in."""

    @property
    def is_word(self) -> bool:
        """Internal: see `Context`."""
        return False


@dataclass(frozen=True)
class Documents(TextUnit):
    """The document that a word is in.

    - `by`: documents with the same value in this column are one context, such as an author's works.
    - `split`: a column to keep apart within those. Translations `by="story", split="language"` make a
      term–document–language tensor.

    >>> import firth
    >>> texts = [{"text": "red fox", "author": "Ann"}, {"text": "red hen", "author": "Ann"}]
    >>> corpus = firth.Corpus.build("farm.firth", texts=texts, space=False)
    >>> counts = corpus.count(firth.contexts.Documents(by="author"))
    >>> counts.rows, counts.columns, counts.matrix.toarray().tolist()
    (['red', 'fox', 'hen'], ['Ann'], [[2.0], [1.0], [1.0]])
    """

    _spec = "document"

    by: str | None = None
    _: KW_ONLY
    split: str | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(column, str | None) for column in (self.by, self.split)):
            raise InputError(f"by and split each name one metadata column, not {self.by!r} and {self.split!r}.")

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`. A slot is a value of the column `split`."""
        from firth.corpus._where import column_values

        group_names = column_values(text.index, self.by) if self.by else text.document_ids
        # The documents with no value are numbered last, past the contexts.
        has_name = np.array([bool(name) for name in group_names], bool)
        groups = Layer.of([*(name for name in group_names if name), ""])
        group_ids = np.full(len(group_names), groups.ids[-1])
        group_ids[has_name] = groups.ids[:-1]
        slot_names = column_values(text.index, self.split) if self.split else [""] * len(group_names)
        slots = Layer.of(slot_names).sorted()
        tokens = text.tokens

        def batches(positions: Array) -> Iterator[EventBatch]:
            documents = text.documents_of(tokens[positions])
            yield _one_event_each(positions, contexts=group_ids[documents], slots=slots.ids[documents])

        return Events(
            batches,
            context_labels=groups.values[:-1],
            per_token=1,
            slot_count=len(slots.values),
            slot_name=slots.values.__getitem__,
            slots_matter=bool(self.split),
        )


@dataclass(frozen=True)
class Paragraphs(TextUnit):
    """The paragraph that a word is in.

    It is named by its document's id and its number there, as in `a.txt#3`.
    """

    _spec = "paragraph"

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`."""
        return _events_in_parts(text, _scan.PARAGRAPH)


@dataclass(frozen=True)
class Sentences(TextUnit):
    """The sentence that a word is in.

    It is named by its document's id and its number there.

    >>> import firth
    >>> corpus = firth.Corpus.build("farm.firth", texts=[{"id": "a", "text": "Foxes run. Hens hide."}], space=False)
    >>> corpus.count(firth.contexts.Sentences()).columns
    ['a#1', 'a#2']
    """

    _spec = "sentence"

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`."""
        return _events_in_parts(text, _scan.SENTENCE)


def _events_in_parts(text: TermText, boundary: int) -> Events:
    """Return events whose contexts are the parts of documents, cut at each break as strong as `boundary`."""
    starts = np.union1d(np.flatnonzero(text.per_token("breaks") >= boundary), text.document_tokens)[:-1]
    documents = text.documents_of(starts)
    first_parts = offsets_of(np.bincount(documents))
    numbers = np.arange(len(starts)) - first_parts[documents] + 1
    ids = text.document_ids
    names = [f"{ids[document]}#{number}" for document, number in zip(documents.tolist(), numbers.tolist(), strict=True)]
    tokens = text.tokens

    def batches(positions: Array) -> Iterator[EventBatch]:
        parts = np.searchsorted(starts, tokens[positions], "right") - 1
        yield _one_event_each(positions, contexts=parts, slots=np.zeros(len(positions), np.int64))

    return Events(batches, context_labels=names, per_token=1)


def _one_event_each(positions: Array, *, contexts: Array, slots: Array) -> EventBatch:
    """Return a batch in which each token has one event, and is its own partner."""
    return EventBatch(
        origins=np.arange(len(positions)),
        partners=positions,
        contexts=contexts,
        slots=slots,
        weights=np.ones(len(positions)),
    )
