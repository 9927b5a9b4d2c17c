"""The cells of a table, and their text and numbers."""

import math
from datetime import date

from firth.text._document import Scalar
from firth.text._values import parse_number

# An empty cell is "". Only workbooks give cells that are not text.
Cell = Scalar
# The number of the line or row on which it starts, and its cells. It is a plain tuple, as there may be millions.
Row = tuple[int, list[Cell]]

# From here up, a float does not hold every whole number.
EXACT_FLOAT_LIMIT = 1e16

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "\\n", "n.d."})
_SPREADSHEET_ERRORS = frozenset({"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})


def cell_text(cell: Cell | None) -> str:
    """Return a cell as a person would type it: 12 and not 12.0, and dates in ISO form."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_FLOAT_LIMIT:
        return str(int(cell))
    if cell is None:
        return ""
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def cell_number(cell: Cell | None) -> float | None:
    """Return the finite number in a cell, with a decimal point or comma. None if it holds none, or is `1,234`."""
    if isinstance(cell, str):
        text = cell.strip()
        try:
            # Python would read 1_0 as ten.
            cell = None if "_" in text else float(text)
        except ValueError:
            cell = parse_number(text)
    if isinstance(cell, bool) or not isinstance(cell, int | float) or not math.isfinite(cell):
        return None
    return float(cell)


def is_missing(cell: Cell) -> bool:
    """Return whether a cell is empty, or says that it has no value, as `NA` and `#DIV/0!` do."""
    return isinstance(cell, str) and (cell.lower() in _MISSING or cell in _SPREADSHEET_ERRORS)
