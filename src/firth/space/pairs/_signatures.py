"""Locality-sensitive hashing: short strings of bits that mostly agree where rows are alike."""

from collections.abc import Callable
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run
from firth.space.pairs._kernels import closest_signatures, lowest_bits_of_minima
from firth.space.pairs._problem import Problem, Propose

Word = Callable[[Any, np.random.Generator], Array]


def sides_of_planes(matrix: Any, chance: np.random.Generator) -> Array:
    """Two rows agree on a bit with probability 1 - their angle / π."""
    sides = matrix @ chance.standard_normal((matrix.shape[1], 64), np.float32) > 0
    return np.packbits(sides, axis=1).view(np.uint64)[:, 0]


def least_hashes(matrix: Any, chance: np.random.Generator) -> Array:
    """One bit of each least hash (Li and König), on which two rows agree with probability (1 + Jaccard) / 2."""
    hashes = chance.integers(1 << 32, size=(matrix.shape[1], 64), dtype=np.uint32)
    return lowest_bits_of_minima(matrix.indptr, matrix.indices, matrix.data, hashes)


def signatures_of(problem: Problem, word: Word, bits: int, seed: int) -> Array:
    """A row for each 64 bits, and a column for each of the problem's usable rows."""
    words = []
    with stage("Hashing", bits // 64) as advance, serial_blas():
        for made in run(lambda n: word(problem.matrix, np.random.default_rng([seed, n])), range(bits // 64)):
            words.append(made[problem.usable])
            advance(1)
    return np.array(words)


def nearest_signatures(signatures: Array, count: int) -> Propose:
    count = min(count + 1, signatures.shape[1])  # A row finds itself too.
    return lambda places: (np.repeat(np.arange(len(places)), count), closest_signatures(signatures, places, count))


def sharing_a_band(signatures: Array, band: int) -> Propose:
    from scipy import sparse

    keys = np.ascontiguousarray(signatures.T).view(f"u{band // 8}")
    height, bands = keys.shape
    buckets = np.array([np.unique(keys[:, n], return_inverse=True)[1] + n * height for n in range(bands)]).T
    members = sparse.csr_array((np.ones(keys.size, bool), buckets.ravel(), np.arange(height + 1) * bands))
    by_bucket = members.T.tocsr()

    def propose(places: Array) -> tuple[Array, Array]:
        pairs = (members[places] @ by_bucket).tocoo()
        return pairs.row, pairs.col

    return propose
