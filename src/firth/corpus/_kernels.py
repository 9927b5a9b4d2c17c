from firth._base._arrays import Array
from firth._runtime._jit import kernel


@kernel
def invert(ids: Array, offsets: Array, positions: Array) -> None:
    """A counting sort. `offsets` starts as zeros, two more than there are distinct ids."""
    for at in range(len(ids)):
        offsets[ids[at] + 2] += 1
    for at in range(2, len(offsets)):
        offsets[at] += offsets[at - 1]
    for at in range(len(ids)):
        positions[offsets[ids[at] + 1]] = at
        offsets[ids[at] + 1] += 1
