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


class ItemLookup:
    """Reads typed items as the text was read, and says why one has no vector."""

    def __init__(self, model: Model, source: Source) -> None:
        self.model = model
        self.source = source

    def status(self, item: str) -> str:
        row = self.find(item)
        if row is None:
            return self.source.why_absent(item)
        return "ok" if self.model.lengths[row] else "no contexts"

    def find(self, item: str) -> int | None:
        if not isinstance(item, str):
            raise InputError(f"An item must be a string, not {item!r}.")
        self.source.warn_if_stale()
        keys, order = self.model.rows.keys, self.model.key_order
        for key in self.source.keys(item):
            at = bisect_left(order, key, key=keys.__getitem__)
            if at < len(order) and keys[order[at]] == key:
                return int(order[at])
        return None

    def usable_row(self, item: str) -> int | None:
        row = self.find(item)
        return row if row is not None and self.model.lengths[row] else None

    def row(self, item: str) -> int:
        if (row := self.usable_row(item)) is not None:
            return row
        reason = self.status(item)
        raise UnknownItemError(f"{item!r} has no vector: {reason}.{self._suggestion(item)}", item, reason)

    def _suggestion(self, item: str) -> str:
        from rapidfuzz import fuzz, process

        if self.find(item) is not None:
            return ""
        usable = list(compress(self.model.rows.labels, self.model.lengths.tolist()))
        close = [
            label for label, *_ in process.extract(item.lower(), usable, scorer=fuzz.ratio, limit=3, score_cutoff=75)
        ]
        return f" Close spellings: {', '.join(close)}." if close else ""

    def unit(self, item: str) -> Array:
        return self.model.unit(self.row(item))

    def rows(self, items: Iterable[str]) -> Array:
        """The rows of those items that have a vector, each once."""
        rows = {item: self.usable_row(item) for item in ([items] if isinstance(items, str) else items)}
        if missing := [item for item, row in rows.items() if row is None]:
            note(f"No vector for {len(missing):,} of the {len(rows):,} listed items: {some(missing)}.")
        return np.array([row for row in dict.fromkeys(rows.values()) if row is not None], np.int64)

    def candidates(
        self, own: list[int], among: Iterable[str] | None = None, low: int = 0, high: int | None = None
    ) -> Array:
        rows = np.flatnonzero(self.model.lengths > 0) if among is None else self.rows(among)
        if checked_number("min_frequency", low, 0) or high is not None:
            if not self.model.rows.blocks:
                raise InputError("Imported vectors have no frequencies to limit. List the items wanted with --among.")
            frequencies = self.model.rows.frequencies[:][rows]
            most = np.inf if high is None else checked_number("max_frequency", high, low)
            rows = rows[(frequencies >= low) & (frequencies <= most)]
        for row in own:
            rows = rows[rows != row]
        return rows
