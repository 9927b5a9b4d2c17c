"""A segment: some documents with their text, tokens and positional index, in one pack."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, under
from firth.corpus._metadata import decode
from firth.corpus._postings import tally
from firth.store._cache import cached
from firth.store._pack import Pack
from firth.text._document import Value
from firth.text._tokens import Layer


class Segment:
    """`live` marks the documents to use, or is None for all. Positions count the tokens of all of them."""

    def __init__(self, pack: Pack, live: Array | None = None) -> None:
        self.pack, self.live = pack, None if live is None or live.all() else live
        arrays = self.arrays = pack.arrays
        self.ids, self.metadata = Strings(under("ids", arrays)), Strings(under("metadata", arrays))
        self.forms, self.keys = Strings(under("forms", arrays)), Strings(under("keys", arrays))
        self.tokens, self.breaks, self.text = arrays["tokens"], arrays["breaks"], arrays["text"]
        self.fields: list[str] = pack.details["fields"]
        self.layer_names: list[str] = pack.details["layers"]

    @property
    def basis(self) -> str:
        return self.pack.seal["checksum"]

    def cached(self, settings: Hashable, derive: Callable[[], Mapping[str, Indexable]]) -> dict[str, Array]:
        """Arrays that follow from the pack and the settings, whichever documents are live."""
        return self.pack.memo.get(settings, lambda: cached(self.pack.path.parent, self.basis, settings, derive))

    def record(self, document: int) -> dict[str, Value]:
        low, high = self.arrays["document_passages"][document : document + 2].tolist()
        names = [self.fields[field] for field in self.arrays["passage_fields"][low:high].tolist()]
        texts = [
            str(self.text[a:b], "utf-8") for a, b in pairwise(self.arrays["passage_bytes"][low : high + 1].tolist())
        ]
        own: dict[str, Value] = {"id": self.ids[document], **dict(zip(names, texts, strict=True))}
        return own | decode(self.metadata[document]) | own

    @property
    def live_mask(self) -> Array:
        return np.ones(len(self.ids), bool) if self.live is None else self.live

    def keeping(self, documents: Array) -> "Segment":
        return Segment(self.pack, self.live_mask & documents)

    @cached_property
    def document_tokens(self) -> Array:
        offsets: Array = self.arrays["passage_tokens"][:][self.arrays["document_passages"][:]]
        return offsets

    @property
    def document_count(self) -> int:
        return len(self.ids) if self.live is None else int(self.live.sum())

    @property
    def token_count(self) -> int:
        return len(self.tokens) if self.live is None else int(np.diff(self.document_tokens)[self.live].sum())

    def of_live_tokens(self, values: Array) -> Array:
        """The part of an array with one value a token that belongs to live documents."""
        return values if self.live is None else values[np.repeat(self.live, np.diff(self.document_tokens))]

    def form_counts(self) -> Array:
        if self.live is None:
            counts: Array = np.diff(self.arrays["posting_offsets"][:])
            return counts
        return tally(self.of_live_tokens(self.tokens[:]), len(self.forms))

    def layer(self, name: str) -> Layer:
        return Layer(self.layer_values(name), self.arrays[f"layer.{name}"][:])

    def layer_values(self, name: str) -> list[str]:
        return list(Strings(under(f"values.{name}", self.arrays)))

    def documents_at(self, positions: Array) -> Array:
        return np.searchsorted(self.document_tokens, positions, "right") - 1

    def passages_at(self, positions: Array) -> Array:
        return np.searchsorted(self.arrays["passage_tokens"][:], positions, "right") - 1

    def positions(self, forms: Iterable[int]) -> Array:
        """Where any of these forms stands, in order, whether or not its document is live."""
        forms = list(forms)
        if len(forms) > 1000:
            return self.positions_of_values(self.tokens[:], forms)
        offsets, postings = self.arrays["posting_offsets"], self.arrays["postings"]
        runs = [postings[offsets[form] : offsets[form + 1]] for form in forms]
        return np.sort(np.concatenate([np.empty(0, np.int64), *runs]), kind="stable")

    @staticmethod
    def positions_of_values(ids: Array, wanted: list[int]) -> Array:
        return np.flatnonzero(np.isin(ids, wanted)) if wanted else np.empty(0, np.int64)

    def live_among(self, positions: Array) -> Array:
        return positions if self.live is None else positions[self.live[self.documents_at(positions)]]
