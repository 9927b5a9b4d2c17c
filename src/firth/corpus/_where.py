"""Picking documents by their metadata: `year>=1900`, `date=1914-08..1918`, `paper=Times|Herald`."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from functools import lru_cache
from itertools import compress
from typing import Any

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._columns import column_of, known_column, plain
from firth.corpus._index import Index, Where
from firth.corpus._segment import Segment
from firth.read._values import parse_date
from firth.text._document import Scalar

_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*?)\s*", re.DOTALL)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def conditions_of(where: Where) -> tuple[str, ...]:
    conditions = (where,) if isinstance(where, str) else tuple(where)
    for condition in conditions:
        if not isinstance(condition, str) or not _CONDITION.fullmatch(condition):
            raise InputError(f'Write a condition as "year>=1900" or "paper=Times", not {condition!r}.')
    return conditions


def select(index: Index, where: Where) -> Index:
    """The index with only the documents that meet every condition."""
    if not (conditions := conditions_of(where)):
        return index
    segments = index.segments
    for test in [_test(part, index) for condition in conditions for part in _split(condition)]:
        segments = tuple(segment.keeping(test(segment)) for segment in segments)
    return replace(index, segments=segments)


def column_values(index: Index, column: str) -> list[str]:
    """Each live document's value as text, empty where it has none."""
    name, texts = known_column(column, index), list[str]()
    for segment in index.segments:
        held, own = column_of(segment, name), [""] * len(segment.ids)
        for document, code in zip(held.owners.tolist(), held.codes.tolist(), strict=True):
            own[document] += ", " * bool(own[document]) + str(held.values[code])
        texts += compress(own, segment.live_mask)
    return texts


def _split(condition: str) -> list[str]:
    """At each `and` that another condition follows, which leaves `title=War and Peace` whole."""
    parts: list[str] = []
    for piece in re.split(r"(?i)(?= and )", condition):
        if parts and not _CONDITION.fullmatch(piece[5:]):
            parts[-1] += piece
        else:
            parts.append(piece[5:] if parts else piece)
    return parts


def _test(condition: str, index: Index) -> Callable[[Segment], Array]:
    match = _CONDITION.fullmatch(condition)
    if not match:
        raise InputError(f'Write a condition as "year>=1900" or "paper=Times", not {condition!r}.')
    column, sign, wanted = known_column(match[1], index), match[2], match[3]
    is_quoted = len(wanted) > 1 and wanted[0] == wanted[-1] and wanted[0] in "\"'"
    if not is_quoted and (wanted[:1] in ("<", ">", "=") or re.search(r"(?i) or .*[<>=]", wanted)):
        raise InputError(f"Cannot read {condition!r}. Use one of = != < <= > >=, and a|b for either value.")
    options = [wanted[1:-1]] if is_quoted else [option.strip() for option in wanted.split("|")]

    def matches(value: Scalar, option: str) -> bool:
        if sign in _ORDERS:
            return compare(column, value, _ORDERS[sign], option)
        low, is_range, high = option.partition("..")
        if is_range and low and high and not is_quoted:
            return compare(column, value, operator.ge, low) and compare(column, value, operator.le, high)
        return bool(option) and compare(column, value, operator.eq, option)

    def test(segment: Segment) -> Array:
        held = column_of(segment, column)
        found = held.having(lambda value: any(matches(value, option) for option in options), segment.live_mask)
        if options == [""]:
            found |= ~held.having(lambda _: True, segment.live_mask)
        return ~found if sign == "!=" else found

    return test


def compare(column: str, value: Scalar, order: Callable[[Any, Any], bool], text: str) -> bool:
    try:
        return order(*_comparable(value, text.strip(), column == "id", order is operator.eq))
    except (ValueError, KeyError):
        advice = " Ranges need every value to be a number or a date such as 1914-08-04." * isinstance(value, str)
        raise InputError(
            f"{column} holds values such as {value}, which {text!r} cannot be compared with.{advice}"
        ) from None


def _comparable(value: Scalar, text: str, is_id: bool, for_equality: bool) -> tuple[Any, Any]:
    """A stored value and a typed one in the same form. A year or a month stands for the whole of it."""
    if isinstance(value, bool):
        return value, _TRUTHS[text.lower()]
    if isinstance(value, str) and not for_equality and not is_id and re.match(r"\d{4}-\d\d?(-|$)", text):
        # In a column that was kept as text, such as 4 March 1850 beside c. 1918, text order would mislead.
        period = _period(text)
        return (*_period(value), 1, 1)[: len(period)], period
    if isinstance(value, date):
        period = _period(text)
        return value.timetuple()[: len(period)], period
    if not isinstance(value, str):
        if math.isnan(float(text)):
            raise ValueError(text)
        return value, int(text) if text.isdecimal() else float(text)
    if not for_equality and re.fullmatch(r"-?\d+(\.\d+)?", text):
        # Text order would put 900 after 1900.
        return (value[:4], text) if re.match(r"\d{4}-\d\d", value) and len(text) == 4 else (float(value), float(text))
    return (value, text) if is_id else (plain(value), plain(text))


@lru_cache(4096)
def _period(text: str) -> tuple[int, ...]:
    if re.fullmatch(r"\d{4}(-(0?[1-9]|1[0-2]))?", text):
        return tuple(map(int, text.split("-")))
    if (moment := parse_date(text)) is None:
        raise ValueError(text)
    return tuple(moment.timetuple()[: 6 if isinstance(moment, datetime) else 3])
