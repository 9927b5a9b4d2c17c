"""What a reviewer has said of pairs of terms."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from firth._base._errors import InputError
from firth.text._fold import fold
from firth.words._arguments import words_of

ACCEPT = "accept"
REJECT = "reject"
ONE_WAY = "one way"
_SPELLINGS = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "true", "1"), ACCEPT),
    **dict.fromkeys(("reject", "rejected", "no", "n", "false", "0"), REJECT),
    **dict.fromkeys(("one way", "one-way", "oneway"), ONE_WAY),
    "": "",
}

PairKey = frozenset[str]


class DecidedRow(Protocol):
    """A row of `synonyms` or of `read_review`. It has a `term` and a `synonym` too."""

    @property
    def decision(self) -> str:
        """What the reviewer said of the pair, as it was typed."""


# Each is such a row, or a term, its synonym and the decision.
Decisions = Iterable[DecidedRow | Sequence[str]]


class Decision(NamedTuple):
    """A pair of terms, whose `decision` is `ACCEPT`, `REJECT`, `ONE_WAY`, or empty if there is none yet."""

    term: str
    synonym: str
    decision: str


def pair_key(term: str, synonym: str, language: str) -> PairKey:
    """Return what identifies a pair, whatever its order, case and spacing."""
    return frozenset(fold(" ".join(member.split()), language) for member in (term, synonym))


def checked_decisions(entries: Decisions, language: str) -> dict[PairKey, Decision]:
    """Return the decision on each pair. A pair may be given twice, if the two do not disagree."""
    decisions: dict[PairKey, Decision] = {}
    for entry in entries:
        pair = _parsed(entry)
        key = pair_key(pair.term, pair.synonym, language)
        earlier = decisions.get(key)
        if earlier is None or not earlier.decision:
            decisions[key] = pair
        elif pair.decision and _disagree(earlier, pair, language):
            raise InputError(f"{pair.term} and {pair.synonym} have two decisions that disagree. Keep one.")
    return decisions


def _parsed(entry: Any) -> Decision:
    """Return the decision in a sequence of three cells, or in a row that has them as attributes."""
    cells = (entry.term, entry.synonym, entry.decision) if hasattr(entry, "decision") else entry
    if isinstance(cells, list | tuple):
        cells = ["" if cell is None else cell for cell in cells]
    cells = words_of(cells, "A decision")
    if len(cells) != 3 or not all(cells[:2]):
        raise InputError(f"A decision is a term, its synonym, and accept, reject or one way; not {entry!r}.")
    term, synonym, typed = cells
    if typed.lower() not in _SPELLINGS:
        raise InputError(f"{term} and {synonym}: the decision {typed!r} is not accept, reject, one way or blank.")
    return Decision(term, synonym, _SPELLINGS[typed.lower()])


def _disagree(first: Decision, second: Decision, language: str) -> bool:
    if first.decision != second.decision:
        return True
    is_reversed = fold(first.term, language) != fold(second.term, language)
    return first.decision == ONE_WAY and is_reversed
