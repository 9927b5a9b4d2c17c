"""The sub-corpora that are compared, in order, and the dates of their documents."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural, some
from firth._base._settings import checked_number
from firth.corpus._columns import column_names, column_of, known_column
from firth.corpus._index import Index
from firth.corpus._where import column_values, select
from firth.text._document import Scalar

MOST_PERIODS = 60
_USUAL_PERIODS = 10


@dataclass(frozen=True)
class Periods:
    """`index` has only the documents that are in a period, and `numbers` gives each one's."""

    index: Index
    labels: list[str]
    numbers: Array
    column: str | None = None

    @classmethod
    def of(cls, index: Index, conditions: Sequence[str], by: str | None, every: int | None) -> "Periods":
        if isinstance(conditions, str) or (len(conditions) < 2) == (by is None) or (conditions and by):
            raise InputError('Give two or more periods, such as "year<1900" "year>=1900", or a column with --by.')
        if by is None and every is not None:
            raise InputError("--every needs --by, the column of years or dates.")
        column = None if by is None else known_column(by, index)
        labels, numbers = _met(index, conditions) if column is None else _binned(index, column, every)
        if len(labels) > MOST_PERIODS:
            raise InputError(f"That is {len(labels):,} periods, and the limit is {MOST_PERIODS}. Make them longer.")
        places = [place for _, place in index.places()]
        kept = index.without([places[at] for at in np.flatnonzero(numbers < 0).tolist()])
        return cls(kept, labels, numbers[numbers >= 0], column)

    def __len__(self) -> int:
        return len(self.labels)

    def name(self, periods: range) -> str:
        first, last = self.labels[periods[0]], self.labels[periods[-1]]
        if len(periods) == 1:
            return first
        return f"{first.split('–')[0]}–{last.split('–')[-1]}" if self.column else f"{first} to {last}"

    @cached_property
    def dates(self) -> list[str]:
        """Each document's, from the likeliest column; empty if there is none."""
        names = column_names(self.index)
        dated = [n for n in names if any(isinstance(v, date) for v in column_of(self.index.segments[0], n).values[:50])]
        named = [name for word in ("date", "year") for name in names if word in name]
        column = next(iter([*(n for n in dated if n == self.column), *dated, *named]), self.column)
        return column_values(self.index, column) if column else [""] * len(self.numbers)


def _met(index: Index, conditions: Sequence[str]) -> tuple[list[str], Array]:
    numbers = np.full(index.document_count, -1)
    for number, condition in enumerate(conditions):
        pairs = zip(select(index, [condition]).segments, index.segments, strict=True)
        if not (meets := np.concatenate([own.live_mask[whole.live_mask] for own, whole in pairs])).any():
            raise InputError(f"No document has {condition}.")
        if len(taken := numbers[meets & (numbers >= 0)]):
            raise InputError(f"{conditions[taken[0]]} and {condition} overlap, in {plural(len(taken), 'document')}.")
        numbers[meets] = number
    if left_out := int((numbers < 0).sum()):
        note(f"Left out, as in no period: {left_out:,} of the {len(numbers):,} documents.")
    return list(conditions), numbers


def _binned(index: Index, column: str, every: int | None) -> tuple[list[str], Array]:
    """Periods of `every` years, or whole numbers; or the two values of any other column."""
    values: list[Scalar | None] = []
    for segment in index.segments:
        held = column_of(segment, column)
        own = dict(zip(held.owners.tolist(), held.codes.tolist(), strict=True))
        values += [held.values[own[n]] if n in own else None for n in np.flatnonzero(segment.live_mask).tolist()]
    years = {value: _year(value) for value in dict.fromkeys(values) if value not in (None, "")}
    known = [year for year in years.values() if year is not None]
    if known and 2 * len(known) >= len(years):
        step = _step(known) if every is None else checked_number("every", every, 1, whole=True)
        starts = {value: year // step * step for value, year in years.items() if year is not None}
        order = sorted(set(starts.values()))
        ends = [(max(start, min(known)), min(start + step - 1, max(known))) for start in order]
        labels = [f"{low}–{high}" if low < high else str(low) for low, high in ends]
        places = {value: int(np.searchsorted(order, start)) for value, start in starts.items()}
    elif len(years) == 2:
        labels = sorted(map(str, years))
        places = {value: labels.index(str(value)) for value in years}
    else:
        raise InputError(
            f"{column} holds neither years nor dates. List the periods in order, as in {column}=a {column}=b."
        )
    if len(labels) < 2:
        raise InputError(f"Every {column} is in {labels[0]}. Give a smaller --every, or list shorter periods.")
    numbers = np.array([places.get(value, -1) for value in values])  # type: ignore[arg-type]
    if lacking := int((numbers < 0).sum()):
        unclear = [str(value) for value in years if value not in places]
        note(f"Left out {plural(lacking, 'document')} with no clear {column}{f' ({some(unclear)})' * bool(unclear)}.")
    return labels, numbers


def _year(value: Scalar) -> int | None:
    """Dates that were kept as text, such as `c. 1918`, must name just one year."""
    if isinstance(value, date):
        return value.year
    if isinstance(value, str):
        found = re.findall(r"(?<!\d)\d{4}(?!\d)", value)
        return int(found[0]) if len(found) == 1 else None
    return None if isinstance(value, bool) or not math.isfinite(value) else math.floor(value)


def _step(years: list[int]) -> int:
    steps = (size * 10**power for power in range(310) for size in (1, 2, 5))
    return int(next(step for step in steps if max(years) // step - min(years) // step < _USUAL_PERIODS))
