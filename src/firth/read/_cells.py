"""Table cells, and the one type that suits a whole column of them."""

import math
import re
from collections.abc import Callable
from datetime import date
from functools import partial

from firth.read._values import date_in_order, looks_like_date, number_with_mark, parse_number
from firth.text._document import Scalar

# An empty cell is "".
Cell = Scalar

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "\\n", "n.d."})
_SPREADSHEET_ERRORS = frozenset({"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
_REMEMBERED_CELLS = 2000
_DATED = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])")
_AMOUNT = re.compile(r"[-+(]?[$€£¥]? ?[\d.,]+ ?[-)%€]?")
_TRUTH = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
# A float holds 15 digits. Longer runs, numbers with a plus sign and the likes of 12E3 are usually codes.
_CODE = re.compile(r"-?\d{16,}|\+\d{7,}|\d+[eE]\d+")


def cell_text(cell: Cell | None) -> str:
    """A cell as a person would type it: 12 and not 12.0, dates in ISO form."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    return "" if cell is None else cell.isoformat() if isinstance(cell, date) else str(cell)


def cell_number(cell: Cell | None) -> float | None:
    """The finite number in a cell, with a decimal point or comma. None if it holds none, or is `1,234`."""
    if isinstance(cell, str):
        cell = cell.strip()
        try:
            cell = None if "_" in cell else float(cell)
        except ValueError:
            cell = parse_number(cell_text(cell))
    if isinstance(cell, bool) or not isinstance(cell, int | float) or not math.isfinite(cell):
        return None
    return float(cell)


def _as_truth(cell: Cell) -> Scalar | None:
    return _TRUTH.get(cell_text(cell).lower())


def _as_number(cell: Cell, mark: str) -> Scalar | None:
    if isinstance(cell, str):
        return None if _CODE.fullmatch(cell) else number_with_mark(cell, mark)
    return None if isinstance(cell, bool | date) else cell


def _as_date(cell: Cell, day_first: bool) -> Scalar | None:
    if isinstance(cell, str):
        return date_in_order(" ".join(cell.split()), "day" if day_first else "month")
    return cell if isinstance(cell, date) else None


def _as_compact_date(cell: Cell) -> Scalar | None:
    digits = cell_text(cell)
    return date_in_order(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}", None) if len(digits) == 8 else None


_READINGS: dict[str, Callable[[Cell], Scalar | None]] = {
    "truth": _as_truth,
    "compact": _as_compact_date,
    "point": partial(_as_number, mark="."),
    "comma": partial(_as_number, mark=","),
    "day": partial(_as_date, day_first=True),
    "month": partial(_as_date, day_first=False),
}


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and (cell.lower() in _MISSING or cell in _SPREADSHEET_ERRORS)


class ColumnType:
    """Sees every cell of a column, keeps the readings that fit them all, and converts by the one left."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._readings = [reading for reading in _READINGS if reading != "compact" or _DATED.search(name)]
        self._seen: dict[tuple[type, Cell], int] = {}
        self._fractions = False
        self._ambiguous: Cell | None = None
        self._misfit: tuple[int, Cell] | None = None

    @property
    def decimal_mark(self) -> str | None:
        """The reading of numbers that this column proves, if any."""
        return self._readings[0] if self._fractions and len(self._readings) == 1 else None

    def observe(self, cell: Cell, line: int) -> None:
        if (type(cell), cell) in self._seen or is_missing(cell):
            return
        if len(self._seen) < _REMEMBERED_CELLS and len(str(cell)) < 100:
            self._seen[type(cell), cell] = line
        if not self._readings:
            return
        values = {name: value for name in self._readings if (value := _READINGS[name](cell)) is not None}
        self._readings = list(values)
        if not values:
            self._misfit = line, cell
        elif "compact" not in values and len(set(values.values())) > 1:
            self._ambiguous = self._ambiguous or cell
        self._fractions = self._fractions or all(isinstance(value, float) for value in values.values())

    def settle(self, table_mark: str | None) -> str | None:
        """Choose the reading, and give any warning. `table_mark` is the other columns' decimal mark."""
        if not self._seen:
            self._readings = []
        elif not self._readings:
            return self._why_text()
        elif len(self._readings) > 1 and self._ambiguous:
            return self._choose(cell_text(self._ambiguous), table_mark)
        elif _DATED.search(self._name) and self._readings[0] == "point":
            # Years are fine. Anything else is likely a spreadsheet's count of days.
            numbers = [cell_number(cell) or 0 for _, cell in self._seen]
            if min(numbers) < 1000 or max(numbers) > 2200:
                return f"the column {self._name!r} holds numbers, not dates. Write dates as YYYY-MM-DD."
        return None

    def _choose(self, example: str, table_mark: str | None) -> str | None:
        if "day" in self._readings:
            why = f"nothing shows whether the day or the month is first in {example}. Write it as YYYY-MM-DD."
        elif table_mark or "," not in example:
            self._readings = [table_mark or "point"]
            self._fractions |= isinstance(_READINGS[self._readings[0]](example), float)
            return None if table_mark else f"the point in {example}, in {self._name!r}, is read as decimal."
        else:
            why = f"the comma in {example} may mark decimals or thousands. Use a point, or no mark."
        self._readings = []
        return f"the column {self._name!r} is kept as text: {why}"

    def _why_text(self) -> str | None:
        """Nothing is said of a column of words or codes, only of one that is mostly dates or numbers."""
        assert self._misfit
        cells = [(line, cell_text(cell)) for (_, cell), line in self._seen.items()]
        stays = f"the column {self._name!r} is kept as text:"
        not_dates = [(line, text) for line, text in cells if not looks_like_date(text)]
        if 2 * len(not_dates) <= len(cells):
            line, cell = not_dates[0] if not_dates else self._misfit
            return f"{stays} {cell!r} in row {line} is not a full date like the rest. Write it as YYYY-MM-DD."
        not_numbers = [(line, text) for line, text in cells if cell_number(text) is None]
        if not_numbers and 2 * sum(bool(_AMOUNT.fullmatch(text)) for _, text in cells) >= len(cells):
            return f"{stays} {not_numbers[0][1]!r} in row {not_numbers[0][0]} is not a plain number."
        return None

    def convert(self, cell: Cell) -> Scalar | None:
        """None for no value. In a column of text, `NA` and `null` are words."""
        if not self._readings:
            return cell_text(cell) or None
        value = _READINGS[self._readings[0]](cell)
        return float(value) if self._fractions and type(value) is int else value
