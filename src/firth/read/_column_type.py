"""The one type that suits all the cells of a column.

A *reading* is one way to take a cell, such as a number with a decimal comma, or a date with its day first. It gives
None for a cell that it does not fit. One cell may fit several readings, but a whole column seldom does.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

from firth.read import _roles as roles
from firth.read._cells import Cell, cell_number, cell_text, is_missing
from firth.text._document import Scalar
from firth.text._values import DateOrder, date_in_order, looks_like_date, number_with_mark

_REMEMBERED_CELLS = 2000
_REMEMBERED_LENGTH = 100
_EARLIEST_YEAR = 1000
_LATEST_YEAR = 2200
_AMOUNT = re.compile(r"[-+(]?[$€£¥]? ?[\d.,]+ ?[-)%€]?")
_TRUTH = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
# A float holds 15 digits. Longer runs, numbers with a plus sign and the likes of 12E3 are usually codes.
_CODE = re.compile(r"-?\d{16,}|\+\d{7,}|\d+[eE]\d+")


def _as_truth(cell: Cell) -> Scalar | None:
    return _TRUTH.get(cell_text(cell).lower())


def _as_number(cell: Cell, mark: str) -> Scalar | None:
    if isinstance(cell, str):
        return None if _CODE.fullmatch(cell) else number_with_mark(cell, mark)
    return None if isinstance(cell, bool | date) else cell


def _as_date(cell: Cell, order: DateOrder) -> Scalar | None:
    if isinstance(cell, str):
        return date_in_order(" ".join(cell.split()), order)
    return cell if isinstance(cell, date) else None


def _as_compact_date(cell: Cell) -> Scalar | None:
    """Read the likes of 19010325."""
    digits = cell_text(cell)
    return date_in_order(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}", None) if len(digits) == 8 else None


# In order of preference. The readings of numbers go by their decimal marks.
_READINGS: dict[str, Callable[[Cell], Scalar | None]] = {
    "truth": _as_truth,
    "compact date": _as_compact_date,
    ".": partial(_as_number, mark="."),
    ",": partial(_as_number, mark=","),
    "day first": partial(_as_date, order="day"),
    "month first": partial(_as_date, order="month"),
}


class ColumnType:
    """Keeps the readings that fit every cell of a column, and converts cells by the one that is left.

    Call `observe` with each cell, then `settle`, and then `convert`. A column that no reading fits is text.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._is_named_date = roles.DATE.matches(name)
        self._readings = [reading for reading in _READINGS if reading != "compact date" or self._is_named_date]
        # The first line of each cell. The type is in the key since Python takes 1, 1.0 and True to be equal.
        self._lines: dict[tuple[type, Cell], int] = {}
        self._has_fractions = False
        # The first cell on which the readings disagree, and the line and cell that ruled out the last of them.
        self._ambiguous: Cell | None = None
        self._misfit: tuple[int, Cell] | None = None

    @property
    def decimal_mark(self) -> str | None:
        """The point or comma that this column proves to be its decimal mark, if it proves either."""
        return self._readings[0] if self._has_fractions and len(self._readings) == 1 else None

    def observe(self, cell: Cell, line: int) -> None:
        """Drop the readings that do not fit this cell."""
        if (type(cell), cell) in self._lines or is_missing(cell):
            return
        if len(self._lines) < _REMEMBERED_CELLS and len(str(cell)) < _REMEMBERED_LENGTH:
            self._lines[type(cell), cell] = line
        if not self._readings:
            return
        values = {}
        for reading in self._readings:
            value = _READINGS[reading](cell)
            if value is not None:
                values[reading] = value
        self._readings = list(values)
        if not values:
            self._misfit = line, cell
        elif "compact date" not in values and len(set(values.values())) > 1:
            self._ambiguous = self._ambiguous or cell
        self._has_fractions = self._has_fractions or all(isinstance(value, float) for value in values.values())

    def settle(self, table_mark: str | None) -> str | None:
        """Choose the reading, and return any warning. `table_mark` is the other columns' decimal mark."""
        if not self._lines:
            self._readings = []
        elif not self._readings:
            return self._why_text()
        elif len(self._readings) > 1 and self._ambiguous:
            return self._resolve_ambiguity(cell_text(self._ambiguous), table_mark)
        elif self._is_named_date and self._readings[0] == ".":
            # Years are fine. Anything else is likely a spreadsheet's count of days.
            numbers = [cell_number(cell) or 0 for _, cell in self._lines]
            if min(numbers) < _EARLIEST_YEAR or max(numbers) > _LATEST_YEAR:
                return f"the column {self._name!r} holds numbers, not dates. Write dates as YYYY-MM-DD."
        return None

    def convert(self, cell: Cell) -> Scalar | None:
        """Return the cell's value, or None if it has none. In a column of text, `NA` and `null` are words."""
        if not self._readings:
            return cell_text(cell) or None
        value = _READINGS[self._readings[0]](cell)
        return float(value) if self._has_fractions and type(value) is int else value

    def _resolve_ambiguity(self, example: str, table_mark: str | None) -> str | None:
        """Choose among readings that all fit but disagree on `example`, and return any warning."""
        if "day first" in self._readings:
            why = f"nothing shows whether the day or the month is first in {example}. Write it as YYYY-MM-DD."
        elif table_mark or "," not in example:
            mark = table_mark or "."
            self._readings = [mark]
            self._has_fractions |= isinstance(_as_number(example, mark), float)
            return None if table_mark else f"the point in {example}, in {self._name!r}, is read as decimal."
        else:
            why = f"the comma in {example} may mark decimals or thousands. Use a point, or no mark."
        self._readings = []
        return f"the column {self._name!r} is kept as text: {why}"

    def _why_text(self) -> str | None:
        """Return a warning for a column that is mostly dates or numbers. One of words or codes needs none."""
        assert self._misfit
        texts = [(line, cell_text(cell)) for (_, cell), line in self._lines.items()]
        opening = f"the column {self._name!r} is kept as text:"

        not_dates = [(line, text) for line, text in texts if not looks_like_date(text)]
        if 2 * len(not_dates) <= len(texts):
            line, cell = not_dates[0] if not_dates else self._misfit
            return f"{opening} {cell!r} in row {line} is not a full date like the rest. Write it as YYYY-MM-DD."

        not_numbers = [(line, text) for line, text in texts if cell_number(text) is None]
        amount_count = sum(bool(_AMOUNT.fullmatch(text)) for _, text in texts)
        if not_numbers and 2 * amount_count >= len(texts):
            line, text = not_numbers[0]
            return f"{opening} {text!r} in row {line} is not a plain number."
        return None


def number_reader(cells: Iterable[Cell]) -> Callable[[Cell], float | None]:
    """Return a function like `cell_number` for this column, whose other cells may show what `3,125` means."""
    column_type = ColumnType("")
    for line, cell in enumerate(cells):
        column_type.observe(cell, line)
    mark = column_type.decimal_mark

    def read_number(cell: Cell) -> float | None:
        return number_with_mark(cell, mark) if mark and isinstance(cell, str) else cell_number(cell)

    return read_number
