"""Quoting the place where two words meet, with some of the text on each side."""

from typing import NamedTuple

import numpy as np

from firth.corpus._lines import Span
from firth.corpus._segment import Segment
from firth.space._source import Quotation

_MARGIN_CHARACTERS = 40
_MOST_TOKENS_IN_A_LINE = 40


class Meeting(NamedTuple):
    """A stretch of a segment that has an item at one end and its context at the other: its first and last tokens."""

    segment: Segment
    first: int
    last: int


def is_one_line(segment: Segment, first: int, last: int) -> bool:
    """Return whether two tokens can be quoted together: they are neither far apart, nor in a title and its text."""
    if last - first > _MOST_TOKENS_IN_A_LINE:
        return False
    return bool(segment.passages_at(np.array(first)) == segment.passages_at(np.array(last)))


def quotation(segment: Segment, first: int, last: int, margin: int = _MARGIN_CHARACTERS) -> Quotation:
    """Return the text from one token to another, with `margin` characters on each side, and its document's id.

    If the two are not in one line, each is quoted apart, with an ellipsis between.
    """
    span = Span.of(segment, first, last)
    if is_one_line(segment, first, last):
        text = _with_margins(span, margin)
    else:
        text = " … ".join(_with_margins(Span.of(segment, token, token), margin) for token in (first, last))
    return Quotation(segment.ids[span.document], text)


def _with_margins(span: Span, margin: int) -> str:
    return span.left(margin) + span.match() + span.right(margin)
