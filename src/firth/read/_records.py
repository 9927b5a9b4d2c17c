"""Records with named columns as documents: which column is the text, which the id, and what the rest hold."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

from firth._base._errors import InputError
from firth.read import _roles as roles
from firth.read._cells import cell_text
from firth.read._decode import clean_text
from firth.read._roles import column_key
from firth.text._document import Document, Scalar, Value
from firth.text._values import date_in_order, without_midnight

MAX_NESTING = 100
# Cells with this many words on average are taken to be prose.
PROSE_WORDS = 4

# A row of a table, or an object that has been through `flatten`.
Record = Mapping[str, Any]

# One long cell must not make prose of a whole column.
_MOST_WORDS_COUNTED = 50
_MOST_COLUMNS_LISTED = 30
_SIMPLE_TYPES = {str, int, bool, type(None)}
_remembered_key = lru_cache(maxsize=4096)(column_key)


@dataclass(frozen=True)
class RecordLayout:
    """Where a record's parts are.

    `fields` maps each field's name to its column, and `id` is the column of ids. `guessed` is the column of text, if
    it was chosen in a way that the user should hear of.
    """

    fields: dict[str, str]
    id: str | None
    guessed: str | None = None

    @cached_property
    def used(self) -> set[str | None]:
        """The columns that are not metadata."""
        return {self.id, *self.fields.values()}


def record_to_document(
    mapping: Mapping[Any, Any], *, text_columns: str | Sequence[str] = (), id_column: str | None = None
) -> Document:
    """Return the document for a record from Python, by the rules for a line of JSON."""
    try:
        record = flatten(mapping)
        # One record is too little to judge prose by, as the next might choose another column. So its texts are blanked.
        blanked = {name: "" if value is None or isinstance(value, str) else None for name, value in record.items()}
        return flat_document(record, choose_layout(list(record), [blanked], as_names(text_columns), id_column))
    except InputError as error:
        advice = str(error).replace("--text-column", "text_columns").replace("--id-column", "id_column")
        raise InputError(f"A record: {advice}") from None


def as_names(columns: str | Sequence[str]) -> tuple[str, ...]:
    """Return the distinct keys of the column or columns that a user named."""
    names = [columns] if isinstance(columns, str) else columns
    return tuple(dict.fromkeys(map(column_key, names)))


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, with a number if it is taken. So two columns of one name survive, as `note` and `note_2`."""
    candidate = name
    number = 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def flatten(record: Mapping[Any, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Return a record's values under dotted, lower-case names. A list of objects gives a list for each name."""
    if depth > MAX_NESTING:
        raise InputError(f"is nested over {MAX_NESTING} deep, which is the limit.")
    flat: dict[str, Any] = {}
    for name, value in record.items():
        key = prefix + _remembered_key(clean_text(str(name)))
        leaves: dict[str, Any]
        if type(value) is str:
            leaves = {key: value}
        elif isinstance(value, Mapping):
            leaves = flatten(value, key + ".", depth + 1)
        else:
            value = _built_in(value)
            leaves = _flatten_list(key, value, depth) if isinstance(value, list) else {key: value}
        for leaf_key, leaf in leaves.items():
            flat[unused_name(leaf_key, flat)] = leaf
    return flat


def _flatten_list(key: str, elements: list[Any], depth: int) -> dict[str, list[Any]]:
    leaves: dict[str, list[Any]] = {}
    for element in elements:
        for leaf_key, leaf in flatten({key: element}, "", depth + 1).items():
            leaves.setdefault(leaf_key, []).extend(leaf if isinstance(leaf, list) else [leaf])
    return leaves


def _built_in(value: Any) -> Any:
    """Return a value from JSON, NumPy, pandas or Polars as a built-in one. Every sort of missing value is None."""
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
        return without_midnight(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, bytes):
        raise InputError("holds bytes. Decode them to text first.")
    return value if value is None or isinstance(value, int | date) else str(value)


def choose_layout(
    columns: Sequence[str], sample: Sequence[Record], text_columns: Sequence[str], id_column: str | None
) -> RecordLayout:
    """Find the text and the id among `columns`. Where names do not settle it, the `sample` records may.

    `text_columns` and `id_column` are what the user named, if anything.
    """
    for name in text_columns:
        _check_has_column(columns, name, "--text-column")
    if id_column:
        id_column = column_key(id_column)
        _check_has_column(columns, id_column, "--id-column")
    else:
        id_column = roles.ID.name_among(columns)
    if text_columns:
        return RecordLayout({name: name for name in text_columns}, id_column)

    title = {"title": "title"} if "title" in columns else {}
    if "text" in columns:
        return RecordLayout({**title, "text": "text"}, id_column)
    others = [name for name in columns if name not in (id_column, "title")]
    candidates = _text_candidates(others, sample)
    if len(candidates) == 1:
        (text_column,) = candidates
        is_obvious = len(others) == 1 and text_column in roles.TEXT.names
        return RecordLayout({**title, "text": text_column}, id_column, guessed=None if is_obvious else text_column)
    if title and not others:
        return RecordLayout(title, id_column)
    raise InputError(f"it is not clear which column holds the text. Give --text-column one of: {_listed(columns)}.")


def _check_has_column(columns: Sequence[str], name: str, flag: str) -> None:
    if name not in columns:
        raise InputError(f"has no column {name!r}. {flag} takes one of: {_listed(columns)}.")


def _listed(columns: Sequence[str]) -> str:
    listed = ", ".join(columns[:_MOST_COLUMNS_LISTED])
    return f"{listed}, …" if len(columns) > _MOST_COLUMNS_LISTED else listed


def _text_candidates(columns: list[str], sample: Sequence[Record]) -> list[str]:
    """Return the columns with a usual name for text; or else a lone column of strings; or else those of prose."""
    named = [name for name in columns if name in roles.TEXT.names]
    if named:
        return named
    if len(columns) == 1 and any(isinstance(record.get(columns[0]), str) for record in sample):
        return columns
    return [name for name in columns if _is_prose(name, sample)]


def _is_prose(column: str, sample: Sequence[Record]) -> bool:
    texts = [_text(record.get(column)) for record in sample]
    word_counts = [len(text.split(None, _MOST_WORDS_COUNTED)) for text in texts if text]
    return bool(word_counts) and sum(word_counts) >= PROSE_WORDS * len(word_counts)


def flat_document(record: Record, layout: RecordLayout) -> Document:
    """Return the document for a flattened record, whose metadata keep their types."""
    return Document(record_id(record, layout), record_fields(record, layout), _metadata(record, layout))


def record_id(record: Record, layout: RecordLayout) -> str | None:
    """Return the record's id as text, or None if it has none."""
    value = record.get(layout.id) if layout.id else None
    if isinstance(value, list):
        raise InputError(f"the id in {layout.id!r} is a list. Name another column with --id-column.")
    return _text(value).strip() or None


def record_fields(record: Record, layout: RecordLayout) -> dict[str, str]:
    """Return the text of each of the record's fields, by the field's name."""
    return _without_empty_title({name: _text(record.get(column)) for name, column in layout.fields.items()})


def _without_empty_title(fields: dict[str, str]) -> dict[str, str]:
    if len(fields) > 1 and fields.get("title") == "":
        del fields["title"]
    return fields


def _text(value: Any) -> str:
    """Return a value as clean text. The elements of a list become paragraphs."""
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(_text, value)))
    return clean_text(cell_text(value))


