"""Finding the rows of the items that a user types."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import compress

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, some
from firth._base._settings import checked_number
from firth.space._model import Model
from firth.space._source import Source

_MOST_SUGGESTIONS = 3
# Out of 100: how like the typed item a suggestion must be.
_LEAST_LIKENESS = 75


class ItemLookup:
    """Reads typed items as the text was read, and says why one has no vector."""

    def __init__(self, model: Model, source: Source) -> None:
        self.model = model
        self.source = source

    def status(self, item: str) -> str:
        """Return `ok`, or why the item has no vector."""
        row = self.find(item)
        if row is None:
            return self.source.why_absent(item)
        return "ok" if self.model.lengths[row] else "no contexts"

    def find(self, item: str) -> int | None:
        """Return the item's row, even if that has no contexts, or None if it has no row."""
        if not isinstance(item, str):
            raise InputError(f"An item must be a string, not {item!r}.")
        self.source.warn_if_stale()
        keys = self.model.rows.keys
        order = self.model.key_order
        for key in self.source.keys(item):
            place = bisect_left(order, key, key=keys.__getitem__)
            if place < len(order) and keys[order[place]] == key:
                return int(order[place])
        return None

    def usable_row(self, item: str) -> int | None:
        """Return the item's row, or None if it has no vector."""
        row = self.find(item)
        return row if row is not None and self.model.lengths[row] else None

    def row(self, item: str) -> int:
        """Return the item's row. If it has no vector, raise `UnknownItemError` with the reason."""
        row = self.usable_row(item)
        if row is not None:
            return row
        reason = self.status(item)
        raise UnknownItemError(f"{item!r} has no vector: {reason}.{self._suggestion(item)}", item, reason)

    def _suggestion(self, item: str) -> str:
        """Return a sentence that lists close spellings of an item with no row, or else nothing."""
        from rapidfuzz import fuzz, process

        if self.find(item) is not None:
            return ""
        usable = list(compress(self.model.rows.labels, self.model.lengths.tolist()))
        matches = process.extract(
            item.lower(), usable, scorer=fuzz.ratio, limit=_MOST_SUGGESTIONS, score_cutoff=_LEAST_LIKENESS
        )
        if not matches:
            return ""
        return f" Close spellings: {', '.join(label for label, _, _ in matches)}."

    def unit(self, item: str) -> Array:
        """Return the item's unit vector, dense and in double precision."""
        return self.model.unit(self.row(item))

    def rows(self, items: Iterable[str]) -> Array:
        """Return the rows of those items that have a vector, each once, and give a note of the others."""
        if isinstance(items, str):
            items = [items]
        row_of = {item: self.usable_row(item) for item in items}
        missing = [item for item, row in row_of.items() if row is None]
        if missing:
            note(f"No vector for {len(missing):,} of the {len(row_of):,} listed items: {some(missing)}.")
        return np.array([row for row in dict.fromkeys(row_of.values()) if row is not None], np.int64)

    def candidates(
        self,
        *,
        excluded: Iterable[int] = (),
        among: Iterable[str] | None = None,
        min_frequency: int = 0,
        max_frequency: int | None = None,
    ) -> Array:
        """Return the rows that may be ranked: those with a vector, within these limits, and not `excluded`."""
        rows = np.flatnonzero(self.model.lengths > 0) if among is None else self.rows(among)
        checked_number("min_frequency", min_frequency, 0)
        if min_frequency or max_frequency is not None:
            if not self.model.rows.blocks:
                raise InputError("Imported vectors have no frequencies to limit. List the items wanted with --among.")
            frequencies = self.model.rows.frequencies[:][rows]
            most = np.inf if max_frequency is None else checked_number("max_frequency", max_frequency, min_frequency)
            rows = rows[(frequencies >= min_frequency) & (frequencies <= most)]
        for row in excluded:
            rows = rows[rows != row]
        return rows
