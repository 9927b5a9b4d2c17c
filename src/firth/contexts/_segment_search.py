"""Two steps that the searches for words in a segment share: where to start, and how far to walk."""

from collections.abc import Sequence

import numpy as np

from firth._base._arrays import Array
from firth.corpus._segment import Segment


def rarest_of(segment: Segment, words: Sequence[Array]) -> int:
    """Return the index of the word with the fewest tokens in the segment. Each word is an array of its forms."""
    offsets = segment.arrays["posting_offsets"][:]
    return int(np.argmin([(offsets[forms + 1] - offsets[forms]).sum() for forms in words]))


def can_step(segment: Segment, tokens: Array, step: int, *, boundary: int) -> Array:
    """Return whether each token has a neighbour at `step`, 1 or -1, across a break that is weaker than `boundary`."""
    # A break is kept with the later of the two tokens. The first token's is a document's, which stops any step left.
    later = tokens + 1 if step > 0 else tokens
    is_open: Array = (later < len(segment.tokens)) & (segment.breaks[:].take(later, mode="clip") < boundary)
    return is_open
