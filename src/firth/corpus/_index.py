"""The index: a corpus's segments as one commit left them, and their entry in the manifest."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from firth._base._arrays import Array, Indexable
from firth._base._errors import InputError
from firth._base._memo import Memo
from firth.corpus._segment import Segment
from firth.store._cache import cached
from firth.store._pack import Pack
from firth.text._terms import Terms
from firth.text._tokeniser import Tokeniser

# Conditions on documents' metadata, such as "year>=1900". All must hold.
Where = str | Sequence[str]


@dataclass(frozen=True)
class Index:
    """`revision` rises with each change to the documents; `numbered` is the last id that was made up.

    `terms` serves where no space says otherwise. `annotator` is the spaCy model that parses new text.
    `prefixes` has each earlier revision whose documents are all still here, at the start, and how many they are.
    """

    tokeniser: Tokeniser
    terms: Terms
    annotator: str | None = None
    segments: tuple[Segment, ...] = ()
    revision: int = 0
    numbered: int = 0
    prefixes: tuple[tuple[int, int], ...] = ()
    memo: Memo = field(default_factory=Memo, init=False, compare=False, repr=False)

    @classmethod
    def from_record(cls, record: Mapping[str, Any], packs: Mapping[str, Pack]) -> "Index":
        segments = []
        for name in record["segments"]:
            live = packs[record["live"]].arrays.get(name) if record["live"] else None
            segments.append(Segment(packs[name], None if live is None else live[:]))
        return cls(
            Tokeniser.from_record(record["tokeniser"]),
            Terms.from_record(record["terms"]),
            record["annotator"],
            tuple(segments),
            record["revision"],
            record["numbered"],
            tuple(map(tuple, record.get("prefixes", ()))),
        )

    def to_record(self, live: Pack | None) -> dict[str, Any]:
        """`live` is the pack that holds `live_masks`, if there are any."""
        return {
            "tokeniser": self.tokeniser.to_record(),
            "terms": self.terms.to_record(),
            "annotator": self.annotator,
            "segments": [segment.pack.path.name for segment in self.segments],
            "live": live.path.name if live else None,
            "revision": self.revision,
            "numbered": self.numbered,
            "prefixes": self.prefixes,
        }

    def live_masks(self) -> dict[str, Array]:
        return {s.pack.path.name: s.live for s in self.segments if s.live is not None}

    @cached_property
    def basis(self) -> str:
        """A checksum of the live documents."""
        return xxh3_64_hexdigest(b"".join(s.basis.encode() + s.live_mask.tobytes() for s in self.segments))

    def cached(self, settings: Hashable, derive: Callable[[], Mapping[str, Indexable]]) -> dict[str, Array]:
        """Arrays that follow from the live documents and the settings."""
        if not self.segments:
            return {name: array[:] for name, array in derive().items()}
        return self.memo.get(settings, lambda: cached(self.segments[0].pack.path.parent, self.basis, settings, derive))

    @property
    def language(self) -> str:
        return self.tokeniser.language

    @property
    def document_count(self) -> int:
        return sum(segment.document_count for segment in self.segments)

    @property
    def token_count(self) -> int:
        return sum(segment.token_count for segment in self.segments)

    def type_count(self) -> int:
        keys: set[str] = set()
        for segment in self.segments:
            keys.update(compress(segment.keys, segment.form_counts().tolist()))
        return len(keys)

    def places(self) -> Iterator[tuple[str, tuple[int, int]]]:
        """Each live document's id, with the number of its segment and its number there."""
        for number, segment in enumerate(self.segments):
            for document, id_ in compress(enumerate(segment.ids), segment.live_mask.tolist()):
                yield id_, (number, document)

    def place(self, id_: str) -> tuple[int, int]:
        if (found := self.memo.get("places", lambda: dict(self.places())).get(id_)) is None:
            raise InputError(f"No document has the id {id_}.")
        return found

    def without(self, places: list[tuple[int, int]]) -> "Index":
        masks = [np.ones(len(segment.ids), bool) for segment in self.segments]
        for segment, document in places:
            masks[segment][document] = False
        return replace(self, segments=tuple(map(Segment.keeping, self.segments, masks)))
