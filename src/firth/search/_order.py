"""Putting hits in order: by score, or by fields first. Ties break by id."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._columns import column_of, known_column, plain
from firth.search._collection import Collection
from firth.search._documents import field_opening
from firth.text._document import Scalar

_SORT = re.compile(r"(?is)\s*(?P<minus>-?)(?P<name>.+?)(?:[:\s]+(?P<direction>asc|desc))?\s*")
# An id of up to so many digits sorts as a number.
_MOST_ID_DIGITS = 19


class SortOrder(NamedTuple):
    """What to sort by: a text field, a metadata column, `id` or `score`."""

    name: str
    is_descending: bool

    @classmethod
    def of(cls, typed: str) -> "SortOrder":
        """Read `year`, `year:desc`, `year desc` or `-year`. Only `score` is descending unless it says otherwise."""
        parts = _SORT.fullmatch(typed) if isinstance(typed, str) else None
        if not parts:
            raise InputError(f"Sort by a field or column, as in year or year:desc, not {typed!r}.")
        usual_direction = "desc" if plain(parts["name"]) == "score" else "asc"
        direction = (parts["direction"] or usual_direction).lower()
        return cls(parts["name"], is_descending=bool(parts["minus"]) or direction == "desc")


BY_SCORE = SortOrder("score", is_descending=True)


def best_first(collection: Collection, totals: Array, matched: Array, k: int, sort: Sequence[str] = ()) -> Array:
    """Return the first `k` of the documents that `matched`: by each order in `sort`, then by score, then by id."""
    documents = np.flatnonzero(matched)
    keys = [_sort_key(collection, SortOrder.of(typed), documents, totals) for typed in sort]
    keys.append(-totals[documents])
    if len(documents) > k:
        # Ids are slow to read, so first drop the documents that the leading key rules out.
        may_be_first = keys[0] <= np.partition(keys[0], k - 1)[k - 1]
        documents = documents[may_be_first]
        keys = [key[may_be_first] for key in keys]
    keys.append(ranks_of(collection.ids(documents)))
    ordered: Array = documents[np.lexsort(keys[::-1])[:k]]
    return ordered


def ranks_of(keys: Sequence[Any]) -> Array:
    """Return each key's place among the distinct keys in sorted order, so that equal keys get equal ranks."""
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.fromiter(map(ranks.__getitem__, keys), np.int64, len(keys))


def value_key(value: Scalar) -> tuple[int, Any]:
    """Return a key that sorts any values of metadata together: numbers, then dates, then text."""
    if isinstance(value, datetime):
        return 1, (*value.utctimetuple()[:6], value.microsecond)
    if isinstance(value, date):
        return 1, (value.year, value.month, value.day)
    if isinstance(value, str):
        return 2, plain(value)
    return 0, value


def _sort_key(collection: Collection, order: SortOrder, documents: Array, totals: Array) -> Array:
    """Return a number for each of the documents, least first. Those with no value come last."""
    sign = -1.0 if order.is_descending else 1.0
    text_fields = {plain(field): field for field in collection.weights}
    field = text_fields.get(plain(order.name))
    if field:
        texts = [plain(field_opening(collection, document, field)) for document in documents.tolist()]
        has_text = [bool(text) for text in texts]
        return np.where(has_text, sign * ranks_of(texts), np.inf)
    try:
        column = known_column(order.name, collection.index)
    except InputError:
        # A column that is called `score` comes before the ranker's.
        if plain(order.name) != "score":
            raise
        scores: Array = sign * totals[documents]
        return scores
    keys: Array = _column_keys(collection, column, sign)[documents]
    return keys


def _column_keys(collection: Collection, name: str, sign: float) -> Array:
    """Return `sign` × the rank of each document's value. One with several stands by whichever comes first."""
    columns = [column_of(segment, name) for segment in collection.segments]
    values = [value for column in columns for value in column.values]
    if name == "id":
        values = [_number_if_digits(str(id_)) for id_ in values]
    ranks = sign * ranks_of([value_key(value) for value in values])
    keys = np.full(collection.size + 1, np.inf)  # Removed documents, whose number is -1, fall in the last place.
    first_value = 0
    for column, (_, numbers) in zip(columns, collection.numbered(), strict=True):
        np.minimum.at(keys, numbers[column.owners], ranks[first_value:][column.codes])
        first_value += len(column.values)
    return keys


def _number_if_digits(id_: str) -> int | str:
    return int(id_) if len(id_) <= _MOST_ID_DIGITS and id_.isdecimal() else id_
