import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel
from firth.text import _scan

scan = kernel(_scan.scan)


@kernel
def mark_code_points(text: Array, seen: Array) -> None:
    """Set `seen[c]` for each code point beyond ASCII in UTF-8 `text`."""
    for at in range(len(text)):
        if text[at] >= 0xC0:
            extra = 1 if text[at] < 0xE0 else 2 if text[at] < 0xF0 else 3
            code = text[at] & 0x3F >> extra
            for byte in range(at + 1, at + 1 + extra):
                code = code << 6 | text[byte] & 0x3F
            seen[code] = 1


@kernel
def number_types(
    text: Array, starts: Array, ends: Array, slots: Array, types: Array, spellings: Array, places: Array
) -> int:
    """Give equal tokens equal numbers in `types`, and write each spelling once, ended by a zero byte.

    `slots` is a hash table of type numbers, all -1, whose size is a power of two. Returns the size of
    `spellings`, or -1 if the table is too small.
    """
    mask = np.uint64(len(slots) - 1)
    count = 0
    places[0] = 0
    for token in range(len(starts)):
        start, length = np.uint64(starts[token]), np.uint64(ends[token] - starts[token])
        digest = np.uint64(0xCBF29CE484222325)
        for at in range(start, start + length):
            digest = (digest ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
        slot = (digest ^ digest >> np.uint64(32)) & mask
        while slots[slot] >= 0:
            place = np.uint64(places[slots[slot]])
            same = np.uint64(0)
            while same < length and spellings[place + same] == text[start + same]:
                same += np.uint64(1)
            if same == length and spellings[place + same] == 0:
                break
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] < 0:
            if 2 * count >= len(slots):
                return -1
            place = np.uint64(places[count])
            for offset in range(length):
                spellings[place + offset] = text[start + offset]
            spellings[place + length] = 0
            slots[slot] = count
            count += 1
            places[count] = place + length + np.uint64(1)
        types[token] = slots[slot]
    return int(places[count])
