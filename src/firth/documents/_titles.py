"""A short line by which a reader can tell a text in a table."""

from firth.corpus._lines import one_line
from firth.corpus._metadata import decode
from firth.corpus._segment import Segment
from firth.search._documents import TITLES

_MOST_CHARACTERS = 80
# How much of a text is read. It allows for runs of white space, and for four bytes to a character.
_CHARACTERS_READ = 4 * _MOST_CHARACTERS
_BYTES_READ = 4 * _CHARACTERS_READ


def opening(text: str) -> str:
    """Return the start of a text on one line, cut between words where that is possible."""
    line = one_line(text[:_CHARACTERS_READ]).strip()
    if len(line) <= _MOST_CHARACTERS:
        return line
    start = line[:_MOST_CHARACTERS]
    return start.rpartition(" ")[0] or start


def title_or_opening(segment: Segment, document: int) -> str:
    """Return the start of a stored document's title field, or else of its metadata's title, or else of its text."""
    low, high = segment.arrays["document_passages"][document : document + 2].tolist()
    fields = [segment.fields[field].lower() for field in segment.arrays["passage_fields"][low:high].tolist()]
    title_passage = next((low + fields.index(name) for name in TITLES if name in fields), None)
    if title_passage is None:
        title = decode(segment.metadata[document]).get("title")
        if title:
            return opening(str(title))
        passages = [low, high]
    else:
        passages = [title_passage, title_passage + 1]
    start, end = segment.arrays["passage_bytes"][passages].tolist()
    return opening(str(segment.text[start : min(end, start + _BYTES_READ)], "utf-8", "ignore"))
