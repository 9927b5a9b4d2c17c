"""The positional index of a sequence of ids."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._scratch import allocate


def invert(ids: Array, distinct: int) -> tuple[Array, Array]:
    """Offsets and positions: id `i` stands at `positions[offsets[i]:offsets[i + 1]]`, in order."""
    from firth.corpus import _kernels

    offsets = np.zeros(distinct + 2, np.int64)
    positions = allocate(len(ids), np.uint32 if len(ids) < 2**32 else np.int64)
    _kernels.invert(ids, offsets, positions)
    return offsets[:-1], positions


def tally(ids: Array, distinct: int) -> Array:
    """How often each id other than -1 occurs. `bincount` alone would first copy all the ids to 64 bits."""
    counts = np.zeros(distinct, np.int64)
    for start in range(0, len(ids), 1 << 22):
        counts += np.bincount(np.add(ids[start : start + (1 << 22)], 1, dtype=np.intp), minlength=distinct + 1)[1:]
    return counts


def places_of(ids: Array, is_wanted: Array) -> Array:
    """`flatnonzero(is_wanted[ids])`, without a mask of the whole."""
    starts = range(0, len(ids) + 1, 1 << 18)
    return np.concatenate([np.flatnonzero(is_wanted.take(ids[at : at + (1 << 18)])) + at for at in starts])


def renumber(ids: Array, numbers: Array) -> None:
    """`ids[:] = numbers[ids]`, without a copy of the whole."""
    for start in range(0, len(ids), 1 << 18):
        ids[start : start + (1 << 18)] = numbers.take(ids[start : start + (1 << 18)])
