"""Reductions that learn nothing: random directions keep cosines roughly as they were."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._tasks import slices
from firth.space._reduction import MAX_SEED, Reduction
from firth.space._rows import Rows
from firth.space._step import Size, State
from firth.space._tiles import tiles_of, transposed_product
from firth.space._weighting import ratio

_COLUMNS_AT_ONCE = 256


@dataclass(frozen=True)
class RandomReduction(Reduction):
    dimensions: int = 1000
    _: KW_ONLY
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("seed", 0, MAX_SEED, whole=True)


@dataclass(frozen=True)
class RandomProjection(RandomReduction):
    """Project on random directions. A cosine errs by about 1 / √dimensions.

    A row's vector is x P, where each entry of P is drawn from N(0, 1 / `dimensions`).
    """

    _spec = "random-projection"

    def _memory(self, size: Size) -> int:
        return 12 * self.dimensions * size.columns

    def _learn(self, rows: Rows) -> State:
        from scipy import sparse
        from sklearn.random_projection import GaussianRandomProjection

        projection, chance = np.empty((rows.width, self.dimensions), np.float32), np.random.RandomState(self.seed)
        # In parts, since scikit-learn draws in double precision, and warns of more dimensions than columns.
        for part in slices(self.dimensions, min(_COLUMNS_AT_ONCE, rows.width)):
            size = part.stop - part.start
            drawn = GaussianRandomProjection(size, random_state=chance).fit(sparse.csr_array((1, rows.width)))
            projection[:, part] = drawn.components_.T * np.sqrt(size / self.dimensions)
        return {"projection": projection}


@dataclass(frozen=True)
class RandomIndexing(RandomReduction):
    """Add up a sparse random vector for each context. On raw counts, it takes new documents as they come.

    A context's index vector has `nonzeros` entries of ±1, and follows from its label and the `seed` alone. So
    spaces from different texts can be compared.

    `reflective`: the rows get the index vectors instead. A context's vector is the weighted sum of those of its
    rows, scaled to unit length, and a row's is the weighted sum of its contexts'. With documents as rows, that
    makes document vectors from word vectors, as Semantic Vectors does.
    """

    _spec = "random-indexing"

    _: KW_ONLY
    nonzeros: int = 10
    reflective: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("nonzeros", 1, whole=True)
        self.check_flags("reflective")

    def _memory(self, size: Size) -> int:
        return 12 * self.dimensions * size.columns

    def _learn(self, rows: Rows) -> State:
        with stage("Drawing index vectors"):
            if not self.reflective:
                return {"projection": self._index_vectors(rows.column_labels())}
            tiles = tiles_of(rows.cells, slice(0, len(rows)))
            contexts = transposed_product(tiles, rows.width, self._index_vectors(rows.labels))
            contexts *= ratio(1, np.sqrt(np.einsum("ij,ij->i", contexts, contexts))).astype(np.float32)[:, None]
            return {"projection": contexts}

    def _index_vectors(self, labels: Iterable[str]) -> Array:
        """One entry falls in each of `nonzeros` equal stretches of the dimensions, so that none collide."""
        from xxhash import xxh3_64_intdigest

        states = np.array([xxh3_64_intdigest(label.encode(), self.seed) for label in labels], np.uint64)
        vectors, count = np.zeros((len(states), self.dimensions), np.int8), min(self.nonzeros, self.dimensions)
        for n in range(count):
            start, stop = n * self.dimensions // count, (n + 1) * self.dimensions // count
            bits = _next_bits(states)
            vectors[np.arange(len(states)), start + (bits >> 1) % (stop - start)] = np.where(bits & 1, 1, -1)
        return vectors


def _next_bits(states: Array) -> Array:
    """Advance many SplitMix64 generators at once. Unlike NumPy's streams, theirs can never change."""
    states += 0x9E3779B97F4A7C15
    bits = (states ^ (states >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    mixed: Array = bits ^ (bits >> 31)
    return mixed
