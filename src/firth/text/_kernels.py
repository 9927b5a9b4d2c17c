"""The tokeniser's compiled loops. Importing this imports Numba."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel
from firth.text import _scan

scan = kernel(_scan.scan)

# The constants of the 64-bit FNV-1a hash.
_FNV_OFFSET = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)


@kernel
def mark_code_points(text: Array, seen: Array) -> None:
    """Set `seen[c]` for each code point beyond ASCII in UTF-8 `text`."""
    for i in range(len(text)):
        if text[i] >= 0xC0:  # The first byte of a character of two, three or four.
            if text[i] < 0xE0:
                more_bytes = 1
            elif text[i] < 0xF0:
                more_bytes = 2
            else:
                more_bytes = 3
            code = text[i] & (0x3F >> more_bytes)
            for j in range(i + 1, i + 1 + more_bytes):
                code = (code << 6) | (text[j] & 0x3F)
            seen[code] = 1


@kernel
def number_types(
    text: Array, starts: Array, ends: Array, slots: Array, types: Array, spellings: Array, spelling_starts: Array
) -> int:
    """Number the distinct spellings (types) of the tokens `text[starts[i]:ends[i]]`, in order of first appearance.

    Fills `types` with each token's number, `spellings` with each type's bytes and a zero byte, and
    `spelling_starts` with where each type starts there. `slots` is a hash table of type numbers, all -1, whose size
    is a power of two. Returns how many bytes of `spellings` are used, or -1 if the table is too small.
    """
    # Indices are unsigned, so that Numba does not test each for being negative.
    mask = np.uint64(len(slots) - 1)
    type_count = 0
    spelling_starts[0] = 0
    for token in range(len(starts)):
        start = np.uint64(starts[token])
        length = np.uint64(ends[token] - starts[token])
        digest = _FNV_OFFSET
        for i in range(start, start + length):
            digest = (digest ^ np.uint64(text[i])) * _FNV_PRIME

        # Probe until a slot is empty or holds this spelling.
        slot = (digest ^ (digest >> np.uint64(32))) & mask
        while slots[slot] >= 0:
            place = np.uint64(spelling_starts[slots[slot]])
            matched = np.uint64(0)
            while matched < length and spellings[place + matched] == text[start + matched]:
                matched += np.uint64(1)
            if matched == length and spellings[place + matched] == 0:
                break
            slot = (slot + np.uint64(1)) & mask

        if slots[slot] < 0:
            if 2 * type_count >= len(slots):
                return -1
            place = np.uint64(spelling_starts[type_count])
            for offset in range(length):
                spellings[place + offset] = text[start + offset]
            spellings[place + length] = 0
            slots[slot] = type_count
            type_count += 1
            spelling_starts[type_count] = place + length + np.uint64(1)
        types[token] = slots[slot]
    return int(spelling_starts[type_count])
