"""Records with named columns as documents: which column is the text, which the id, and what the rest hold."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

from firth._base._errors import InputError
from firth.read._cells import cell_text
from firth.read._decode import clean_text
from firth.read._table import column_key
from firth.read._values import date_in_order, simplest
from firth.text._document import Document, Scalar, Value

MAX_NESTING = 100
ID_NAMES = ("id", "_id")
TEXT_NAMES = ("text", "texts", "body", "content", "contents", "full_text", "fulltext", "full text")
PROSE_WORDS = 4

Record = Mapping[str, Any]


@dataclass(frozen=True)
class RecordLayout:
    """`fields` maps each field's name to its column. `guessed` is a text column chosen by its contents."""

    fields: dict[str, str]
    id: str | None
    guessed: str | None = None

    @cached_property
    def used(self) -> set[str | None]:
        return {self.id, *self.fields.values()}


def as_names(columns: str | Sequence[str]) -> tuple[str, ...]:
    names = [columns] if isinstance(columns, str) else columns
    return tuple(dict.fromkeys(map(column_key, names)))


_key = lru_cache(maxsize=4096)(column_key)
_SIMPLE = {str, int, bool, type(None)}


def flatten(record: Mapping[Any, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Nested objects under dotted, lower-case names. A list of objects gives a list for each name."""
    if depth > MAX_NESTING:
        raise InputError(f"is nested over {MAX_NESTING} deep, which is the limit.")
    flat: dict[str, Any] = {}
    for name, value in record.items():
        key = prefix + _key(clean_text(str(name)))
        entries: dict[str, Any]
        if type(value) is str:
            entries = {key: value}
        elif isinstance(value, Mapping):
            entries = flatten(value, key + ".", depth + 1)
        elif isinstance(items := _plain(value), list):
            entries = {}
            for item in items:
                for inner, leaf in flatten({key: item}, "", depth + 1).items():
                    entries.setdefault(inner, []).extend(leaf if isinstance(leaf, list) else [leaf])
        else:
            entries = {key: items}
        for inner, leaf in entries.items():
            flat[unused_name(inner, flat)] = leaf
    return flat


def unused_name(name: str, taken: Mapping[str, object]) -> str:
    """Two columns of one name both survive, as `note` and `note_2`."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _plain(value: Any) -> Any:
    """A value from JSON, NumPy, pandas or Polars as a built-in one. Every sort of missing value is None."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ == "datetime64":
        value = value.astype("datetime64[us]")
    if hasattr(value, "to_pydatetime"):
        value = value.to_pydatetime(warn=False)
    elif hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "to_list"):
        value = value.to_list()
    if isinstance(value, Decimal):
        value = float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, datetime):
        return simplest(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, bytes):
        raise InputError("holds bytes. Decode them to text first.")
    return value if value is None or isinstance(value, int | date) else str(value)


def _is_prose(column: str, sample: Sequence[Record]) -> bool:
    texts = [text for record in sample if (text := _text(record.get(column)))]
    return sum(len(text.split(None, 50)) for text in texts) >= PROSE_WORDS * len(texts) > 0


def choose_layout(
    columns: Sequence[str], sample: Sequence[Record], text_columns: Sequence[str], id_column: str | None
) -> RecordLayout:
    """Find the text and the id among `columns`. Where names do not settle it, the `sample` records may."""
    listed = ", ".join(columns[:30]) + (", …" if len(columns) > 30 else "")
    id_column = column_key(id_column) if id_column else None
    for flag, names in (("--text-column", text_columns), ("--id-column", [id_column] if id_column else [])):
        for name in names:
            if name not in columns:
                raise InputError(f"has no column {name!r}. {flag} takes one of: {listed}.")
    identifier = id_column or next((name for name in (*ID_NAMES, "_id.$oid") if name in columns), None)
    if text_columns:
        return RecordLayout({name: name for name in text_columns}, identifier)
    title = {"title": "title"} if "title" in columns else {}
    if "text" in columns:
        return RecordLayout({**title, "text": "text"}, identifier)
    others = [name for name in columns if name not in (identifier, "title")]
    candidates = [name for name in others if name in TEXT_NAMES]
    if not candidates and len(others) == 1 and any(isinstance(r.get(others[0]), str) for r in sample):
        candidates = others
    candidates = candidates or [name for name in others if _is_prose(name, sample)]
    if len(candidates) == 1:
        obvious = others == candidates and candidates[0] in TEXT_NAMES
        return RecordLayout({**title, "text": candidates[0]}, identifier, None if obvious else candidates[0])
    if title and not others:
        return RecordLayout(title, identifier)
    raise InputError(f"it is not clear which column holds the text. Give --text-column one of: {listed}.")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(_text, value)))
    return clean_text(cell_text(value))


def _scalar(value: Scalar) -> Scalar:
    if isinstance(value, str):
        return date_in_order(value, None) or clean_text(value)
    if isinstance(value, int) and not -(1 << 63) <= value < 1 << 63:
        return str(value)
    return float(value) if isinstance(value, float) else value


def _metadata(record: Record, layout: RecordLayout) -> dict[str, Value]:
    metadata: dict[str, Value] = {}
    for name, value in record.items():
        if name in layout.used or value is None or value == "":
            continue
        if not isinstance(value, list):
            metadata[name] = _scalar(value)
        elif values := [_scalar(item) for item in value if item is not None]:
            metadata[name] = values
    return metadata


def record_fields(record: Record, layout: RecordLayout) -> dict[str, str]:
    return _without_empty_title({name: _text(record.get(column)) for name, column in layout.fields.items()})


def _without_empty_title(fields: dict[str, str]) -> dict[str, str]:
    if len(fields) > 1 and fields.get("title") == "":
        del fields["title"]
    return fields


def record_id(record: Record, layout: RecordLayout) -> str | None:
    value = record.get(layout.id) if layout.id else None
    if isinstance(value, list):
        raise InputError(f"the id in {layout.id!r} is a list. Name another column with --id-column.")
    return _text(value).strip() or None


def flat_document(record: Record, layout: RecordLayout) -> Document:
    return Document(record_id(record, layout), record_fields(record, layout), _metadata(record, layout))


def uniform_documents(records: list[Any], layout: RecordLayout) -> Iterator[Document] | None:
    """What `flat_document` gives, but a column at a time, which is several times faster.

    None unless the records are flat and alike, and each has its text and any id.
    """
    if set(map(type, records)) != {dict} or len(shapes := set(map(tuple, records))) > 1:
        return None
    names = [_key(clean_text(name)) for name in shapes.pop()]
    columns = dict(zip(names, zip(*map(dict.values, records), strict=True), strict=True))
    kinds = {name: set(map(type, values)) for name, values in columns.items()}
    if len(columns) < len(names) or not all(map(_SIMPLE.issuperset, kinds.values())):
        return None
    if not all(kinds.get(name, {None}) <= {str, int} for name in layout.used if name):
        return None
    texts = [map(clean_text, map(str, columns[column])) for column in layout.fields.values()]
    fields = list(map(dict, map(zip, repeat(layout.fields), zip(*texts, strict=True))))
    ids = list(map(str.strip, map(clean_text, map(str, columns[layout.id])))) if layout.id else [None] * len(records)
    if "" in ids:
        return None
    if len(layout.fields) > 1 and "title" in layout.fields:
        fields = list(map(_without_empty_title, fields))
    metadata: list[dict[str, Value]] = [{} for _ in records]
    for name in (name for name in names if name not in layout.used):
        for own, value in zip(metadata, columns[name], strict=True):
            if value is not None and value != "":
                own[name] = _scalar(value)
    return map(Document, ids, fields, metadata)


def record_to_document(
    mapping: Mapping[Any, Any], *, text_columns: str | Sequence[str] = (), id_column: str | None = None
) -> Document:
    """A record from Python, by the rules for a line of JSON."""
    try:
        record = flatten(mapping)
        # One record is too little to judge prose by: the next might choose another column.
        shape = {name: "" if value is None or isinstance(value, str) else None for name, value in record.items()}
        return flat_document(record, choose_layout(list(record), [shape], as_names(text_columns), id_column))
    except InputError as error:
        advice = str(error).replace("--text-column", "text_columns").replace("--id-column", "id_column")
        raise InputError(f"A record: {advice}") from None
