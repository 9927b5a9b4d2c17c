"""The sub-corpora that are compared, in order, and the dates of their documents."""

import math
import re
import sys
from collections.abc import Mapping, Sequence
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

_MOST_PERIODS = 60
_USUAL_PERIODS = 10
# How many of a column's values are looked at, to see whether it holds dates.
_SAMPLED_VALUES = 50


@dataclass(frozen=True)
class Periods:
    """Some periods in order, by their `labels`.

    `index` has only the documents that are in a period, and `numbers` gives the period of each. `column` is the one
    that was cut into periods, or None if they were given as conditions.
    """

    index: Index
    labels: list[str]
    numbers: Array
    column: str | None = None

    @classmethod
    def of(cls, index: Index, conditions: Sequence[str], *, by: str | None, every: int | None) -> "Periods":
        """Return a period for each condition; or else cut the column `by` into periods of `every` years."""
        is_by_conditions = by is None and len(conditions) >= 2
        is_by_column = by is not None and not conditions
        if isinstance(conditions, str) or not (is_by_conditions or is_by_column):
            raise InputError('Give two or more periods, such as "year<1900" "year>=1900", or a column with --by.')
        if by is None and every is not None:
            raise InputError("--every needs --by, the column of years or dates.")
        column = None if by is None else known_column(by, index)
        labels, numbers = _by_conditions(index, conditions) if column is None else _by_column(index, column, every)
        if len(labels) > _MOST_PERIODS:
            raise InputError(f"That is {len(labels):,} periods, and the limit is {_MOST_PERIODS}. Make them longer.")
        places = [place for _, place in index.places()]
        left_out = [places[document] for document in np.flatnonzero(numbers < 0).tolist()]
        return cls(index.without(left_out), labels, numbers[numbers >= 0], column)

    def __len__(self) -> int:
        return len(self.labels)

    def name(self, periods: range) -> str:
        """Return one label for a run of periods, such as `1900–1929` for three decades."""
        first = self.labels[periods[0]]
        last = self.labels[periods[-1]]
        if len(periods) == 1:
            return first
        if self.column:
            return f"{first.split('–')[0]}–{last.split('–')[-1]}"
        return f"{first} to {last}"

    @cached_property
    def dates(self) -> list[str]:
        """Each document's date as text, from the likeliest column. They are empty if there is none."""
        column = self._date_column()
        return column_values(self.index, column) if column else [""] * len(self.numbers)

    def _date_column(self) -> str | None:
        """Return a column that holds dates, or else one that is named as if it did, or else that of the periods."""
        names = column_names(self.index)
        dated = [name for name in names if _holds_dates(self.index, name)]
        if self.column in dated:
            return self.column
        likely = dated + [name for word in ("date", "year") for name in names if word in name]
        return likely[0] if likely else self.column


def _holds_dates(index: Index, column: str) -> bool:
    values = column_of(index.segments[0], column).values[:_SAMPLED_VALUES]
    return any(isinstance(value, date) for value in values)


def _by_conditions(index: Index, conditions: Sequence[str]) -> tuple[list[str], Array]:
    """Return the periods' labels, and each document's period or -1."""
    numbers = np.full(index.document_count, -1)
    for number, condition in enumerate(conditions):
        segments = zip(select(index, [condition]).segments, index.segments, strict=True)
        meets = np.concatenate([selected.live_mask[whole.live_mask] for selected, whole in segments])
        if not meets.any():
            raise InputError(f"No document has {condition}.")
        taken = numbers[meets & (numbers >= 0)]
        if len(taken):
            raise InputError(f"{conditions[taken[0]]} and {condition} overlap, in {plural(len(taken), 'document')}.")
        numbers[meets] = number
    left_out = int((numbers < 0).sum())
    if left_out:
        note(f"Left out, as in no period: {left_out:,} of the {len(numbers):,} documents.")
    return list(conditions), numbers


def _by_column(index: Index, column: str, every: int | None) -> tuple[list[str], Array]:
    """Return the periods' labels, and each document's period or -1.

    A column of dates or whole numbers is cut into periods of `every` years. Any other must have just two values.
    """
    values = _document_values(index, column)
    distinct = [value for value in dict.fromkeys(values) if value is not None and value != ""]
    years = {}
    for value in distinct:
        year = _year(value)
        if year is not None:
            years[value] = year
    if years and 2 * len(years) >= len(distinct):
        labels, period_of = _spans_of_years(years, every)
    elif len(distinct) == 2:
        labels = sorted(map(str, distinct))
        period_of = {value: labels.index(str(value)) for value in distinct}
    else:
        raise InputError(
            f"{column} holds neither years nor dates. List the periods in order, as in {column}=a {column}=b."
        )
    if len(labels) < 2:
        raise InputError(f"Every {column} is in {labels[0]}. Give a smaller --every, or list shorter periods.")
    numbers = np.array([-1 if value is None else period_of.get(value, -1) for value in values])
    left_out = int((numbers < 0).sum())
    if left_out:
        unclear = [str(value) for value in distinct if value not in period_of]
        examples = f" ({some(unclear)})" if unclear else ""
        note(f"Left out {plural(left_out, 'document')} with no clear {column}{examples}.")
    return labels, numbers


def _document_values(index: Index, column: str) -> list[Scalar | None]:
    """Return each document's value in the column: the last if it has several, and None if it has none."""
    values: list[Scalar | None] = []
    for segment in index.segments:
        stored = column_of(segment, column)
        code_of = dict(zip(stored.owners.tolist(), stored.codes.tolist(), strict=True))
        for document in np.flatnonzero(segment.live_mask).tolist():
            values.append(stored.values[code_of[document]] if document in code_of else None)
    return values


def _spans_of_years(years: Mapping[Scalar, int], every: int | None) -> tuple[list[str], dict[Scalar, int]]:
    """Given the year of each value, return the labels of the spans that hold any, and the span of each value."""
    earliest = min(years.values())
    latest = max(years.values())
    step = _round_step(earliest, latest) if every is None else checked_number("every", every, 1, whole=True)
    starts = sorted({year // step * step for year in years.values()})
    labels = []
    for start in starts:
        first = max(start, earliest)
        last = min(start + step - 1, latest)
        labels.append(f"{first}–{last}" if first < last else str(first))
    span_of_start = {start: span for span, start in enumerate(starts)}
    return labels, {value: span_of_start[year // step * step] for value, year in years.items()}


def _year(value: Scalar) -> int | None:
    """Return the year of a date, a number or a text. A text, such as `c. 1918`, must name just one."""
    if isinstance(value, date):
        return value.year
    if isinstance(value, str):
        years = re.findall(r"(?<!\d)\d{4}(?!\d)", value)
        return int(years[0]) if len(years) == 1 else None
    if isinstance(value, bool) or not math.isfinite(value):
        return None
    return math.floor(value)


def _round_step(earliest: int, latest: int) -> int:
    """Return the least of 1, 2, 5, 10, 20, … years that gives no more than the usual number of periods."""
    steps = (size * 10**power for power in range(sys.float_info.max_10_exp + 2) for size in (1, 2, 5))
    return int(next(step for step in steps if latest // step - earliest // step < _USUAL_PERIODS))
