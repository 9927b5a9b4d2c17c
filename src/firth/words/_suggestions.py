"""Related queries or bid terms, from a log of what went with what."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._api._arguments import is_blank
from firth._base._arrays import Numbering, top_labels
from firth._base._errors import InputError
from firth._base._report import note, some
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.space._plain_matrix import fitted
from firth.space._retrieval_weights import TfIdf
from firth.words._vectors import listed


@dataclass(frozen=True)
class Suggestion:
    """The two have `shared` contexts, of which those in `evidence` count most."""

    item: str
    rank: int
    suggestion: str
    similarity: float
    shared: int
    evidence: list[str]


def suggest(
    log: Iterable[tuple[str, str] | tuple[str, str, float]], items: str | Iterable[str] | None = None, k: int = 10
) -> Table[Suggestion]:
    """For some items, or all, the `k` others with the most alike contexts, by the cosine of tf-idf weights.

    An entry of the `log` is an item, such as a query, and a context: a session, a clicked URL or an advertiser.
    It may have a count too. Items that differ only in case or spacing are one.
    """
    from scipy import sparse

    k, rows = checked_number("k", k, 1, whole=True), Table[Suggestion](Suggestion)
    entries: list[Any] = [log] if isinstance(log, str) else list(log)
    if wrong := [own for own in entries if not isinstance(own, tuple | list) or len(own) not in (2, 3)]:
        raise InputError(f"An entry is an item, its context and perhaps a count, not {repr(wrong[0])[:80]}.")
    cells = [["" if is_blank(cell) else " ".join(str(cell).split()) for cell in own[:2]] for own in entries]
    amounts = [checked_number("A count", own[2], 0) if own[2:] else 1 for own in entries]
    if not (kept := [at for at, own in enumerate(cells) if all(own) and amounts[at]]):
        raise InputError("The log has no entry with both an item and a context.")
    if len(whole := [cells[at] for at in kept]) < len(cells):
        note(f"Left out {len(cells) - len(whole):,} of the {len(cells):,} entries, for an empty cell or a count of 0.")
    keys, contexts = Numbering(), Numbering()
    places = keys.number(item.casefold() for item, _ in whole), contexts.number(context for _, context in whole)
    spellings = {item.casefold(): item for item, _ in reversed(whole)}
    names, labels = [spellings[key] for key in keys], list(contexts)
    counts = sparse.csr_array((np.array(amounts, np.float32)[kept], places))
    # An empty row keeps a weight for a context that every item has.
    counts.resize(len(names) + 1, len(labels))
    weights = fitted(counts, [TfIdf()]).matrix
    by_context, asked = weights.T.tocsr(), names if items is None else listed(items, "The items")
    if lacking := [item for item in asked if item.casefold() not in keys]:
        note(f"The log lacks {some(lacking)}.")
    for row in (keys[item.casefold()] for item in asked if item.casefold() in keys):
        scores = (own := weights[row : row + 1]) @ by_context
        others, cosines = (
            scores.indices[scores.indices != row],
            scores.data[scores.indices != row].astype(float).round(6),
        )
        is_near = cosines >= np.sort(cosines)[-k:].min(initial=np.inf)
        best = sorted(zip(-cosines[is_near], [names[n] for n in others[is_near]], others[is_near], strict=True))[:k]
        for rank, (score, name, other) in enumerate(best, 1):
            both = own.multiply(weights[other : other + 1])
            rows.append(
                Suggestion(
                    names[row], rank, name, float(-score), both.nnz, top_labels(both.data, labels, 3, both.indices)
                )
            )
    if not rows and len(lacking) < len(asked):
        note("No other item shares a context.")
    return rows
