"""Picking documents by their metadata: `year>=1900`, `date=1914-08..1918`, `paper=Times|Herald`."""

import operator
import re
from dataclasses import dataclass, replace
from itertools import compress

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
    """Split at each `and` that another condition follows, which leaves `title=War and Peace` whole."""
    first, *pieces = re.split(f"(?={_AND})", text, flags=re.IGNORECASE)
    conditions = [first]
    for piece in pieces:
        after_and = piece[len(_AND) :]
        if _CONDITION.fullmatch(after_and):
            conditions.append(after_and)
        else:
            conditions[-1] += piece
    return conditions


@dataclass(frozen=True)
class _Condition:
    """A test of one column against any of some `options`. In one that `is_quoted`, `|` and `..` are plain text."""

    column: str
    sign: str
    options: list[str]
    is_quoted: bool

    @classmethod
    def of(cls, text: str, index: Index) -> "_Condition":
        parts = _parts_of(text)
        column = known_column(parts["column"], index)
        wanted = parts["wanted"]
        if len(wanted) > 1 and wanted[0] == wanted[-1] and wanted[0] in "\"'":
            return cls(column, parts["sign"], [wanted[1:-1]], is_quoted=True)
        if wanted.startswith(("<", ">", "=")) or re.search(r"(?i) or .*[<>=]", wanted):
            raise InputError(f"Cannot read {text!r}. Use one of = != < <= > >=, and a|b for either value.")
        options = [option.strip() for option in wanted.split("|")]
        return cls(column, parts["sign"], options, is_quoted=False)

    def mask(self, segment: Segment) -> Array:
        """Return whether each of the segment's live documents meets it. `paper=` asks for those with no value."""
        entries = column_of(segment, self.column)
        meets = entries.having(self._fits_any_option, segment.live_mask)
        if self.options == [""]:
            meets |= ~entries.having(lambda _: True, segment.live_mask)
        return ~meets if self.sign == "!=" else meets

    def _fits_any_option(self, value: Scalar) -> bool:
        return any(self._fits(value, option) for option in self.options)

    def _fits(self, value: Scalar, option: str) -> bool:
        """Test one value, taking `!=` as `=`, since `mask` turns the answer round."""
        if self.sign in _ORDERS:
            return compare(self.column, value, _ORDERS[self.sign], option)
        low, _, high = option.partition("..")
        if low and high and not self.is_quoted:
            return compare(self.column, value, operator.ge, low) and compare(self.column, value, operator.le, high)
        return bool(option) and compare(self.column, value, operator.eq, option)
