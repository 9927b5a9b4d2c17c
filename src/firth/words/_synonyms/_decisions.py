"""What a reviewer has said of pairs of terms."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from firth._base._errors import InputError
from firth.text._fold import fold
from firth.words._vectors import listed

ACCEPT, REJECT, ONE_WAY = "accept", "reject", "one way"
_SPELLINGS = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "true", "1"), ACCEPT),
    **dict.fromkeys(("reject", "rejected", "no", "n", "false", "0"), REJECT),
    **dict.fromkeys(("one way", "one-way", "oneway"), ONE_WAY),
    "": "",
}


class Decision(NamedTuple):
    term: str
    synonym: str
    decision: str


def pair_key(term: str, synonym: str, language: str) -> frozenset[str]:
    return frozenset(fold(" ".join(own.split()), language) for own in (term, synonym))


def checked_decisions(given: Iterable[Sequence[str]], language: str) -> dict[frozenset[str], Decision]:
    """A pair may be given twice, if the two do not disagree."""
    found: dict[frozenset[str], Decision] = {}
    for entry in given:
        cells = [getattr(entry, name) for name in Decision._fields] if hasattr(entry, "decision") else entry
        cells = ["" if cell is None else cell for cell in cells] if isinstance(cells, list | tuple) else cells
        if len(parts := listed(cells, "A decision")) != 3 or not all(parts[:2]):
            raise InputError(f"A decision is a term, its synonym, and accept, reject or one way; not {entry!r}.")
        term, synonym, typed = parts
        if (decision := _SPELLINGS.get(typed.lower())) is None:
            raise InputError(f"{term} and {synonym}: the decision {typed!r} is not accept, reject, one way or blank.")
        own = Decision(term, synonym, decision)
        earlier = found.setdefault(key := pair_key(term, synonym, language), own)
        is_reversed = decision == ONE_WAY and fold(earlier.term, language) != fold(term, language)
        if decision and earlier.decision and (earlier.decision != decision or is_reversed):
            raise InputError(f"{term} and {synonym} have two decisions that disagree. Keep one.")
        if not earlier.decision:
            found[key] = own
    return found
