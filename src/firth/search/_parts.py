"""A score is a sum of parts, so that it can always be explained."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array


@dataclass
class ScorePart:
    """`values` has a number for each of `documents`, which are in order, or for every document."""

    term: str
    kind: str
    values: Array
    documents: Array | None = None

    def shares(self, document: int) -> Iterator[tuple[str, str, float]]:
        at = document if self.documents is None else int(self.documents.searchsorted(document))
        if self.documents is None or (at < len(self.documents) and self.documents[at] == document):
            yield self.term, self.kind, float(self.values[at])


class LatentPart(ScorePart):
    """The product of each document's vector with the sum of some named directions."""

    def __init__(self, terms: list[str], directions: Array, vectors: Array) -> None:
        # BLAS would round equal documents differently, by their place.
        values = np.einsum("ij,j->i", vectors, directions.sum(axis=0).astype(np.float32))
        super().__init__("", "latent", values.astype(np.float64))
        self._terms, self._directions, self._vectors = terms, directions, vectors

    def shares(self, document: int) -> Iterator[tuple[str, str, float]]:
        for term, share in zip(self._terms, self._directions @ self._vectors[document], strict=True):
            yield term, self.kind, float(share)


def totals_of(parts: Iterable[ScorePart], size: int) -> Array:
    totals = np.zeros(size)
    for part in parts:
        if part.documents is None:
            totals += part.values
        else:
            np.add.at(totals, part.documents, part.values)
    return totals
