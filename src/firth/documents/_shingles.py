"""Texts as sets of *shingles*, their runs of a few words, and finding the sets that are alike (Broder).

The least hashes are taken here with NumPy, not by the thesaurus's kernel. Loading Numba would cost more than it saves,
and that kernel's table of random hashes would take 256 bytes for each distinct shingle.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._runtime._tasks import slices
from firth.documents._texts import HASH_FACTOR, Texts
from firth.space.pairs._bands import band_buckets, bucket_members

_MOST_HASHES = 128
_WIDEST_BAND = 16
# The chance of missing a pair that is just at the threshold: the most that is allowed, and what is aimed at.
_MISSED = 0.01
_MISSED_AT_BEST = _MISSED / 10
_MOST_PAIRS = 2_000_000
_CELLS_AT_ONCE = 10**7
_FNV_PRIME = np.uint64(0x100000001B3)


@dataclass(frozen=True)
class Shingles:
    """The shingles of some texts, in order. The arrays have each one's first token, its hash and its text."""

    starts: Array
    hashes: Array
    owners: Array
    text_count: int

    @classmethod
    def of(cls, texts: Texts, length: int, *, fewest_words: int) -> "Shingles":
        """Return the runs of `length` words in the texts that have `fewest_words`. A shorter text is one shingle."""
        text_lengths = np.diff(texts.offsets)
        parts = [texts.runs(length)]
        for short_length in np.unique(text_lengths[(text_lengths > 0) & (text_lengths < length)]).tolist():
            text_starts = texts.offsets[:-1][text_lengths == short_length]
            parts.append((text_starts, texts.hashes(text_starts, short_length)))
        starts = np.concatenate([starts for starts, _ in parts])
        hashes = np.concatenate([hashes for _, hashes in parts])
        token_owners = texts.owners
        order = np.argsort(starts, kind="stable")
        order = order[text_lengths[token_owners[starts[order]]] >= fewest_words]
        return cls(starts[order], hashes[order], token_owners[starts[order]], len(texts))

    @cached_property
    def _offsets(self) -> Array:
        return self.owners.searchsorted(np.arange(self.text_count + 1))

    def sets(self) -> Any:
        """Return a sparse matrix of truth values, texts × distinct shingles."""
        from scipy import sparse

        _, columns = np.unique(self.hashes, return_inverse=True)
        shape = (self.text_count, len(columns) + 1)
        return sparse.csr_array((np.ones(len(columns), bool), (self.owners, columns)), shape=shape)

    def candidates(self, threshold: float) -> tuple[Array, Array]:
        """Return the earlier and the later text of each pair whose Jaccard similarity may reach the threshold.

        This is MinHash. Under a random hash function, two sets have the same least hash with a probability of their
        similarity. The candidates are the pairs that agree on a whole band of least hashes.
        """
        from scipy import sparse

        texts, first_shingles = np.unique(self.owners, return_index=True)
        if len(texts) < 2:
            return np.empty(0, int), np.empty(0, int)
        band_width, band_count = _band_shape(threshold)
        half = np.uint64(32)
        short_hashes = ((self.hashes ^ (self.hashes >> half)) * HASH_FACTOR >> half).astype(np.uint32)

        def band_values(band: int) -> Array:
            # Multiplying by an odd number shuffles the 32-bit numbers, so each factor is a hash function.
            factors = np.random.default_rng(band).integers(1 << 32, size=band_width, dtype=np.uint32) | 1
            values = np.zeros(len(texts), np.uint64)
            for factor in factors:
                values = values * _FNV_PRIME + np.minimum.reduceat(short_hashes * factor, first_shingles)
            return values

        buckets = band_buckets(band_values, band_count)
        bucket_sizes = np.bincount(buckets[:, 0])
        pairs_in_first_band = (bucket_sizes * (bucket_sizes - 1)).sum() // 2
        if pairs_in_first_band > _MOST_PAIRS:
            raise InputError(
                f"There are over {_MOST_PAIRS:,} pairs. Raise the threshold, or choose documents by --where."
            )
        members = bucket_members(buckets)
        pairs = sparse.triu(members @ members.T, 1, format="coo")
        return texts[pairs.row], texts[pairs.col]

    def longest_shared(self, text: int, other: int) -> tuple[int, int]:
        """Return the first token, and the number of shingles, of the longest stretch of `text` that `other` shares."""
        shingles = slice(self._offsets[text], self._offsets[text + 1])
        other_shingles = slice(self._offsets[other], self._offsets[other + 1])
        is_shared = np.isin(self.hashes[shingles], self.hashes[other_shingles])
        changes = np.flatnonzero(np.diff(is_shared, prepend=False, append=False))
        firsts = changes[::2]
        lengths = changes[1::2] - firsts
        longest = np.argmax(lengths)
        return int(self.starts[shingles][firsts[longest]]), int(lengths[longest])


def _band_shape(threshold: float) -> tuple[int, int]:
    """Return how many hashes a band has, and how many bands there are. The wider they are, the fewer false candidates.

    A pair at the threshold t is missed by n bands of w hashes with the probability (1 - tʷ)ⁿ.
    """
    widths = range(1, _WIDEST_BAND + 1)
    width = max((w for w in widths if (1 - threshold**w) ** (_MOST_HASHES // w) <= _MISSED), default=1)
    # The small term keeps the logarithm finite at a threshold of 1.
    enough_bands = math.ceil(math.log(_MISSED_AT_BEST) / math.log1p(1e-12 - threshold**width))
    return width, min(_MOST_HASHES // width, enough_bands)


def shared_counts(sets: Any, first: Array, second: Array) -> Array:
    """Return the size of the intersection of the rows `first[n]` and `second[n]` of `sets`, for each n."""
    largest_set = int(np.diff(sets.indptr).max(initial=1))
    counts = [np.empty(0, int)]
    for part in slices(len(first), max(1, _CELLS_AT_ONCE // largest_set)):
        counts.append(sets[first[part]].multiply(sets[second[part]]).sum(axis=1))
    return np.concatenate(counts)
