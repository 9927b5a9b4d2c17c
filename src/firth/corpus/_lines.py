"""The text around a run of tokens."""

import re
from dataclasses import dataclass

from firth.corpus._segment import Segment

MAX_CHARACTER_BYTES = 4


@dataclass(frozen=True)
class Span:
    """Bytes `start` to `end` of a segment's text, in the passage that runs from `low` to `high`."""

    segment: Segment
    passage: int
    low: int
    start: int
    end: int
    high: int

    @classmethod
    def of(cls, segment: Segment, first: int, last: int) -> "Span":
        arrays = segment.arrays
        passage = int(arrays["passage_tokens"][:].searchsorted(first, "right")) - 1
        low, high = arrays["passage_bytes"][passage : passage + 2].tolist()
        end = int(arrays["starts"][last]) + int(arrays["lengths"][last])
        return cls(segment, passage, low, int(arrays["starts"][first]), end, high)

    @property
    def document(self) -> int:
        return int(self.segment.arrays["document_passages"][:].searchsorted(self.passage, "right")) - 1

    @property
    def field(self) -> str:
        name: str = self.segment.fields[self.segment.arrays["passage_fields"][self.passage]]
        return name

    def text(self, start: int, end: int) -> str:
        # A cut may fall inside a character, which is then left out.
        return str(self.segment.text[start:end], "utf-8", "ignore")

    def match(self) -> str:
        return one_line(self.text(self.start, self.end))

    def left(self, width: int) -> str:
        """Up to `width` characters before the span, from the start of a word if one is near."""
        start = max(self.low, self.start - (width + 1) * MAX_CHARACTER_BYTES)
        return _trimmed(one_line(self.text(start, self.start))[::-1], width)[::-1]

    def right(self, width: int) -> str:
        end = min(self.high, self.end + (width + 1) * MAX_CHARACTER_BYTES)
        return _trimmed(one_line(self.text(self.end, end)), width)


def one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def _trimmed(text: str, width: int) -> str:
    if len(text) <= width:
        return text.rstrip()
    cut = text.rfind(" ", width // 2, width + 1)
    return text[: cut if cut > 0 else width]
