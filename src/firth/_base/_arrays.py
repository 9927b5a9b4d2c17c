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
    """Return where each of a series of runs starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def unit(vectors: Array, out: Array | None = None) -> Array:
    """Return each row scaled to length 1, in single precision. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    units: Array = np.divide(vectors, np.where(lengths > 0, lengths, 1)[:, None], out=out)
    return units.astype(np.float32, copy=False)


def under(prefix: str, arrays: Mapping[str, Indexable]) -> dict[str, Indexable]:
    """Return the arrays whose names start with `prefix` and a dot, under the rest of their names."""
    start = prefix + "."
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}


def prefixed(prefix: str, arrays: Mapping[str, Indexable]) -> dict[str, Indexable]:
    """Return the arrays with `prefix` and a dot before each name, so that several sets can share a pack."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


class Strings:
    """Many strings as UTF-8 in one array, each ended by a zero byte, so that one is read without reading all.

    `arrays` has the `bytes`, and the `offsets` at which the strings start. It can go in a pack as it is.
    """

    def __init__(self, arrays: Mapping[str, Indexable]) -> None:
        self.arrays = arrays
        self._bytes = arrays["bytes"]
        self._offsets = arrays["offsets"]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        """Pack these strings."""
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
        """Return a run of the strings, without copying their bytes."""
        offsets = self._offsets[span.start : span.stop + 1]
        return Strings({"bytes": self._bytes[offsets[0] : offsets[-1]], "offsets": offsets - offsets[0]})

    def reordered(self, order: Array) -> "Strings":
        """Return the strings at these places, in this order."""
        starts = self._offsets[order]
        lengths = np.diff(self._offsets[:])[order]
        offsets = offsets_of(lengths)
        places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Strings({"bytes": self._bytes[places], "offsets": offsets})

    def equal_to(self, string: str) -> range:
        """Return the places of `string`. The strings must be sorted."""
        return self._between(string, string)

    def starting_with(self, prefix: str) -> range:
        """Return the places of the strings with this prefix. The strings must be sorted."""
        return self._between(prefix, prefix + "\U0010ffff")

    def _between(self, low: str, high: str) -> range:
        """Return the places from `low` to `high`. UTF-8 sorts as its characters do, so nothing needs decoding."""
        data = self._bytes[:].data
        offsets = self._offsets[:].data
        places = range(len(self))

        def bytes_at(place: int) -> bytes:
            return bytes(data[offsets[place] : offsets[place + 1] - 1])

        start = bisect_left(places, low.encode(errors="surrogatepass"), key=bytes_at)
        return range(start, bisect_right(places, high.encode(errors="surrogatepass"), start, key=bytes_at))


class Numbering(dict[str, int]):
    """A dictionary that gives each new string the next number."""

    def __missing__(self, string: str) -> int:
        number = self[string] = len(self)
        return number

    def number(self, strings: Iterable[str]) -> Array:
        """Return each string's number."""
        return np.fromiter(map(self.__getitem__, strings), np.int32)


def top_labels(weights: Array, labels: Sequence[str], count: int, columns: Array | None = None) -> list[str]:
    """Return the labels of the `count` highest positive weights, highest first.

    Weight i has the label `labels[i]`, or `labels[columns[i]]` if the weights are a sparse row's.
    """
    places = np.argsort(-weights, kind="stable")[: min(count, np.count_nonzero(weights > 0))]
    label_numbers = places if columns is None else columns[places]
    return [labels[number] for number in label_numbers.tolist()]


def ratio(top: Any, bottom: Any) -> Array:
    """Return `top / bottom` in double precision, with 0 wherever `bottom` is 0."""
    result: Array = np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom != 0)
    return result
