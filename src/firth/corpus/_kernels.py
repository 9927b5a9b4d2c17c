"""The compiled loop behind the positional index."""

from firth._base._arrays import Array
from firth._runtime._jit import kernel


@kernel
def invert(ids: Array, offsets: Array, positions: Array) -> None:
    """Fill `positions` with the positions of id 0, then those of id 1, and so on, by a counting sort.

    `offsets` starts as zeros, two more than there are distinct ids. It ends with the start of id i at `offsets[i]`.
    """
    for position in range(len(ids)):
        offsets[ids[position] + 2] += 1
    for i in range(2, len(offsets)):
        offsets[i] += offsets[i - 1]
    # Now `offsets[i + 1]` is where id i starts. Filling moves it on to where id i + 1 starts.
    for position in range(len(ids)):
        positions[offsets[ids[position] + 1]] = position
        offsets[ids[position] + 1] += 1
