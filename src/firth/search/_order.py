"""Putting hits in order: by score, or by fields first. Ties break by id."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._columns import column_of, known_column, plain
from firth.search._collection import Collection
from firth.search._documents import field_text
from firth.text._document import Scalar


def ranks_of(keys: Sequence[Any]) -> Array:
    """Equal keys get equal ranks."""
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.fromiter(map(ranks.__getitem__, keys), np.int64, len(keys))


def best_first(collection: Collection, totals: Array, matched: Array, k: int, sort: Sequence[str] = ()) -> Array:
    documents = np.flatnonzero(matched)
    keys = [_sort_key(collection, spec, documents, totals) for spec in sort] + [-totals[documents]]
    if len(documents) > k:
        kept = keys[0] <= np.partition(keys[0], k - 1)[k - 1]
        documents, keys = documents[kept], [key[kept] for key in keys]
    ordered: Array = documents[np.lexsort([ranks_of(collection.ids(documents)), *keys[::-1]])[:k]]
    return ordered


def sort_spec(spec: str) -> tuple[str, bool]:
    """The name, and whether the order is descending."""
    match = re.fullmatch(r"(?is)\s*(-?)(.+?)(?:[:\s]+(asc|desc))?\s*", spec) if isinstance(spec, str) else None
    if not match:
        raise InputError(f"Sort by a field or column, as in year or year:desc, not {spec!r}.")
    direction = (match[3] or "").lower()
    return match[2], bool(match[1]) or direction == "desc" or (plain(match[2]) == "score" and not direction)


def value_key(value: Scalar) -> tuple[int, Any]:
    """Numbers, then dates, then text."""
    if isinstance(value, date):
        parts = (*value.utctimetuple()[:6], value.microsecond) if isinstance(value, datetime) else value.timetuple()[:3]
        return 1, parts
    return (2, plain(value)) if isinstance(value, str) else (0, value)


def _sort_key(collection: Collection, spec: str, documents: Array, totals: Array) -> Array:
    """Documents with no value come last. One with several stands by whichever comes first."""
    name, is_descending = sort_spec(spec)
    sign, fields = -1.0 if is_descending else 1.0, {plain(field): field for field in collection.weights}
    if field := fields.get(plain(name)):
        texts = [plain(field_text(collection, document, field)) for document in documents.tolist()]
        return np.where(list(map(bool, texts)), sign * ranks_of(texts), np.inf)
    try:
        name = known_column(name, collection.index)
    except InputError:
        if plain(name) != "score":
            raise
        scores: Array = sign * totals[documents]
        return scores
    parts = [(column_of(segment, name), numbers) for segment, numbers in collection.numbered()]
    values = [value for column, _ in parts for value in column.values]
    if name == "id":
        values = [int(id_) if len(id_ := str(value)) < 20 and id_.isdecimal() else id_ for value in values]
    ranks = sign * ranks_of(list(map(value_key, values)))
    keys = np.full(collection.size + 1, np.inf)  # Removed documents fall in the last place.
    for column, numbers in parts:
        np.minimum.at(keys, numbers[column.owners], ranks[column.codes])
        ranks = ranks[len(column.values) :]
    return keys[documents]
