"""Table cells, and the one type that suits a whole column of them."""

import math
import re
from collections.abc import Callable
from datetime import date
from functools import partial

from firth._report import note
from firth.read._values import date_in_order, looks_like_date, number_with_mark, parse_number
from firth.text._document import Scalar

# An empty cell is "".
Cell = Scalar

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "\\n", "n.d."})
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


_READINGS: dict[str, Callable[[Cell], Scalar | None]] = {
    "truth": _as_truth,
    "point": partial(_as_number, mark="."),
    "comma": partial(_as_number, mark=","),
    "day": partial(_as_date, day_first=True),
    "month": partial(_as_date, day_first=False),
}


def _is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) < 5 and cell.lower() in _MISSING


class ColumnType:
    """Sees every cell of a column, keeps the readings that fit them all, and converts by the one left."""

    def __init__(self) -> None:
        self._readings = list(_READINGS)
        self._seen: set[str] = set()
        self._fractions = False
        self._grouped = False
        self._first: Cell | None = None
        self._ambiguous: Cell | None = None
        self._misfit: tuple[int, Cell] | None = None

    def observe(self, cell: Cell, line: int) -> None:
        if not self._readings or _is_missing(cell) or (isinstance(cell, str) and cell in self._seen):
            return
        if isinstance(cell, str) and len(self._seen) < 10_000:
            self._seen.add(cell)
        if self._first is None:
            self._first = cell
        values = {name: value for name in self._readings if (value := _READINGS[name](cell)) is not None}
        self._readings = list(values)
        if not values:
            self._misfit = line, cell
        elif len(set(values.values())) > 1:
            self._ambiguous = self._ambiguous or cell
            self._grouped = self._grouped or "," in cell_text(cell)
        self._fractions = self._fractions or any(isinstance(value, float) for value in values.values())

    def settle(self, file: str, column: str) -> None:
        """Choose the reading, and say why a column that starts like dates or numbers stays text."""
        stays = f"{file}: the column {column!r} is kept as text"
        if self._first is None:
            self._readings = []
        elif len(self._readings) > 1 and self._ambiguous:
            if "day" in self._readings:
                self._readings = []
                note(
                    f"{stays}: nothing shows whether the day or the month comes first in "
                    f"{self._ambiguous}. Write its dates as YYYY-MM-DD."
                )
            elif self._grouped:
                self._readings = []
                note(
                    f"{stays}: the comma in {self._ambiguous} may mark decimals or thousands. "
                    "Write its numbers with a decimal point and no thousands separator."
                )
            elif self._ambiguous:
                note(f"{file}: the point in {self._ambiguous}, in the column {column!r}, is read as decimal.")
        elif self._misfit:
            line, cell = self._misfit
            misfit = f"{cell_text(cell)[:40]!r} in row {line}"
            if isinstance(self._first, date) or looks_like_date(cell_text(self._first)):
                note(f"{stays}: {misfit} is not a full date like the rest. Write dates as YYYY-MM-DD.")
            elif cell != self._first and cell_number(cell) is None and cell_number(self._first) is not None:
                note(f"{stays}: {misfit} is not a number.")

    def convert(self, cell: Cell) -> Scalar | None:
        """None for no value. In a column of text, `NA` and `null` are words."""
        if not self._readings:
            return cell_text(cell) or None
        value = _READINGS[self._readings[0]](cell)
        return float(value) if self._fractions and type(value) is int else value
