"""A segment's metadata by column, so that a test is made once for each distinct value."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import orjson

from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth._base._errors import InputError
from firth._base._report import some
from firth.corpus._index import Index
from firth.corpus._metadata import decode_values
from firth.corpus._segment import Segment
from firth.text._document import Scalar


@lru_cache(4096)
def plain(text: str) -> str:
    """Return a name or a value as it is compared: in NFKC, with its case folded and no space around it."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


@dataclass(frozen=True)
class Column:
    """One column of one segment, whose distinct values are `values`.

    Entry `i` says that the document `owners[i]` has the value `values[codes[i]]`. A document with a list has several
    entries, and one with no value has none.
    """

    values: list[Scalar]
    owners: Array
    codes: Array

    def having(self, test: Callable[[Scalar], bool], among: Array) -> Array:
        """Return a mask of the documents in the mask `among` that have a value which passes the test.

        No other document's value is tested, so a removed document cannot cause an error.
        """
        used_codes = np.unique(self.codes[among[self.owners]])
        passes = np.zeros(len(self.values), bool)
        passes[used_codes] = [test(self.values[code]) for code in used_codes.tolist()]
        has_value = np.zeros(len(among), bool)
        has_value[self.owners[passes[self.codes]]] = True
        return has_value & among


def column_of(segment: Segment, name: str) -> Column:
    """Return the segment's column with this `plain` name. `id` is a column too, and one that it lacks is empty."""
    return segment.pack.memo.get(("column", name), lambda: _read_column(segment, name))


def column_names(index: Index) -> list[str]:
    """Return the names of the columns in which some live document has a value, and `id`."""
    names = []
    for segment in index.segments:
        for name, number in _column_numbers(segment).items():
            if segment.live is None or segment.live[_column_arrays(segment)[f"{number}.owners"]].any():
                names.append(name)
    return list(dict.fromkeys([*names, "id"]))


def meant(typed: str, names: Sequence[str]) -> str | None:
    """Return the name that was typed, or else the one nested name that ends with it (`user.age` for `age`), or None."""
    wanted = plain(typed)
    candidates = [name for name in names if plain(name) == wanted]
    if not candidates:
        candidates = [name for name in names if plain(name).endswith(f".{wanted}")]
    is_unambiguous = len(set(map(plain, candidates))) == 1
    return candidates[-1] if is_unambiguous else None


def known_column(name: str, index: Index) -> str:
    """Return the column that a typed name means, or say which columns there are."""
    columns = column_names(index)
    column = meant(name.strip("\"'"), columns) if isinstance(name, str) else None
    if column is None:
        raise InputError(f"No document has the column {name!r}. The columns are: {some(columns, 30)}.")
    return column


def _read_column(segment: Segment, name: str) -> Column:
    if name == "id":
        return Column(list(segment.ids), owners=np.arange(len(segment.ids)), codes=np.arange(len(segment.ids)))
    number = _column_numbers(segment).get(name)
    if number is None:
        return Column([], owners=np.empty(0, int), codes=np.empty(0, int))
    arrays = under(str(number), _column_arrays(segment))
    values = decode_values(str(arrays["values"][:], "utf-8"))
    return Column(values, owners=arrays["owners"][:], codes=arrays["codes"][:])


def _column_numbers(segment: Segment) -> dict[str, int]:
    names = Strings(under("names", _column_arrays(segment)))
    return {name: number for number, name in enumerate(names)}


def _column_arrays(segment: Segment) -> dict[str, Array]:
    """Return the cache of all columns: their `names`, and each one's arrays under its number."""
    return segment.cached("columns", lambda: _transposed(segment))


@dataclass(slots=True)
class _GrowingColumn:
    """A `Column` while it is being read. Its values stay as JSON."""

    code_of_value: dict[bytes, int] = field(default_factory=dict)
    owners: list[int] = field(default_factory=list)
    codes: list[int] = field(default_factory=list)

    def arrays(self) -> dict[str, Array]:
        json_list = b"[" + b",".join(self.code_of_value) + b"]"
        return {
            "values": np.frombuffer(json_list, np.uint8),
            "owners": np.array(self.owners, np.int32),
            "codes": np.array(self.codes, np.int32),
        }


def _transposed(segment: Segment) -> dict[str, Indexable]:
    """Turn the metadata, which is stored by document, into the arrays of `_column_arrays`."""
    columns: defaultdict[str, _GrowingColumn] = defaultdict(_GrowingColumn)
    for document, record in enumerate(segment.metadata):
        if not record:
            continue
        for name, cell in orjson.loads(record):
            column = columns[plain(name)]
            code_of_value = column.code_of_value
            for value in cell if isinstance(cell, list) else [cell]:
                column.owners.append(document)
                column.codes.append(code_of_value.setdefault(orjson.dumps(value), len(code_of_value)))
    arrays = prefixed("names", Strings.of(columns).arrays)
    for number, column in enumerate(columns.values()):
        arrays |= prefixed(str(number), column.arrays())
    return arrays
