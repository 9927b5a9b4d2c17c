"""Selectional preferences: an argument slot as the weighted centroid of its fillers (Erk and Padó)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._errors import InputError
from firth._base._report import some
from firth.space._association import LocalPMI
from firth.space._counts import Counts
from firth.space._space import Space


@dataclass(frozen=True)
class Preference:
    """A word in a slot. `fit` is its cosine with the slot's centroid, and `frequency` how often it was seen there."""

    item: str
    fit: float | None
    frequency: int
    status: str


def preferences(slots: Counts, slot: str, space: Space, fillers: Sequence[str] | None, k: int) -> list[Preference]:
    """Return how well the `fillers` fit a slot such as `drink|obj`, or else the `k` words of the space that fit best.

    `slots` has a row for each slot and a column for each word that fills one.
    """
    counted = slots.fit()
    # By frequency alone, pronouns would fill every slot.
    weighted = slots.fit(LocalPMI())
    if slot not in weighted:
        raise _too_rare(slot, weighted)
    model = space.model
    counts = counted.vector(slot)
    weights = weighted.vector(slot)
    words = slots.columns
    column_of_row = {}
    for column in np.flatnonzero(counts).tolist():
        filler_row = space.lookup.usable_row(words[column])
        if filler_row is not None:
            column_of_row[filler_row] = column
    centroid = np.zeros(space.dimensions)
    for row, column in column_of_row.items():
        centroid += weights[column] * model.unit(row)
    if not centroid.any():
        raise InputError(f"None of the words that fill {slot} has a vector in this space.")
    fits = model.matrix @ (centroid / np.linalg.norm(centroid)) / np.where(model.lengths, model.lengths, np.inf)

    def described(item: str, row: int | None) -> Preference:
        if row is None:
            return Preference(item, None, 0, space.status(item))
        frequency = int(counts[column_of_row[row]]) if row in column_of_row else 0
        return Preference(item, round(float(fits[row]), 12), frequency, "ok")

    if fillers is not None:
        return [described(filler, space.lookup.usable_row(filler)) for filler in fillers]
    labels = space.items
    best = sorted(np.flatnonzero(model.lengths).tolist(), key=lambda row: (-round(fits[row], 12), labels[row]))
    return [described(labels[row], row) for row in best[:k]]


def _too_rare(slot: str, weighted: Space) -> InputError:
    head = slot.rpartition("|")[0]
    siblings = [name for name in weighted.items if name.rpartition("|")[0] == head and name in weighted]
    advice = f"Its slots are: {some(siblings, 12)}." if siblings else "It heads no relation often enough."
    return InputError(f"The slot {slot} is not filled often enough in the parsed text. {advice}")
