"""A score is a sum of parts, so that it can always be explained."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array


@dataclass
class ScorePart:
    """What one term adds to scores. `term` and `kind` are as in `Hits.explain`.

    `values` has a number for each of `documents`, which are in order; or for every document, if that is None.
    """

    term: str
    kind: str
    values: Array
    documents: Array | None = None

    def shares(self, document: int) -> Iterator[tuple[str, float]]:
        """Yield each term of this part that scores in the document, with its share."""
        if self.documents is None:
            yield self.term, float(self.values[document])
            return
        place = int(self.documents.searchsorted(document))
        if place < len(self.documents) and self.documents[place] == document:
            yield self.term, float(self.values[place])


class LatentPart(ScorePart):
    """The product of each document's vector with the sum of some `directions`, which has a row for each term."""

    def __init__(self, terms: list[str], directions: Array, vectors: Array) -> None:
        # BLAS would round equal documents differently, by their place.
        values = np.einsum("ij,j->i", vectors, directions.sum(axis=0).astype(np.float32))
        super().__init__("", "latent", values.astype(np.float64))
        self._terms = terms
        self._directions = directions
        self._vectors = vectors

    def shares(self, document: int) -> Iterator[tuple[str, float]]:
        """Yield each term, with the product of its direction and the document's vector."""
        products = self._directions @ self._vectors[document]
        yield from zip(self._terms, products.tolist(), strict=True)


def totals_of(parts: Iterable[ScorePart], size: int) -> Array:
    """Return the sum of the parts for each of `size` documents."""
    totals = np.zeros(size)
    for part in parts:
        if part.documents is None:
            totals += part.values
        else:
            np.add.at(totals, part.documents, part.values)
    return totals
