"""Numbers and dates as people spell them."""

import re
from datetime import date, datetime
from typing import Literal

DateOrder = Literal["day", "month"]

_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero gennaio janeiro januari",
    "february feb februar février févr febrero febbraio fevereiro februari",
    "march mar märz mär mrz mars marzo março maart",
    "april apr avril avr abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_TIME = (
    r"(?:(?:T|,? +)(?:at )?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r"\s*(?P<half>[ap]m)?\s*(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d]{3,10})\.?"
_UNAMBIGUOUS = [
    re.compile(pattern + _TIME, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"{_WEEKDAY}{_DAY}[- /](?:of |de )?{_MONTH},?[- /](?:de )?(?P<year>\d{{4}})",
        rf"{_WEEKDAY}{_MONTH}[- ]{_DAY},?[- ](?P<year>\d{{4}})",
        # No country writes the month first with dots.
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    )
]
_EITHER_ORDER = re.compile(r"(?P<a>\d\d?)[-/](?P<b>\d\d?)[-/](?P<year>\d{4})" + _TIME, re.IGNORECASE)
_SHORT_YEAR = re.compile(r"\d\d?([-/. ])(?:\d\d?|[A-Za-z]{3})\1\d\d" + _TIME, re.IGNORECASE)
_SPACES = " \u00a0\u202f\u2009'’"
_WIDE_FORMS = str.maketrans("０１２３４５６７８９．，－＋−", "0123456789.,-+-")
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}})+)(?:[{mark}][0-9]+)?|[{mark}][0-9]+)"
        r"(?:[eE][-+]?[0-9]{1,2})?"
    )
    for mark, groups in ((".", "," + _SPACES), (",", "." + _SPACES))
}


def _build(parts: dict[str, str]) -> date | None:
    month = parts["month"]
    try:
        day = date(int(parts["year"]), int(month) if month.isdecimal() else _MONTHS[month.lower()], int(parts["day"]))
        if not parts["hour"]:
            return day
        hour = int(parts["hour"])
        if parts["half"]:
            hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
        zone = "Z" if parts["zone"].isalpha() else parts["zone"]
        return simplest(
            datetime.fromisoformat(
                f"{day}T{hour:02}:{parts['minute']}:{parts['second'] or '00'}{parts['fraction']}{zone}"
            )
        )
    except (KeyError, ValueError):
        return None


def simplest(moment: datetime) -> date:
    """Spreadsheets and data frames store a plain date as its midnight."""
    return moment.date() if moment.tzinfo is None and moment.time() == datetime.min.time() else moment


def date_in_order(text: str, order: DateOrder | None) -> date | None:
    """`order` says what comes first in 01/02/2024. With None, no date of that form is read."""
    if not 8 <= len(text) <= 60:
        return None
    for pattern in _UNAMBIGUOUS:
        if match := pattern.fullmatch(text):
            return _build(match.groupdict(""))
    if order and (match := _EITHER_ORDER.fullmatch(text)):
        day, month = match.group("a", "b") if order == "day" else match.group("b", "a")
        return _build({**match.groupdict(""), "day": day, "month": month})
    return None


def parse_date(text: str) -> date | None:
    """The date, or date and time, that `text` spells. None if it spells none, or two (01/02/2024)."""
    text = " ".join(text.split())
    readings = {date_in_order(text, "day"), date_in_order(text, "month")} - {None}
    return readings.pop() if len(readings) == 1 else None


def looks_like_date(text: str) -> bool:
    """True also where the order or the century is missing."""
    return len(text) <= 60 and any(pattern.fullmatch(text) for pattern in (*_UNAMBIGUOUS, _EITHER_ORDER, _SHORT_YEAR))


def number_with_mark(text: str, decimal_mark: str) -> int | float | None:
    """The number that `text` spells. Digits with a leading zero are a code and not a number."""
    text = text.translate(_WIDE_FORMS)
    if len(text) > 40 or not _NUMBERS[decimal_mark].fullmatch(text):
        return None
    plain = re.sub(rf"[^-+0-9eE{decimal_mark}]", "", text).replace(",", ".")
    return int(plain) if plain.lstrip("-+").isdigit() else float(plain)


def parse_number(text: str) -> int | float | None:
    """None if `text` spells no number, or two: 1,234 is over a thousand in London and under two in Paris."""
    with_point, with_comma = number_with_mark(text, "."), number_with_mark(text, ",")
    if with_point is None:
        return with_comma
    return None if "," in text and with_comma is not None else with_point
