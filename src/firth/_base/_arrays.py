"""Array types that every layer shares."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


class Indexable(Protocol):
    """An array in memory or in a store. Index it for a part; `array[:]` is the whole."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: Any, /) -> Any: ...


def offsets_of(lengths: Array | Sequence[int]) -> Array:
    """Where each of a series of runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def unit(vectors: Array, out: Array | None = None) -> Array:
    """Each row at length 1 or 0, in single precision."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    units: Array = np.divide(vectors, np.where(lengths > 0, lengths, 1)[:, None], out=out)
    return units.astype(np.float32, copy=False)


def under(prefix: str, arrays: Mapping[str, Indexable]) -> dict[str, Indexable]:
    """The arrays whose names start with `prefix` and a dot, without it."""
    return {name[len(prefix) + 1 :]: a for name, a in arrays.items() if name.startswith(prefix + ".")}


def prefixed(prefix: str, arrays: Mapping[str, Indexable]) -> dict[str, Indexable]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


class Strings:
    """Many strings as UTF-8 in one array, each ended by a zero byte: one is read without reading all."""

    def __init__(self, arrays: Mapping[str, Indexable]) -> None:
        self.arrays = arrays
        self._bytes, self._offsets = arrays["bytes"], arrays["offsets"]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        strings = list(strings)
        data = np.frombuffer("\0".join([*strings, ""]).encode(), np.uint8)
        offsets = np.concatenate([[0], np.flatnonzero(data == 0) + 1])
        if len(offsets) != len(strings) + 1:  # Some hold a zero byte themselves.
            offsets = offsets_of([len(string.encode()) + 1 for string in strings])
        return cls({"bytes": data, "offsets": offsets})

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> str:
        start, end = self._offsets[index : index + 2].tolist()
        return str(self._bytes[start : end - 1], "utf-8")

    def __iter__(self) -> Iterator[str]:
        strings = str(self._bytes[:], "utf-8").split("\0")[:-1]
        return iter(strings) if len(strings) == len(self) else map(self.__getitem__, range(len(self)))

    def part(self, span: slice) -> "Strings":
        offsets = self._offsets[span.start : span.stop + 1]
        return Strings({"bytes": self._bytes[offsets[0] : offsets[-1]], "offsets": offsets - offsets[0]})

    def reordered(self, order: Array) -> "Strings":
        starts, lengths = self._offsets[order], np.diff(self._offsets[:])[order]
        offsets = offsets_of(lengths)
        places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Strings({"bytes": self._bytes[places], "offsets": offsets})

    def equal_to(self, string: str) -> range:
        """Where `string` stands, if the strings are sorted."""
        return self._between(string, string)

    def starting_with(self, prefix: str) -> range:
        """Where the strings with this prefix stand, if they are sorted."""
        return self._between(prefix, prefix + "\U0010ffff")

    def _between(self, low: str, high: str) -> range:
        """UTF-8 sorts as its characters do, so nothing needs decoding."""
        data, offsets, places = self._bytes[:].data, self._offsets[:].data, range(len(self))

        def at(place: int) -> bytes:
            return bytes(data[offsets[place] : offsets[place + 1] - 1])

        start = bisect_left(places, low.encode(errors="surrogatepass"), key=at)
        return range(start, bisect_right(places, high.encode(errors="surrogatepass"), start, key=at))


class Numbering(dict[str, int]):
    """Gives each new string the next number."""

    def __missing__(self, string: str) -> int:
        number = self[string] = len(self)
        return number

    def number(self, strings: Iterable[str]) -> Array:
        return np.fromiter(map(self.__getitem__, strings), np.int32)


def top_labels(weights: Array, labels: Sequence[str], count: int, columns: Array | None = None) -> list[str]:
    """Of the highest positive weights. `columns` gives each weight's label, if not its place."""
    chosen = np.argsort(-weights, kind="stable")[: min(count, np.count_nonzero(weights > 0))]
    return [labels[column] for column in (chosen if columns is None else columns[chosen]).tolist()]
