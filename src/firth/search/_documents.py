"""What is stored of one document of a collection."""

from firth.corpus._lines import one_line
from firth.corpus._metadata import decode
from firth.search._collection import Collection
from firth.text._document import Value

_MOST_BYTES = 1000


def passages_of(collection: Collection, document: int) -> tuple[int, dict[str, int]]:
    """The number of its segment, and its passage there for each field."""
    part, own = collection.place(document)
    segment = collection.segments[part]
    low, high = segment.arrays["document_passages"][own : own + 2].tolist()
    fields = segment.arrays["passage_fields"][low:high].tolist()
    return part, {segment.fields[field]: passage for passage, field in enumerate(fields, low)}


def field_text(collection: Collection, document: int, field: str) -> str:
    """Its beginning, on one line."""
    part, passages = passages_of(collection, document)
    if field not in passages:
        return ""
    segment = collection.segments[part]
    low, high = segment.arrays["passage_bytes"][passages[field] : passages[field] + 2].tolist()
    return one_line(str(segment.text[low : min(high, low + _MOST_BYTES)], "utf-8", "ignore")).strip()


def metadata_of(collection: Collection, document: int) -> dict[str, Value]:
    part, own = collection.place(document)
    return decode(collection.segments[part].metadata[own])


def title_field(collection: Collection) -> str | None:
    return next((name for name in TITLES if name in collection.weights), None)


def title_of(collection: Collection, document: int) -> str:
    field = title_field(collection)
    return field_text(collection, document, field) if field else str(metadata_of(collection, document).get("title", ""))


TITLES = ("title", "subject", "headline")
