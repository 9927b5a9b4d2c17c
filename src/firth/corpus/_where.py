"""Picking documents by their metadata: `year>=1900`, `date=1914-08..1918`, `paper=Times|Herald`."""

import operator
import re
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from typing import NamedTuple

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._columns import column_of, known_column
from firth.corpus._comparing import compare
from firth.corpus._index import Index, Where
from firth.corpus._segment import Segment
from firth.text._document import Scalar

_CONDITION = re.compile(r"\s*(?P<column>.+?)\s*(?P<sign><=|>=|!=|==|=|<|>)\s*(?P<wanted>.*?)\s*", re.DOTALL)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_AND = " and "
# A quote opens a value only after a sign or a bar, and closes it only before a bar, another condition or the end.
_QUOTED_VALUE = re.compile(rf"""(?is)[=<>|]\s*(["']).*?\1(?=\s*(\||$|{_AND}[^"'=<>]+[=<>]))""")
# As in `title="Emma" or title="Persuasion"`, which would pass for one quoted value.
_QUOTED_OR = re.compile(r"""(?i)["'] or [^"']*[<>=]""")
_BAR_AND_VALUE = re.compile(r"""(?s)\|\s*(?:(?P<quote>["'])(?P<quoted>.*?)(?P=quote)\s*(?=\||$)|(?P<plain>[^|]*))""")


def conditions_of(where: Where) -> tuple[str, ...]:
    """Return one condition or several as a tuple, having checked that each has the shape of one."""
    conditions = (where,) if isinstance(where, str) else tuple(where)
    for condition in conditions:
        _parts_of(condition)
    return conditions


def select(index: Index, where: Where) -> Index:
    """Return the index with only the documents that meet every condition."""
    typed = conditions_of(where)
    if not typed:
        return index
    conditions = [_Condition.of(part, index) for text in typed for part in _split_at_and(text)]
    segments = index.segments
    for condition in conditions:
        segments = tuple(segment.keeping(condition.mask(segment)) for segment in segments)
    return replace(index, segments=segments)


def column_values(index: Index, column: str) -> list[str]:
    """Return each live document's value as text: empty if it has none, and joined by commas if it has several."""
    name = known_column(column, index)
    live_texts: list[str] = []
    for segment in index.segments:
        entries = column_of(segment, name)
        texts = [""] * len(segment.ids)
        for document, code in zip(entries.owners.tolist(), entries.codes.tolist(), strict=True):
            if texts[document]:
                texts[document] += ", "
            texts[document] += str(entries.values[code])
        live_texts += compress(texts, segment.live_mask)
    return live_texts


def _parts_of(condition: object) -> re.Match[str]:
    parts = _CONDITION.fullmatch(condition) if isinstance(condition, str) else None
    if not parts:
        raise InputError(f'Write a condition as "year>=1900" or "paper=Times", not {condition!r}.')
    return parts


def _split_at_and(text: str) -> list[str]:
    """Split at each `and` that is outside quotes and that a condition follows. `title=War and Peace` stays whole."""
    quoted_spans = [range(*value.span()) for value in _QUOTED_VALUE.finditer(text)]
    ands = [word.start() for word in re.finditer(f"(?={_AND})", text, re.IGNORECASE)]
    cuts = [place for place in ands if not any(place in span for span in quoted_spans)]
    first, *pieces = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    conditions = [first]
    for piece in pieces:
        after_and = piece[len(_AND) :]
        if _CONDITION.fullmatch(after_and):
            conditions.append(after_and)
        else:
            conditions[-1] += piece
    return conditions


class _WantedValue(NamedTuple):
    """One of the values between the bars of a condition. In one that `is_quoted`, `|` and `..` are plain text."""

    text: str
    is_quoted: bool


def _wanted_values(wanted: str) -> list[_WantedValue]:
    return [
        _WantedValue(value["quoted"], is_quoted=True)
        if value["quote"]
        else _WantedValue(value["plain"].strip(), is_quoted=False)
        for value in _BAR_AND_VALUE.finditer("|" + wanted)
    ]


@dataclass(frozen=True)
class _Condition:
    """A test of one column against any of some `options`."""

    column: str
    sign: str
    options: list[_WantedValue]

    @classmethod
    def of(cls, text: str, index: Index) -> "_Condition":
        parts = _parts_of(text)
        column = known_column(parts["column"], index)
        options = _wanted_values(parts["wanted"])
        unquoted = "|".join("" if option.is_quoted else option.text for option in options)
        has_second_test = re.search(r"(?i) or .*[<>=]", unquoted) or _QUOTED_OR.search(parts["wanted"])
        if unquoted.startswith(("<", ">", "=")) or has_second_test:
            raise InputError(f"Cannot read {text!r}. Use one of = != < <= > >=, and a|b for either value.")
        return cls(column, parts["sign"], options)

    def mask(self, segment: Segment) -> Array:
        """Return whether each of the segment's live documents meets it. `paper=` asks for those with no value."""
        entries = column_of(segment, self.column)
        meets = entries.having(self._fits_any_option, segment.live_mask)
        if [option.text for option in self.options] == [""]:
            meets |= ~entries.having(lambda _: True, segment.live_mask)
        return ~meets if self.sign == "!=" else meets

    def _fits_any_option(self, value: Scalar) -> bool:
        return any(self._fits(value, option) for option in self.options)

    def _fits(self, value: Scalar, option: _WantedValue) -> bool:
        """Test one value, taking `!=` as `=`, since `mask` turns the answer round."""
        if self.sign in _ORDERS:
            return compare(self.column, value, _ORDERS[self.sign], option.text)
        low, _, high = option.text.partition("..")
        if low and high and not option.is_quoted:
            return compare(self.column, value, operator.ge, low) and compare(self.column, value, operator.le, high)
        return bool(option.text) and compare(self.column, value, operator.eq, option.text)
