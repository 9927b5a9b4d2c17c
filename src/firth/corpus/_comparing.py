"""Comparing a stored value of metadata with one that was typed, as a number, a date, a truth value or text."""

import math
import operator
import re
from collections.abc import Callable
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from firth._base._errors import InputError
from firth.corpus._columns import plain
from firth.text._document import Scalar
from firth.text._values import parse_date

# `operator.eq`, `operator.lt` and the like.
Comparison = Callable[[Any, Any], bool]

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# Whole dates go to `parse_date`. `strptime` will not do for these, since it refuses 0000, the start of an open range.
_YEAR_OR_MONTH = re.compile(r"\d{4}(-(0?[1-9]|1[0-2]))?")
_STARTS_WITH_MONTH = re.compile(r"\d{4}-\d\d?(-|$)")
_STARTS_WITH_ISO_MONTH = re.compile(r"\d{4}-\d\d")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def compare(column: str, value: Scalar, comparison: Comparison, typed: str) -> bool:
    """Return `comparison(value, typed)`, reading what was typed as the value's kind, or say why it cannot be."""
    try:
        if isinstance(value, str):
            pair = _comparable_texts(value, typed.strip(), is_id=column == "id", for_equality=comparison is operator.eq)
        else:
            pair = _comparable(value, typed.strip())
        return comparison(*pair)
    except (ValueError, KeyError):
        message = f"{column} holds values such as {value}, which {typed!r} cannot be compared with."
        if isinstance(value, str):
            message += " Ranges need every value to be a number or a date such as 1914-08-04."
        raise InputError(message) from None


def _comparable(value: bool | float | date, typed: str) -> tuple[Any, Any]:
    """Return a stored value and a typed one in the same form. A year or a month stands for the whole of it."""
    if isinstance(value, bool):
        return value, _TRUTHS[typed.lower()]
    if isinstance(value, date):
        period = _period(typed)
        return value.timetuple()[: len(period)], period
    number = float(typed)
    if math.isnan(number):
        raise ValueError(typed)
    # A float would lose the last digits of a long whole number.
    return value, (int(typed) if typed.isdecimal() else number)


def _comparable_texts(value: str, typed: str, *, is_id: bool, for_equality: bool) -> tuple[Any, Any]:
    """Return a stored text and a typed one in the same form: as dates or numbers, if they are ordered against one."""
    if not for_equality:
        if not is_id and _STARTS_WITH_MONTH.match(typed):
            # In a column that was kept as text, such as 4 March 1850 beside c. 1918, text order would mislead.
            period = _period(typed)
            first_day = (*_period(value), 1, 1)
            return first_day[: len(period)], period
        if _NUMBER.fullmatch(typed):
            if len(typed) == 4 and _STARTS_WITH_ISO_MONTH.match(value):
                year = value[:4]
                return year, typed
            # Text order would put 900 after 1900.
            return float(value), float(typed)
    if is_id:
        return value, typed
    return plain(value), plain(typed)


@lru_cache(4096)
def _period(text: str) -> tuple[int, ...]:
    """Return as many of year, month, day, hour, minute and second as the text gives: one, two, three or all."""
    if _YEAR_OR_MONTH.fullmatch(text):
        return tuple(map(int, text.split("-")))
    moment = parse_date(text)
    if moment is None:
        raise ValueError(text)
    if isinstance(moment, datetime):
        return moment.year, moment.month, moment.day, moment.hour, moment.minute, moment.second
    return moment.year, moment.month, moment.day
