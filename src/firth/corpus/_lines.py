"""The text around a run of tokens."""

import re
from dataclasses import dataclass

from firth.corpus._segment import Segment

MAX_CHARACTER_BYTES = 4


@dataclass(frozen=True)
class Span:
    """Bytes `start` to `end` of a segment's text, in the passage that runs from byte `low` to byte `high`."""

    segment: Segment
    passage: int
    low: int
    start: int
    end: int
    high: int

    @classmethod
    def of(cls, segment: Segment, first: int, last: int) -> "Span":
        """Return the span of the tokens from position `first` to position `last` inclusive."""
        arrays = segment.arrays
        passage = int(arrays["passage_tokens"][:].searchsorted(first, "right")) - 1
        low, high = arrays["passage_bytes"][passage : passage + 2].tolist()
        start = int(arrays["starts"][first])
        end = int(arrays["starts"][last]) + int(arrays["lengths"][last])
        return cls(segment, passage, low, start, end, high)

    @property
    def document(self) -> int:
        """The number, in the segment, of the span's document."""
        return int(self.segment.arrays["document_passages"][:].searchsorted(self.passage, "right")) - 1

    @property
    def field(self) -> str:
        """The name of the span's field."""
        name: str = self.segment.fields[self.segment.arrays["passage_fields"][self.passage]]
        return name

    def text(self, start: int, end: int) -> str:
        """Return the segment's text between two bytes. A character that either of them cuts is left out."""
        return str(self.segment.text[start:end], "utf-8", "ignore")

    def match(self) -> str:
        """Return the span's text, on one line."""
        return one_line(self.text(self.start, self.end))

    def left(self, width: int) -> str:
        """Return up to `width` characters before the span, from the start of a word if one is near."""
        start = max(self.low, self.start - (width + 1) * MAX_CHARACTER_BYTES)
        backwards = one_line(self.text(start, self.start))[::-1]
        return _trimmed(backwards, width)[::-1]

    def right(self, width: int) -> str:
        """Return up to `width` characters after the span, to the end of a word if one is near."""
        end = min(self.high, self.end + (width + 1) * MAX_CHARACTER_BYTES)
        return _trimmed(one_line(self.text(self.end, end)), width)


def one_line(text: str) -> str:
    """Return the text with each run of white space as one space."""
    return re.sub(r"\s+", " ", text)


def _trimmed(text: str, width: int) -> str:
    """Return up to `width` characters from the start of the text, ending at a space if their second half has one."""
    if len(text) <= width:
        return text.rstrip()
    space = text.rfind(" ", width // 2, width + 1)
    return text[:space] if space > 0 else text[:width]