def _metadata(record: Record, layout: RecordLayout) -> dict[str, Value]:
    metadata: dict[str, Value] = {}
    for name, value in record.items():
        if name in layout.used or value is None or value == "":
            continue
        if isinstance(value, list):
            scalars = [_scalar(element) for element in value if element is not None]
            if scalars:
                metadata[name] = scalars
        else:
            metadata[name] = _scalar(value)
    return metadata


def _scalar(value: Scalar) -> Scalar:
    """Return a value as a store keeps it. A string may spell a date, and an integer of over 64 bits becomes text."""
    if isinstance(value, str):
        return date_in_order(value, None) or clean_text(value)
    if isinstance(value, int) and not -(1 << 63) <= value < 1 << 63:
        return str(value)
    return float(value) if isinstance(value, float) else value


def uniform_documents(records: list[Any], layout: RecordLayout) -> Iterator[Document] | None:
    """Return what `flat_document` would for each record, but made a column at a time, which is several times faster.

    Return None unless the records are flat and alike, and each has its text and any id.
    """
    columns = _uniform_columns(records, layout)
    if columns is None:
        return None
    ids: Sequence[str | None] = [None] * len(records)
    if layout.id:
        ids = list(map(str.strip, _column_texts(columns[layout.id])))
        if "" in ids:
            return None

    texts_by_field = [_column_texts(columns[column]) for column in layout.fields.values()]
    texts_by_record = zip(*texts_by_field, strict=True)
    # This is `dict(zip(layout.fields, texts))` for each record, with no loop in Python.
    fields = list(map(dict, map(zip, repeat(layout.fields), texts_by_record)))
    if len(layout.fields) > 1 and "title" in layout.fields:
        fields = list(map(_without_empty_title, fields))

    metadata: list[dict[str, Value]] = [{} for _ in records]
    for name, values in columns.items():
        if name in layout.used:
            continue
        for record_metadata, value in zip(metadata, values, strict=True):
            if value is not None and value != "":
                record_metadata[name] = _scalar(value)
    return map(Document, ids, fields, metadata)


def _uniform_columns(records: list[Any], layout: RecordLayout) -> dict[str, tuple[Any, ...]] | None:
    """Return each column's values by its key, or None unless all records have the same keys and simple values."""
    if set(map(type, records)) != {dict}:
        return None
    key_orders = set(map(tuple, records))
    if len(key_orders) > 1:
        return None
    keys = [_remembered_key(clean_text(name)) for name in key_orders.pop()]
    values_by_column = zip(*map(dict.values, records), strict=True)
    columns = dict(zip(keys, values_by_column, strict=True))
    if len(columns) < len(keys):
        return None

    types = {key: set(map(type, values)) for key, values in columns.items()}
    are_simple = all(column_types <= _SIMPLE_TYPES for column_types in types.values())
    have_text_and_id = all(key in types and types[key] <= {str, int} for key in layout.used if key)
    return columns if are_simple and have_text_and_id else None


def _column_texts(values: Sequence[str | int]) -> Iterator[str]:
    return map(clean_text, map(str, values))
