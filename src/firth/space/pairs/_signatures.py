"""Locality-sensitive hashing: each row gets a *signature*, a string of bits that mostly agree where rows are alike."""

from collections.abc import Callable
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run
from firth.space.pairs._bands import band_buckets, bucket_members
from firth.space.pairs._kernels import closest_signatures, lowest_bits_of_minima
from firth.space.pairs._problem import Problem, Propose

# From a matrix to 64 bits of each row's signature, as one unsigned number for each row.
HashRows = Callable[[Any, np.random.Generator], Array]


def hyperplane_bits(matrix: Any, generator: np.random.Generator) -> Array:
    """Return which side of 64 random planes each row is on. Two rows agree with probability 1 - their angle / π."""
    is_above = matrix @ generator.standard_normal((matrix.shape[1], 64), np.float32) > 0
    return np.packbits(is_above, axis=1).view(np.uint64)[:, 0]


def minhash_bits(matrix: Any, generator: np.random.Generator) -> Array:
    """Return one bit of each row's least hash (Li and König), for 64 random hash functions of its contexts.

    Two rows agree on a bit with probability (1 + their Jaccard similarity) / 2.
    """
    hashes = generator.integers(1 << 32, size=(matrix.shape[1], 64), dtype=np.uint32)
    return lowest_bits_of_minima(matrix.indptr, matrix.indices, matrix.data, hashes)


def signatures_of(problem: Problem, hash_rows: HashRows, *, bits: int, seed: int) -> Array:
    """Return the signatures, with a row for each 64 bits and a column for each of the problem's usable rows."""

    def hashed(number: int) -> Array:
        return hash_rows(problem.matrix, np.random.default_rng([seed, number]))

    parts = []
    with stage("Hashing", bits // 64) as advance, serial_blas():
        for part in run(hashed, range(bits // 64)):
            parts.append(part[problem.usable])
            advance(1)
    return np.array(parts)


def nearest_signatures(signatures: Array, count: int) -> Propose:
    """Return a search for the `count` rows whose signatures differ least from each query's."""
    count = min(count + 1, signatures.shape[1])  # A row finds itself too.

    def propose(queries: Array) -> tuple[Array, Array]:
        return np.repeat(np.arange(len(queries)), count), closest_signatures(signatures, queries, count)

    return propose


def sharing_a_band(signatures: Array, band_bits: int) -> Propose:
    """Return a search for the rows that agree with each query on a whole run of `band_bits` bits."""
    bands = np.ascontiguousarray(signatures.T).view(f"u{band_bits // 8}")
    members = bucket_members(band_buckets(lambda band: bands[:, band], bands.shape[1]))
    members_by_bucket = members.T.tocsr()

    def propose(queries: Array) -> tuple[Array, Array]:
        pairs = (members[queries] @ members_by_bucket).tocoo()
        return pairs.row, pairs.col

    return propose
