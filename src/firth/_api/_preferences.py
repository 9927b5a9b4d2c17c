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
    """`fit` is the cosine with the slot's centroid. `frequency` is how often the word was seen in the slot."""

    item: str
    fit: float | None
    frequency: int
    status: str


def preferences(slots: Counts, slot: str, space: Space, fillers: Sequence[str] | None, k: int) -> list[Preference]:
    """Fillers are weighted by local PMI, because by frequency alone pronouns would fill every slot."""
    counted, weighted = slots.fit(), slots.fit(LocalPMI())
    if slot not in weighted:
        head = slot.rpartition("|")[0]
        known = [name for name in counted.model.rows.labels if name.rpartition("|")[0] == head and name in weighted]
        others = f"Its slots are: {some(known, 12)}." if known else "It heads no relation often enough."
        raise InputError(f"The slot {slot} is not filled often enough in the parsed text. {others}")
    model, words, counts, weights = space.model, slots.columns, counted.vector(slot), weighted.vector(slot)
    rows = {int(column): space.lookup.usable_row(words[column]) for column in np.flatnonzero(counts)}
    seen = {row: column for column, row in rows.items() if row is not None}
    centroid = sum((weights[column] * model.unit(row) for row, column in seen.items()), np.zeros(space.dimensions))
    if not centroid.any():
        raise InputError(f"None of the words that fill {slot} has a vector in this space.")
    fits = model.matrix @ (centroid / np.linalg.norm(centroid)) / np.where(model.lengths, model.lengths, np.inf)

    def described(item: str, row: int | None) -> Preference:
        if row is None:
            return Preference(item, None, 0, space.status(item))
        return Preference(item, round(float(fits[row]), 12), int(counts[seen[row]]) if row in seen else 0, "ok")

    if fillers is not None:
        return [described(filler, space.lookup.usable_row(filler)) for filler in fillers]
    labels = space.items
    best = sorted(np.flatnonzero(model.lengths).tolist(), key=lambda row: (-round(fits[row], 12), labels[row]))
    return [described(labels[row], row) for row in best[:k]]
