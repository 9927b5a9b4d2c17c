"""Finding facts about words, by relational search."""

from collections.abc import Iterable

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._report import note, quiet
from firth._base._table import Table
from firth.relations._finding import FoundPair
from firth.relations._relations import Relations
from firth.words._vectors import listed


def facts(
    corpus: Corpus, words: str | Iterable[str], pattern: str, k: int = 1, *, space: str = DEFAULT_SPACE
) -> Table[FoundPair]:
    """For each word as X, the `k` best fillers of Y in a pattern such as `Y is the capital of X`, with a line."""
    pieces, relations = pattern.split() if isinstance(pattern, str) else [], Relations(corpus, space=space)
    if sorted(pieces[:1] + pieces[-1:]) != ["X", "Y"]:
        raise InputError(f'A pattern has X at one end and Y at the other, as in "X borders Y", not {pattern!r}.')
    rows, given = Table[FoundPair](FoundPair), listed(words)
    with quiet():
        for word in given:
            rows += relations.search(" ".join(word if piece == "X" else piece for piece in pieces), k)
    if not rows:
        note(f"The text never has {pattern!r} with any of the words.")
    return rows
