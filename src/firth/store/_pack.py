"""A pack: one write-once file of named arrays, memory-mapped and checked block by block as it is read.

Layout: the arrays, little-endian, each at a multiple of 64 bytes; then a footer of one line of JSON (the
arrays' places, and `details`) followed by one 64-bit XXH3 checksum for each block before the footer.
"""

import json
import math
import mmap
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from xxhash import xxh3_64, xxh3_64_hexdigest, xxh3_64_intdigest

from firth._base._arrays import Array, Indexable
from firth._base._errors import StoreError
from firth._base._memo import Memo
from firth._runtime._scratch import MappedFile

BLOCK = 1 << 18
ALIGNMENT = 64
_CHUNK = 4 * BLOCK


class Seal(TypedDict):
    """What the manifest holds about a pack: its size, where its footer starts, and the footer's checksum.

    The footer vouches for the rest.
    """

    size: int
    footer: int
    checksum: str


def damaged(path: Path, fault: str) -> StoreError:
    """Return the error for a damaged file. `fault` goes on from its name, as in `is missing`."""
    return StoreError(f"The store is damaged: {path} {fault}. Restore a copy, or build it again with --force.")


def write_pack(path: Path, arrays: Mapping[str, Indexable], details: Mapping[str, Any], *, sync: bool = True) -> Seal:
    """Write a new pack, and return its seal. With `sync`, it is on the disk before this returns."""
    places = {}
    checksums = _BlockChecksums()
    with path.open("xb") as file:

        def append(data: memoryview) -> None:
            file.write(data)
            checksums.update(data)

        for name, source in arrays.items():
            array = source[:]
            array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            places[name] = {"type": array.dtype.str, "shape": array.shape, "offset": file.tell()}
            append(array.reshape(-1).view(np.uint8).data)
            padding = bytes(-file.tell() % ALIGNMENT)
            append(memoryview(padding))
        footer = json.dumps({"arrays": places, "details": details}).encode() + b"\n" + checksums.to_bytes()
        footer_start = file.tell()
        file.write(footer)
        file.flush()
        if sync:
            os.fsync(file.fileno())
    return Seal(size=footer_start + len(footer), footer=footer_start, checksum=xxh3_64_hexdigest(footer))


class _BlockChecksums:
    """A checksum for each block of a stream of bytes that comes in pieces of any size."""

    def __init__(self) -> None:
        self._checksums: list[int] = []
        self._open_block = xxh3_64()
        self._room = BLOCK

    def update(self, data: memoryview) -> None:
        while data:
            piece = data[: self._room]
            data = data[self._room :]
            self._open_block.update(piece)
            self._room -= len(piece)
            if not self._room:
                self._checksums.append(self._open_block.intdigest())
                self._open_block.reset()
                self._room = BLOCK

    def to_bytes(self) -> bytes:
        last = [self._open_block.intdigest()] if self._room < BLOCK else []
        return np.array(self._checksums + last, "<u8").tobytes()


class Blocks:
    """A pack's bytes, and which of its blocks have yet to be checked."""

    def __init__(self, path: Path, data: memoryview, checksums: Array) -> None:
        self.path = path
        self.data = data
        self._checksums = checksums
        self._unchecked = set(range(len(checksums)))

    def check(self, start: int, end: int) -> None:
        """Raise `StoreError` unless the blocks that hold these bytes are as they were written."""
        for block in range(start // BLOCK, (end + BLOCK - 1) // BLOCK):
            if block in self._unchecked:
                if xxh3_64_intdigest(self.data[block * BLOCK : (block + 1) * BLOCK]) != self._checksums[block]:
                    raise damaged(self.path, "has been altered")
                self._unchecked.discard(block)


class StoredArray:
    """An array in a pack. It hands out only rows whose checksum holds, so no kernel ever meets a damaged index."""

    def __init__(self, blocks: Blocks, place: Mapping[str, Any]) -> None:
        self._blocks = blocks
        self._offset = place["offset"]
        shape = place["shape"]
        self._array = np.frombuffer(blocks.data, place["type"], math.prod(shape), self._offset).reshape(shape)
        self._row_bytes = self._array.itemsize * math.prod(shape[1:])
        self._all_checked = False

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        part = self._array[index]
        if self._all_checked:
            return part
        if isinstance(index, slice):
            start, stop, _ = index.indices(len(self))
            self._check_rows(start, stop)
            self._all_checked = stop - start == len(self)
        elif np.ndim(index) == 0:
            row = int(index) % len(self)
            self._check_rows(row, row + 1)
        elif len(index):
            rows_per_block = max(1, BLOCK // self._row_bytes)
            groups = np.flatnonzero(np.bincount(np.asarray(index, np.int64) % len(self) // rows_per_block))
            for group in groups.tolist():
                self._check_rows(group * rows_per_block, min((group + 1) * rows_per_block, len(self)))
        return part

    def _check_rows(self, start: int, stop: int) -> None:
        self._blocks.check(self._offset + start * self._row_bytes, self._offset + stop * self._row_bytes)


class Pack:
    """An open pack: its `arrays` by name, its `details` from JSON, and a `memo` for what is derived from them."""

    def __init__(self, path: Path, seal: Seal) -> None:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size != seal["size"]:
                raise damaged(path, f"has {size:,} bytes where {seal['size']:,} were written")
            self._map = MappedFile.of(file)
        data = memoryview(self._map)
        footer = bytes(data[seal["footer"] :])
        if xxh3_64_hexdigest(footer) != seal["checksum"]:
            raise damaged(path, "has been altered")
        line, _, checksums = footer.partition(b"\n")
        contents = json.loads(line)
        self.path = path
        self.seal = seal
        self.memo = Memo()
        self._blocks = Blocks(path, data[: seal["footer"]], np.frombuffer(checksums, "<u8"))
        self.details: dict[str, Any] = contents["details"]
        self.arrays = {name: StoredArray(self._blocks, place) for name, place in contents["arrays"].items()}

    def chunks(self) -> Iterator[bytes]:
        """Yield the bytes of the whole file, even if a later commit has deleted it."""
        return (self._map[start : start + _CHUNK] for start in range(0, len(self._map), _CHUNK))

    def release(self) -> None:
        """Let the system have back the pages that have been read. They return if they are read again."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)

    def check(self) -> None:
        """Read every block, and raise `StoreError` if one has been altered."""
        self._blocks.check(0, self.seal["footer"])
