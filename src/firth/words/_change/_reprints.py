"""Passages that repeat earlier ones. Counted each time, one advertisement would pass for a change in the language.

A run is seven terms in a row. Every run is hashed, and those whose hash stands earlier too are joined into passages.
"""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._tasks import run, slices

_RUN = 7
# A run with this many rare terms proves nothing, since all rare terms have one number.
_TOO_MANY_RARE = 3
# Errors of scanning break a reprint into pieces. Those this near are one passage,
_WIDEST_GAP = 30
# whose runs must cover this many terms, or this share of a short document.
_SHORTEST = 20
_SHARE_OF_DOCUMENT = 0.8
# The terms on each side of a passage that are taken with it.
_MARGIN = 5

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HASHED_AT_ONCE = 1 << 16
# To bound memory, runs are dealt by their hashes into buckets of about this size, which are sorted one by one.
_RUNS_PER_BUCKET = 1 << 21
_NO_BUCKET = 255


def repeated_passages(terms: Array, rare: int, offsets: Array) -> Array:
    """Return the starts and ends of all but the first copy of each passage, as an array of 2 × passages.

    Document `n` is `terms[offsets[n]:offsets[n + 1]]`. All rare terms have the one number `rare`.
    """
    repeats = _repeated_runs(terms, rare)
    documents = offsets.searchsorted(repeats, "right") - 1
    is_in_one_document = repeats + _RUN <= offsets[documents + 1]
    repeats = repeats[is_in_one_document]
    documents = documents[is_in_one_document]
    if not len(repeats):
        return np.empty((2, 0), np.int64)

    is_apart = (np.diff(repeats) > _RUN + _WIDEST_GAP) | (np.diff(documents) > 0)
    first_runs = np.flatnonzero(np.append(True, is_apart))
    starts = repeats[first_runs]
    ends = np.maximum.reduceat(repeats, first_runs) + _RUN
    # Runs overlap, so each covers only the terms before the next one starts.
    covered = np.add.reduceat(np.minimum(np.diff(repeats, append=len(terms) + _RUN), _RUN), first_runs)
    document_starts = offsets[documents[first_runs]]
    document_ends = offsets[documents[first_runs] + 1]
    is_long_enough = covered >= np.minimum(_SHORTEST, _SHARE_OF_DOCUMENT * (document_ends - document_starts))
    widened = np.array([np.maximum(starts - _MARGIN, document_starts), np.minimum(ends + _MARGIN, document_ends)])
    return widened[:, is_long_enough]


def _repeated_runs(terms: Array, rare: int) -> Array:
    """Return, in order, the start of each run that also stands earlier. This takes 9 bytes a token."""
    hashes = np.zeros(max(len(terms) - _RUN + 1, 0), np.uint64)
    bucket_count = min(_NO_BUCKET, 1 + len(hashes) // _RUNS_PER_BUCKET)

    def hash_runs(starts: slice) -> Array:
        """Fill in the hashes of the runs with these starts, and return their buckets."""
        run_hashes = hashes[starts]
        rare_counts = np.zeros(starts.stop - starts.start, np.uint8)
        for step in range(_RUN):
            following = terms[starts.start + step : starts.stop + step]
            run_hashes ^= run_hashes >> np.uint64(29)
            run_hashes += following.astype(np.uint64)
            run_hashes *= _HASH_MULTIPLIER
            rare_counts += following == rare
        buckets = (run_hashes >> np.uint64(40)) % np.uint64(bucket_count)
        return np.where(rare_counts < _TOO_MANY_RARE, buckets, _NO_BUCKET).astype(np.uint8)

    bucket_of_run = np.concatenate([np.empty(0, np.uint8), *run(hash_runs, slices(len(hashes), _HASHED_AT_ONCE))])

    def later_copies(bucket: int) -> Array:
        """Return the starts of the bucket's runs, less the earliest with each hash."""
        starts = np.flatnonzero(bucket_of_run == bucket)
        starts = starts[np.argsort(hashes[starts])]
        groups = np.flatnonzero(np.diff(hashes[starts], prepend=np.uint64(0)))
        if not len(groups):
            return np.empty(0, np.int64)
        return np.setdiff1d(starts, np.minimum.reduceat(starts, groups), assume_unique=True)

    return np.sort(np.concatenate(list(run(later_copies, range(bucket_count)))))
