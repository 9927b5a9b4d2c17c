"""A segment's metadata by column, so that a test is made once for each distinct value."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
    return unicodedata.normalize("NFKC", text).casefold().strip()


@dataclass(frozen=True)
class Column:
    """The document `owners[i]` has `values[codes[i]]`. One with a list has several entries."""

    values: list[Scalar]
    owners: Array
    codes: Array

    def having(self, test: Callable[[Scalar], bool], among: Array) -> Array:
        """A mask of the documents in the mask `among` that have a value which passes. No others' are tested."""
        used, passes = np.unique(self.codes[among[self.owners]]), np.zeros(len(self.values), bool)
        passes[used] = [test(self.values[code]) for code in used.tolist()]
        found = np.zeros(len(among), bool)
        found[self.owners[passes[self.codes]]] = True
        return found & among


def column_of(segment: Segment, name: str) -> Column:
    """`id` is a column too. One that the segment lacks is empty."""

    def read() -> Column:
        if name == "id":
            return Column(list(segment.ids), np.arange(len(segment.ids)), np.arange(len(segment.ids)))
        if (number := _numbers(segment).get(name)) is None:
            return Column([], np.empty(0, int), np.empty(0, int))
        arrays = under(str(number), _arrays(segment))
        return Column(decode_values(str(arrays["values"][:], "utf-8")), arrays["owners"][:], arrays["codes"][:])

    return segment.pack.memo.get(("column", name), read)


def column_names(index: Index) -> list[str]:
    """Those that some live document has."""
    names = [
        name
        for segment in index.segments
        for name, number in _numbers(segment).items()
        if segment.live is None or segment.live[_arrays(segment)[f"{number}.owners"]].any()
    ]
    return list(dict.fromkeys([*names, "id"]))


def meant(typed: str, names: Sequence[str]) -> str | None:
    """The name that was typed, or else the one nested name that ends with it."""
    wanted = plain(typed)
    found = [name for name in names if plain(name) == wanted] or [n for n in names if plain(n).endswith(f".{wanted}")]
    return found[-1] if len(set(map(plain, found))) == 1 else None


def known_column(name: str, index: Index) -> str:
    columns = column_names(index)
    if not isinstance(name, str) or (column := meant(name.strip("\"'"), columns)) is None:
        raise InputError(f"No document has the column {name!r}. The columns are: {some(columns, 30)}.")
    return column


def _numbers(segment: Segment) -> dict[str, int]:
    return {name: number for number, name in enumerate(Strings(under("names", _arrays(segment))))}


def _arrays(segment: Segment) -> dict[str, Array]:
    return segment.cached("columns", lambda: _transposed(segment))


def _transposed(segment: Segment) -> dict[str, Indexable]:
    columns: defaultdict[str, tuple[dict[bytes, int], list[int], list[int]]] = defaultdict(lambda: ({}, [], []))
    for document, record in enumerate(segment.metadata):
        for name, held in orjson.loads(record) if record else ():
            numbers, owners, codes = columns[plain(name)]
            for value in held if isinstance(held, list) else [held]:
                owners.append(document)
                codes.append(numbers.setdefault(orjson.dumps(value), len(numbers)))
    arrays = prefixed("names", Strings.of(columns).arrays)
    for number, (numbers, owners, codes) in enumerate(columns.values()):
        values = np.frombuffer(b"[" + b",".join(numbers) + b"]", np.uint8)
        own: dict[str, Array] = {
            "values": values,
            "owners": np.array(owners, np.int32),
            "codes": np.array(codes, np.int32),
        }
        arrays |= prefixed(str(number), own)
    return arrays
