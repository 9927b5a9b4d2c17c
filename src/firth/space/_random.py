"""Reductions that learn nothing: random directions keep cosines roughly as they were."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array, ratio
from firth._base._report import stage
from firth._runtime._tasks import slices
from firth.space._reduction import MAX_SEED, Reduction
from firth.space._rows import Rows
from firth.space._step import Size, State
from firth.space._tiles import tiles_of, transposed_product

_DIMENSIONS_AT_ONCE = 256


@dataclass(frozen=True)
class RandomReduction(Reduction):
    """A reduction whose dimensions are drawn at random, so that none has a meaning of its own."""

    dimensions: int = 1000
    _: KW_ONLY
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("seed", 0, MAX_SEED, whole=True)

    def memory(self, size: Size) -> int:
        return 12 * self.dimensions * size.columns


@dataclass(frozen=True)
class RandomProjection(RandomReduction):
    """Project on random directions. A cosine errs by about 1 / √dimensions.

    A row's vector is x P, where each entry of P is drawn from N(0, 1 / `dimensions`), with this `seed`.
    """

    _spec = "random-projection"

    def learn_dimensions(self, rows: Rows) -> State:
        from scipy import sparse
        from sklearn.random_projection import GaussianRandomProjection

        projection = np.empty((rows.width, self.dimensions), np.float32)
        generator = np.random.RandomState(self.seed)
        # In parts, since scikit-learn draws in double precision, and warns of more dimensions than columns.
        for part in slices(self.dimensions, min(_DIMENSIONS_AT_ONCE, rows.width)):
            size = part.stop - part.start
            drawn = GaussianRandomProjection(size, random_state=generator).fit(sparse.csr_array((1, rows.width)))
            projection[:, part] = drawn.components_.T * np.sqrt(size / self.dimensions)
        return {"projection": projection}


@dataclass(frozen=True)
class RandomIndexing(RandomReduction):
    """Add up a sparse random vector for each context. On raw counts, it takes new documents as they come.

    A row's vector is the sum of its contexts' index vectors, each times the row's value for that context. An index
    vector has `dimensions` entries, of which `nonzeros` are ±1. It follows from the context's label and the `seed`
    alone, so spaces from different texts can be compared.

    `reflective`: the rows get the index vectors instead. A context's vector is the weighted sum of those of its
    rows, scaled to unit length, and a row's is the weighted sum of its contexts'. With documents as rows, that
    makes document vectors from word vectors, as Semantic Vectors does.

    >>> import firth, numpy
    >>> counts = firth.read_counts(numpy.array([[3]]), rows=["fox"], columns=["red"])
    >>> vector = counts.fit(firth.reduce.RandomIndexing(6, nonzeros=2)).vector("fox")
    >>> sorted(abs(vector).tolist())
    [0.0, 0.0, 0.0, 0.0, 3.0, 3.0]
    """

    _spec = "random-indexing"

    _: KW_ONLY
    nonzeros: int = 10
    reflective: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("nonzeros", 1, whole=True)
        self.check_flags("reflective")

    def learn_dimensions(self, rows: Rows) -> State:
        with stage("Drawing index vectors"):
            if not self.reflective:
                return {"projection": self._index_vectors(rows.column_labels())}
            tiles = tiles_of(rows.cells, slice(0, len(rows)))
            context_vectors = transposed_product(tiles, rows.width, self._index_vectors(rows.labels))
            lengths = np.sqrt(np.einsum("ij,ij->i", context_vectors, context_vectors))
            context_vectors *= ratio(1, lengths).astype(np.float32)[:, None]
            return {"projection": context_vectors}

    def _index_vectors(self, labels: Iterable[str]) -> Array:
        """Return a row for each label. One ±1 falls in each of `nonzeros` equal stretches, so that none collide."""
        from xxhash import xxh3_64_intdigest

        generators = np.array([xxh3_64_intdigest(label.encode(), self.seed) for label in labels], np.uint64)
        vectors = np.zeros((len(generators), self.dimensions), np.int8)
        stretches = min(self.nonzeros, self.dimensions)
        for stretch in range(stretches):
            start = stretch * self.dimensions // stretches
            stop = (stretch + 1) * self.dimensions // stretches
            # The lowest bit gives the sign, and the others the place.
            bits = _next_bits(generators)
            places = start + (bits >> 1) % (stop - start)
            vectors[np.arange(len(generators)), places] = np.where(bits & 1, 1, -1)
        return vectors


def _next_bits(generators: Array) -> Array:
    """Advance many SplitMix64 generators in place, and return 64 bits from each.

    Unlike NumPy's streams, theirs can never change.
    """
    generators += 0x9E3779B97F4A7C15
    bits = (generators ^ (generators >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    mixed: Array = bits ^ (bits >> 31)
    return mixed
