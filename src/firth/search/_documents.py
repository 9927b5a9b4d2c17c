"""What is stored of one document of a collection."""

from firth.corpus._lines import one_line
from firth.corpus._metadata import decode
from firth.search._collection import Collection
from firth.text._document import Value

# The first of these fields that a collection has is its title.
TITLES = ("title", "subject", "headline")
_OPENING_BYTES = 1000


def field_opening(collection: Collection, document: int, field: str) -> str:
    """Return the beginning of one of the document's fields, on one line. It is empty if the document lacks that."""
    segment_number, number_there = collection.place(document)
    segment = collection.segments[segment_number]
    passage = segment.passages_of(number_there).get(field)
    if passage is None:
        return ""
    start, end = segment.arrays["passage_bytes"][passage : passage + 2].tolist()
    opening = segment.text[start : min(end, start + _OPENING_BYTES)]
    return one_line(str(opening, "utf-8", "ignore")).strip()


def metadata_of(collection: Collection, document: int) -> dict[str, Value]:
    """Return the document's metadata, by column."""
    segment_number, number_there = collection.place(document)
    return decode(collection.segments[segment_number].metadata[number_there])


def title_field(collection: Collection) -> str | None:
    """Return the name of the text field that serves as a title, if there is one."""
    return next((name for name in TITLES if name in collection.weights), None)


def title_of(collection: Collection, document: int) -> str:
    """Return the document's title: from the `title_field` if there is one, and else from its metadata."""
    field = title_field(collection)
    if field:
        return field_opening(collection, document, field)
    return str(metadata_of(collection, document).get("title", ""))
