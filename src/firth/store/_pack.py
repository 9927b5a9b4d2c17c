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
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from firth._base._arrays import Array, Indexable
from firth._base._errors import StoreError
from firth._base._memo import Memo
from firth._runtime._scratch import MappedFile

BLOCK = 1 << 18
ALIGNMENT = 64


class Seal(TypedDict):
    """What the manifest holds about a pack. The checksum is the footer's, which vouches for the rest."""

    size: int
    footer: int
    checksum: str


def damaged(path: Path, fault: str) -> StoreError:
    return StoreError(f"The store is damaged: {path} {fault}. Restore a copy, or build it again with --force.")


def write_pack(path: Path, arrays: Mapping[str, Indexable], details: Mapping[str, Any], *, sync: bool = True) -> Seal:
    places, checksums = {}, []
    partial = bytearray()

    def append(data: memoryview) -> None:
        file.write(data)
        head = -len(partial) % BLOCK
        partial.extend(data[:head])
        if len(partial) == BLOCK:
            checksums.append(xxh3_64_intdigest(partial))
            partial.clear()
        tail = max(head, len(data) - (len(data) - head) % BLOCK)
        checksums.extend(xxh3_64_intdigest(data[at : at + BLOCK]) for at in range(head, tail, BLOCK))
        partial.extend(data[tail:])

    with path.open("xb") as file:
        for name, source in arrays.items():
            array = source[:]
            array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            places[name] = {"type": array.dtype.str, "shape": array.shape, "offset": file.tell()}
            append(array.reshape(-1).view(np.uint8).data)
            append(memoryview(bytes(-file.tell() % ALIGNMENT)))
        if partial:
            checksums.append(xxh3_64_intdigest(partial))
        footer = json.dumps({"arrays": places, "details": details}).encode() + b"\n"
        footer += np.array(checksums, "<u8").tobytes()
        start = file.tell()
        file.write(footer)
        file.flush()
        if sync:
            os.fsync(file.fileno())
    return Seal(size=start + len(footer), footer=start, checksum=xxh3_64_hexdigest(footer))


class Blocks:
    """A pack's bytes, and which of its blocks have yet to be checked."""

    def __init__(self, path: Path, data: memoryview, checksums: Array) -> None:
        self.path, self.data, self._checksums = path, data, checksums
        self._unchecked = set(range(len(checksums)))

    def check(self, start: int, end: int) -> None:
        for block in range(start // BLOCK, (end + BLOCK - 1) // BLOCK):
            if block in self._unchecked:
                if xxh3_64_intdigest(self.data[block * BLOCK : (block + 1) * BLOCK]) != self._checksums[block]:
                    raise damaged(self.path, "has been altered")
                self._unchecked.discard(block)


class StoredArray:
    """Hands out only bytes whose checksum holds, so that no kernel ever meets a damaged index."""

    def __init__(self, blocks: Blocks, place: Mapping[str, Any]) -> None:
        self._blocks, self._offset = blocks, place["offset"]
        shape = place["shape"]
        self._array = np.frombuffer(blocks.data, place["type"], math.prod(shape), self._offset).reshape(shape)
        self._stride = self._array.itemsize * math.prod(shape[1:])
        self._all_checked = False

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        part = self._array[index]
        if self._all_checked:
            return part
        if isinstance(index, slice):
            start, stop, _ = index.indices(len(self))
            self._check(start, stop)
            self._all_checked = stop - start == len(self)
        elif np.ndim(index) == 0:
            self._check(int(index) % len(self), int(index) % len(self) + 1)
        elif len(index):
            rows_per_block = max(1, BLOCK // self._stride)
            groups = np.flatnonzero(np.bincount(np.asarray(index, np.int64) % len(self) // rows_per_block))
            for group in groups.tolist():
                self._check(group * rows_per_block, min((group + 1) * rows_per_block, len(self)))
        return part

    def _check(self, start: int, stop: int) -> None:
        self._blocks.check(self._offset + start * self._stride, self._offset + stop * self._stride)


class Pack:
    def __init__(self, path: Path, seal: Seal) -> None:
        with path.open("rb") as file:
            if (size := os.fstat(file.fileno()).st_size) != seal["size"]:
                raise damaged(path, f"has {size:,} bytes where {seal['size']:,} were written")
            self._map = MappedFile.of(file)
        data = memoryview(self._map)
        footer = bytes(data[seal["footer"] :])
        if xxh3_64_hexdigest(footer) != seal["checksum"]:
            raise damaged(path, "has been altered")
        line, _, checksums = footer.partition(b"\n")
        contents = json.loads(line)
        self.path, self.seal, self.memo = path, seal, Memo()
        self._blocks = Blocks(path, data[: seal["footer"]], np.frombuffer(checksums, "<u8"))
        self.details: dict[str, Any] = contents["details"]
        self.arrays = {name: StoredArray(self._blocks, place) for name, place in contents["arrays"].items()}

    def chunks(self) -> Iterator[bytes]:
        """The whole file, even if a later commit has deleted it."""
        return (self._map[at : at + 4 * BLOCK] for at in range(0, len(self._map), 4 * BLOCK))

    def release(self) -> None:
        """Let the system have back the pages that have been read. They return if they are read again."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)

    def check(self) -> None:
        self._blocks.check(0, self.seal["footer"])
