"""The positional index of a sequence of ids, and other work on such a sequence that never copies it whole."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._scratch import allocate

_COUNTED_AT_ONCE = 1 << 22
_LOOKED_UP_AT_ONCE = 1 << 18


def invert(ids: Array, distinct: int) -> tuple[Array, Array]:
    """Return offsets and positions, such that id `i` stands at `positions[offsets[i]:offsets[i + 1]]`, in order."""
    from firth.corpus import _kernels

    offsets = np.zeros(distinct + 2, np.int64)
    positions = allocate(len(ids), np.uint32 if len(ids) < 2**32 else np.int64)
    _kernels.invert(ids, offsets, positions)
    return offsets[:-1], positions


def tally(ids: Array, distinct: int) -> Array:
    """Return how often each id other than -1 occurs. `bincount` alone would first copy all the ids to 64 bits."""
    counts = np.zeros(distinct, np.int64)
    for start in range(0, len(ids), _COUNTED_AT_ONCE):
        part = ids[start : start + _COUNTED_AT_ONCE]
        counts += np.bincount(np.add(part, 1, dtype=np.intp), minlength=distinct + 1)[1:]
    return counts


def places_of(ids: Array, is_wanted: Array) -> Array:
    """Return `flatnonzero(is_wanted[ids])`, without making a mask of the whole."""
    places = []
    for start in range(0, len(ids) + 1, _LOOKED_UP_AT_ONCE):
        part = ids[start : start + _LOOKED_UP_AT_ONCE]
        places.append(np.flatnonzero(is_wanted.take(part)) + start)
    return np.concatenate(places)


def renumber(ids: Array, numbers: Array) -> None:
    """Do `ids[:] = numbers[ids]`, without making a copy of the whole."""
    for start in range(0, len(ids), _LOOKED_UP_AT_ONCE):
        part = slice(start, start + _LOOKED_UP_AT_ONCE)
        ids[part] = numbers.take(ids[part])
