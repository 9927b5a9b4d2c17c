"""Numbers and dates as people spell them. A spelling that could mean two things is never guessed at."""

import re
from datetime import date, datetime
from typing import Literal

# Which comes first in 01/02/2024.
DateOrder = Literal["day", "month"]

# Every short string of metadata is tried as a date, and the libraries are too slow and too willing for that. These
# patterns take 3 to 8 µs a string, python-dateutil 4.0 takes 40 to 90, and dateparser 1.5 over 1,000. At their
# strictest, both make dates of 10.12.14 and 2023-13-02. dateutil also knows only English months, and if told that
# days come first, it reads 2020-01-02 as the first of February.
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
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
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
        # 1901-03-25
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        # Monday, 25th of March 1901
        rf"{_WEEKDAY}{_DAY}[- /](?:of |de )?{_MONTH},?[- /](?:de )?(?P<year>\d{{4}})",
        # March 25, 1901
        rf"{_WEEKDAY}{_MONTH}[- ]{_DAY},?[- ](?P<year>\d{{4}})",
        # 25.03.1901. No country writes the month first with dots.
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    )
]
_EITHER_ORDER = re.compile(r"(?P<left>\d\d?)[-/](?P<right>\d\d?)[-/](?P<year>\d{4})" + _TIME, re.IGNORECASE)
_SHORT_YEAR = re.compile(r"\d\d?([-/. ])(?:\d\d?|[A-Za-z]{3})\1\d\d" + _TIME, re.IGNORECASE)
_SHORTEST_DATE = 8
_LONGEST_DATE = 60

_LONGEST_NUMBER = 40
# Spaces and apostrophes part thousands whatever the decimal mark is.
_GROUP_MARKS = " \u00a0\u202f\u2009'’"
_WIDE_FORMS = str.maketrans("０１２３４５６７８９．，－＋−", "0123456789.,-+-")


def _number_pattern(decimal_mark: str, group_marks: str) -> re.Pattern[str]:
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{group_marks}][0-9]{{3}})+"
    fraction = rf"[{decimal_mark}][0-9]+"
    exponent = r"[eE][-+]?[0-9]{1,2}"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:{fraction})?|{fraction})(?:{exponent})?")


_NUMBER_PATTERNS = {".": _number_pattern(".", "," + _GROUP_MARKS), ",": _number_pattern(",", "." + _GROUP_MARKS)}


def parse_date(text: str) -> date | None:
    """Return the date, or date and time, that `text` spells. None if it spells none, or two (01/02/2024)."""
    text = " ".join(text.split())
    readings = {date_in_order(text, "day"), date_in_order(text, "month")} - {None}
    return readings.pop() if len(readings) == 1 else None


def date_in_order(text: str, order: DateOrder | None) -> date | None:
    """Return the date that `text` spells, or None. With no `order`, no date of the form 01/02/2024 is read."""
    if not _SHORTEST_DATE <= len(text) <= _LONGEST_DATE:
        return None
    for pattern in _UNAMBIGUOUS:
        match = pattern.fullmatch(text)
        if match:
            return _date_from(match.groupdict(""))
    match = _EITHER_ORDER.fullmatch(text) if order else None
    if not match:
        return None
    day, month = match.group("left", "right") if order == "day" else match.group("right", "left")
    return _date_from({**match.groupdict(""), "day": day, "month": month})


def looks_like_date(text: str) -> bool:
    """Return whether `text` has the form of a date, even one whose order or century is not shown."""
    if len(text) > _LONGEST_DATE:
        return False
    return any(pattern.fullmatch(text) for pattern in (*_UNAMBIGUOUS, _EITHER_ORDER, _SHORT_YEAR))


def without_midnight(moment: datetime) -> date:
    """Return a midnight with no zone as its day, since spreadsheets and data frames store a plain date so."""
    return moment.date() if moment.tzinfo is None and moment.time() == datetime.min.time() else moment


def _date_from(parts: dict[str, str]) -> date | None:
    """Return the date that a pattern's groups spell, or None if the calendar has no such day or time."""
    try:
        month = int(parts["month"]) if parts["month"].isdecimal() else _MONTH_NUMBERS[parts["month"].lower()]
        day = date(int(parts["year"]), month, int(parts["day"]))
        if not parts["hour"]:
            return day
        hour = int(parts["hour"])
        if parts["half"]:
            hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
        second = parts["second"] or "00"
        zone = "Z" if parts["zone"].isalpha() else parts["zone"]
        moment = datetime.fromisoformat(f"{day}T{hour:02}:{parts['minute']}:{second}{parts['fraction']}{zone}")
    except (KeyError, ValueError):
        return None
    return without_midnight(moment)


def parse_number(text: str) -> int | float | None:
    """Return the number that `text` spells.

    None if it spells none, or two: 1,234 is over a thousand in London and under two in Paris.
    """
    with_point = number_with_mark(text, ".")
    with_comma = number_with_mark(text, ",")
    if with_point is None:
        return with_comma
    return None if "," in text and with_comma is not None else with_point


def number_with_mark(text: str, decimal_mark: str) -> int | float | None:
    """Return the number that `text` spells with this decimal mark, or None. Digits with a leading zero are a code."""
    text = text.translate(_WIDE_FORMS)
    if len(text) > _LONGEST_NUMBER or not _NUMBER_PATTERNS[decimal_mark].fullmatch(text):
        return None
    plain = re.sub(rf"[^-+0-9eE{decimal_mark}]", "", text).replace(",", ".")
    return int(plain) if plain.lstrip("-+").isdigit() else float(plain)
