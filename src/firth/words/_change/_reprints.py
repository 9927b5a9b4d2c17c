"""Passages that repeat earlier ones. Counted each time, one advertisement would pass for a change in the language."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._tasks import run, slices

_RUN = 7
# Errors of scanning break a reprint into pieces. Those this near are one passage, which must be this long.
_WIDEST_GAP, _SHORTEST = 30, 20
_MARGIN = 5
_RUNS_AT_ONCE = 1 << 21


def repeated_passages(terms: Array, rare: int, offsets: Array) -> Array:
    """The starts and ends of all but the first copy. Document `n` is `terms[offsets[n]:offsets[n + 1]]`.

    All rare terms have the one number `rare`, so a run that has several of them proves nothing.
    """
    repeats = _repeated_runs(terms, rare)
    documents = offsets.searchsorted(repeats, "right") - 1
    is_inside = repeats + _RUN <= offsets[documents + 1]
    repeats, documents = repeats[is_inside], documents[is_inside]
    if not len(repeats):
        return np.empty((2, 0), np.int64)
    firsts = np.flatnonzero(np.append(True, (np.diff(repeats) > _RUN + _WIDEST_GAP) | (np.diff(documents) > 0)))
    starts, ends = repeats[firsts], np.maximum.reduceat(repeats, firsts) + _RUN
    covered = np.add.reduceat(np.minimum(np.diff(repeats, append=len(terms) + _RUN), _RUN), firsts)
    low, high = offsets[documents[firsts]], offsets[documents[firsts] + 1]
    is_kept = covered >= np.minimum(_SHORTEST, 0.8 * (high - low))
    return np.array([np.maximum(starts - _MARGIN, low), np.minimum(ends + _MARGIN, high)])[:, is_kept]


def _repeated_runs(terms: Array, rare: int) -> Array:
    """Where each run starts that also stands earlier. Memory: 9 bytes a token."""
    keys = np.zeros(max(len(terms) - _RUN + 1, 0), np.uint64)
    shares = min(255, 1 + len(keys) // _RUNS_AT_ONCE)

    def hashed(part: slice) -> Array:
        own, unknown = keys[part], np.zeros(part.stop - part.start, np.uint8)
        for step in range(_RUN):
            following = terms[part.start + step : part.stop + step]
            own ^= own >> np.uint64(29)
            own += following.astype(np.uint64)
            own *= np.uint64(0x9E3779B97F4A7C15)
            unknown += following == rare
        return np.where(unknown < 3, (own >> np.uint64(40)) % np.uint64(shares), 255).astype(np.uint8)

    share_of = np.concatenate([np.empty(0, np.uint8), *run(hashed, slices(len(keys), 1 << 16))])

    def later(share: int) -> Array:
        places = np.flatnonzero(share_of == share)
        places = places[np.argsort(keys[places])]
        firsts = np.flatnonzero(np.diff(keys[places], prepend=np.uint64(0)))
        return np.setdiff1d(places, np.minimum.reduceat(places, firsts), assume_unique=True) if len(firsts) else firsts

    return np.sort(np.concatenate(list(run(later, range(shares)))))
