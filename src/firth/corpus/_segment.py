"""A segment: some documents with their text, tokens and positional index, in one pack."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, under
from firth.corpus._metadata import decode
from firth.corpus._postings import tally
from firth.store._cache import cached
from firth.store._pack import Pack
from firth.text._document import Value
from firth.text._tokens import Layer

# For more forms than this, one scan of the tokens is quicker than merging their postings.
_MOST_FORMS_MERGED = 1000


class Segment:
    """Some documents in a pack. `live` marks those to use, or is None for all. Positions count the tokens of all.

    Beside the strings `ids` and `metadata` for each document, and `forms` and `keys` for each form, `arrays` holds:

    - `document_passages`: offsets, such that document `i` has the passages from entry `i` up to entry `i + 1`.
    - `passage_bytes` and `passage_tokens`: the like offsets of each passage into `text`, and into the tokens.
    - `passage_fields`: each passage's field, as its number in `fields`.
    - `tokens`, `starts`, `lengths` and `breaks`: each token's form, its bytes in `text`, and the break before it.
    - `postings` and `posting_offsets`: the positions of each form in turn, and where each form's start.
    - `layer.NAME` and `values.NAME`: each token's lemma or tag, as a number, and the strings that those stand for.
    - `heads`: the distance from each token to the one that governs it, if the text was parsed.
    """

    def __init__(self, pack: Pack, live: Array | None = None) -> None:
        arrays = pack.arrays
        self.pack = pack
        self.arrays = arrays
        self.live = None if live is None or live.all() else live
        self.ids = Strings(under("ids", arrays))
        self.metadata = Strings(under("metadata", arrays))
        self.forms = Strings(under("forms", arrays))
        self.keys = Strings(under("keys", arrays))
        self.tokens = arrays["tokens"]
        self.breaks = arrays["breaks"]
        self.text = arrays["text"]
        self.fields: list[str] = pack.details["fields"]
        self.layer_names: list[str] = pack.details["layers"]

    @property
    def fingerprint(self) -> str:
        """The pack's checksum, for the keys of caches."""
        return self.pack.seal["checksum"]

    def cached(self, settings: Hashable, derive: Callable[[], Mapping[str, Indexable]]) -> dict[str, Array]:
        """Return the arrays that `derive` gives, from the store's cache if they are there.

        They must follow from the pack and the settings alone, whichever documents are live.
        """
        return self.pack.memo.get(settings, lambda: cached(self.pack.path.parent, self.fingerprint, settings, derive))

    def passages_of(self, document: int) -> dict[str, int]:
        """Return the document's passage for each of its fields, in order."""
        first, stop = self.arrays["document_passages"][document : document + 2].tolist()
        fields = self.arrays["passage_fields"][first:stop].tolist()
        return {self.fields[field]: passage for passage, field in enumerate(fields, first)}

    def record(self, document: int) -> dict[str, Value]:
        """Return the document as it was stored: its `id`, the text of each field, and then its metadata."""
        record: dict[str, Value] = {"id": self.ids[document]}
        for field, passage in self.passages_of(document).items():
            start, end = self.arrays["passage_bytes"][passage : passage + 2].tolist()
            record[field] = str(self.text[start:end], "utf-8")
        for name, value in decode(self.metadata[document]).items():
            record.setdefault(name, value)
        return record

    @property
    def live_mask(self) -> Array:
        """Whether each document is live."""
        return np.ones(len(self.ids), bool) if self.live is None else self.live

    def keeping(self, documents: Array) -> "Segment":
        """Return this segment with only those of its live documents that the mask marks."""
        return Segment(self.pack, self.live_mask & documents)

    @cached_property
    def document_tokens(self) -> Array:
        """The position at which each document starts, and then the number of tokens."""
        offsets: Array = self.arrays["passage_tokens"][:][self.arrays["document_passages"][:]]
        return offsets

    @property
    def document_count(self) -> int:
        """The number of live documents."""
        return len(self.ids) if self.live is None else int(self.live.sum())

    @property
    def token_count(self) -> int:
        """The number of tokens in live documents."""
        return len(self.tokens) if self.live is None else int(np.diff(self.document_tokens)[self.live].sum())

    def of_live_tokens(self, values: Array) -> Array:
        """Return, from an array with a value for each token, the values of the tokens in live documents."""
        return values if self.live is None else values[np.repeat(self.live, np.diff(self.document_tokens))]

    def form_counts(self) -> Array:
        """Return how often each form occurs in live documents."""
        if self.live is None:
            counts: Array = np.diff(self.arrays["posting_offsets"][:])
            return counts
        return tally(self.of_live_tokens(self.tokens[:]), len(self.forms))

    def layer(self, name: str) -> Layer:
        """Return one of `layer_names`: a lemma or a tag for each token."""
        return Layer(self.layer_values(name), self.arrays[f"layer.{name}"][:])

    def layer_values(self, name: str) -> list[str]:
        """Return a layer's distinct strings, without reading its tokens."""
        return list(Strings(under(f"values.{name}", self.arrays)))

    def documents_at(self, positions: Array) -> Array:
        """Return the document that holds each position."""
        return np.searchsorted(self.document_tokens, positions, "right") - 1

    def passages_at(self, positions: Array) -> Array:
        """Return the passage that holds each position."""
        return np.searchsorted(self.arrays["passage_tokens"][:], positions, "right") - 1

    def positions(self, forms: Iterable[int]) -> Array:
        """Return where any of these forms stands, in order, whether or not its document is live."""
        forms = list(forms)
        if len(forms) > _MOST_FORMS_MERGED:
            return self.positions_of_values(self.tokens[:], forms)
        offsets = self.arrays["posting_offsets"]
        postings = self.arrays["postings"]
        runs = [postings[offsets[form] : offsets[form + 1]] for form in forms]
        return np.sort(np.concatenate([np.empty(0, np.int64), *runs]), kind="stable")

    @staticmethod
    def positions_of_values(ids: Array, wanted: list[int]) -> Array:
        """Return where `ids` has any of the `wanted` values, by scanning it."""
        return np.flatnonzero(np.isin(ids, wanted)) if wanted else np.empty(0, np.int64)

    def live_among(self, positions: Array) -> Array:
        """Return those of the positions that are in live documents."""
        return positions if self.live is None else positions[self.live[self.documents_at(positions)]]
