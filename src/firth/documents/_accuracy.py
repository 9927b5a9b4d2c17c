"""A classifier's accuracy over all its labels."""

from collections.abc import Sequence
from typing import NamedTuple

from firth.documents._classes import Learned


class HeldOutAccuracy(NamedTuple):
    """The `share` of the held-out `documents` that were given their own label."""

    share: float
    documents: int


def held_out_accuracy(labels: Sequence[Learned]) -> HeldOutAccuracy | None:
    """Return the accuracy behind the rows of `train`, or None if no document was held out.

    It is the mean of the labels' recalls, each weighted by its number of held-out documents.
    """
    held_out = sum(label.held_out for label in labels)
    if not held_out:
        return None
    right = sum(label.held_out * (label.recall or 0) for label in labels)
    return HeldOutAccuracy(right / held_out, held_out)
