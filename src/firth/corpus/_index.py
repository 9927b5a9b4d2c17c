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

# The number of a document's segment, and its number there. It is a bare tuple because there is one for each document.
DocumentPlace = tuple[int, int]


@dataclass(frozen=True)
class Index:
    """A corpus's documents, in order, as a series of segments. It never changes.

    - `terms`: what counts as one word wherever no space says otherwise.
    - `annotator`: the spaCy model that parses new text.
    - `revision`: a number that rises with each change to the documents.
    - `numbered`: the last id that was made up for a document that had none.
    - `prefixes`: each earlier revision whose documents are all still here, at the start, and how many they are.
    - `memo`: whatever has been worked out from this index.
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
        """Return the index that a manifest's entry describes, given the store's packs by their file names."""
        live_masks = packs[record["live"]].arrays if record["live"] else {}
        segments = []
        for name in record["segments"]:
            live = live_masks[name][:] if name in live_masks else None
            segments.append(Segment(packs[name], live))
        return cls(
            tokeniser=Tokeniser.from_record(record["tokeniser"]),
            terms=Terms.from_record(record["terms"]),
            annotator=record["annotator"],
            segments=tuple(segments),
            revision=record["revision"],
            numbered=record["numbered"],
            prefixes=tuple(map(tuple, record.get("prefixes", ()))),
        )

    def to_record(self, live: Pack | None) -> dict[str, Any]:
        """Return the manifest's entry. `live` is the pack that holds `live_masks`, if there are any."""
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
        """Return the mask of live documents of each segment that has lost some, by the name of its file."""
        return {segment.pack.path.name: segment.live for segment in self.segments if segment.live is not None}

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of the live documents, for the keys of caches."""
        contents = b"".join(segment.fingerprint.encode() + segment.live_mask.tobytes() for segment in self.segments)
        return xxh3_64_hexdigest(contents)

    def cached(self, settings: Hashable, derive: Callable[[], Mapping[str, Indexable]]) -> dict[str, Array]:
        """Return the arrays that `derive` gives, from the store's cache if they are there.

        They must follow from the live documents and the settings alone.
        """
        if not self.segments:
            return {name: array[:] for name, array in derive().items()}
        return self.memo.get(
            settings, lambda: cached(self.segments[0].pack.path.parent, self.fingerprint, settings, derive)
        )

    @property
    def language(self) -> str:
        """The code of the text's language."""
        return self.tokeniser.language

    @property
    def document_count(self) -> int:
        """The number of live documents."""
        return sum(segment.document_count for segment in self.segments)

    @property
    def token_count(self) -> int:
        """The number of tokens in live documents."""
        return sum(segment.token_count for segment in self.segments)

    def type_count(self) -> int:
        """Return the number of distinct keys in live documents."""
        keys: set[str] = set()
        for segment in self.segments:
            keys.update(compress(segment.keys, segment.form_counts().tolist()))
        return len(keys)

    def places(self) -> Iterator[tuple[str, DocumentPlace]]:
        """Yield each live document's id and place, in order."""
        for segment_number, segment in enumerate(self.segments):
            for document, id_ in compress(enumerate(segment.ids), segment.live_mask.tolist()):
                yield id_, (segment_number, document)

    def place(self, id_: str) -> DocumentPlace:
        """Return the place of the live document with this id, or say that there is none."""
        places = self.memo.get("places", lambda: dict(self.places()))
        if id_ not in places:
            raise InputError(f"No document has the id {id_}.")
        return places[id_]

    def without(self, places: list[DocumentPlace]) -> "Index":
        """Return an index in which the documents at these places are no longer live."""
        masks = [np.ones(len(segment.ids), bool) for segment in self.segments]
        for segment_number, document in places:
            masks[segment_number][document] = False
        segments = tuple(segment.keeping(mask) for segment, mask in zip(self.segments, masks, strict=True))
        return replace(self, segments=segments)
