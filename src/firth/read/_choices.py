"""The letters and numbers by which a table marks the choices of a multiple-choice question."""

import re
from collections.abc import Sequence

from firth.read._roles import column_key


def choice_marks(position: int) -> tuple[str, str]:
    """Return the letter and the number that name the choice at this position: `a` and `1` for the first."""
    return chr(ord("a") + position), str(position + 1)


def in_marked_order(columns: list[int], headers: Sequence[str]) -> list[int]:
    """Return the columns of choices in the order of their headers' letters or numbers, if they all have one.

    So the answer `a` is the column headed A, wherever that stands.
    """
    marks = {}
    for column in columns:
        match = re.fullmatch(r"(?:(?:choice|option)[\W_]*)?(\d+|[a-z])", column_key(headers[column]))
        if not match:
            return columns
        marks[column] = match[1]
    # The shorter comes first, so that 9 is before 10.
    return sorted(columns, key=lambda column: (len(marks[column]), marks[column]))
