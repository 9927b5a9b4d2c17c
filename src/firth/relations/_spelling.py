"""How the spelling of a pair's first member turns into that of its second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from xxhash import xxh3_64_intdigest

from firth._base._arrays import offsets_of
from firth.contexts.pairs._members import Pair
from firth.text._fold import fold

# Two words are spelt alike if they share this many letters at one end, and the shorter loses at most so many.
_LEAST_SHARED = 3
_MOST_DROPPED = 2
# Changes are hashed into this many columns.
_COLUMNS = 1 << 30


def changes(first: str, second: str) -> list[str]:
    """Return the change, and vaguer forms of it, so that happy:happiest is somewhat like cold:coldest."""
    least = max(_LEAST_SHARED, min(len(first), len(second)) - _MOST_DROPPED)
    start = Prefix.similarity(first, second)
    end = Postfix.similarity(first, second)
    if max(start, end) < least or first == second:
        return []
    if start < end:
        return [f"{first[:-end]}- → {second[:-end]}-"]
    old = first[start:]
    new = second[start:]
    return [
        f"-{old} → -{new}",
        f"-{old[-1:]} → -{new[-1:]}",
        f"→ -{new[-2:]}" if len(new) >= len(old) else f"-{old[-2:]} →",
    ]


def spelling_rows(pairs: Sequence[Pair], language: str) -> Any:
    """Return a sparse row of each pair's changes: of unit length, or empty if its members are not spelt alike."""
    from scipy import sparse

    counts = []
    columns = []
    for first, second in pairs:
        distinct = set(changes(fold(first, language), fold(second, language)))
        counts.append(len(distinct))
        columns += sorted(xxh3_64_intdigest(change.encode()) % _COLUMNS for change in distinct)
    sizes = np.array(counts, np.int64)
    values = np.repeat(sizes, sizes).astype(np.float32) ** -0.5
    return sparse.csr_array((values, np.array(columns, np.int64), offsets_of(sizes)), shape=(len(pairs), _COLUMNS))
