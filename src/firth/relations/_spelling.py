"""How the spelling of a pair's first member turns into that of its second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from xxhash import xxh3_64_intdigest

from firth.contexts.pairs._members import Pair
from firth.text._fold import fold

_LEAST_SHARED, _MOST_DROPPED = 3, 2
_COLUMNS = 1 << 30


def changes(first: str, second: str) -> list[str]:
    """The change, and vaguer forms of it, so that happy:happiest is somewhat like cold:coldest."""
    least = max(_LEAST_SHARED, min(len(first), len(second)) - _MOST_DROPPED)
    start, end = Prefix.similarity(first, second), Postfix.similarity(first, second)
    if max(start, end) < least or first == second:
        return []
    if start < end:
        return [f"{first[:-end]}- → {second[:-end]}-"]
    old, new = first[start:], second[start:]
    return [
        f"-{old} → -{new}",
        f"-{old[-1:]} → -{new[-1:]}",
        f"→ -{new[-2:]}" if len(new) >= len(old) else f"-{old[-2:]} →",
    ]


def spelling_rows(pairs: Sequence[Pair], language: str) -> Any:
    """Of unit length, or empty if the members are not spelt alike."""
    from scipy import sparse

    found = [set(changes(fold(first, language), fold(second, language))) for first, second in pairs]
    sizes = np.array(list(map(len, found)), np.int64)
    columns = [n for own in found for n in sorted(xxh3_64_intdigest(change.encode()) % _COLUMNS for change in own)]
    cells = (
        np.repeat(sizes, sizes).astype(np.float32) ** -0.5,
        np.array(columns, np.int64),
        np.append(0, np.cumsum(sizes)),
    )
    return sparse.csr_array(cells, shape=(len(pairs), _COLUMNS))
