"""Finding facts about words, by relational search. This is the one module of `words` that imports `relations`."""

from collections.abc import Iterable

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._report import note, quiet
from firth._base._table import Table
from firth.relations._finding import FoundPair
from firth.relations._relations import Relations
from firth.words._arguments import words_of


def facts(
    corpus: Corpus, words: str | Iterable[str], pattern: str, k: int = 1, *, space: str = DEFAULT_SPACE
) -> Table[FoundPair]:
    """Put each word for X in a `pattern`, such as `Y is the capital of X`, and return the `k` best fillers of Y.

    Each row has the pair `x` and `y`, its `score`, its `frequency` in the `patterns` that matched, and a `line` that
    shows it, with its document's `id`. A word with no fact has no row.

    >>> import firth
    >>> corpus = firth.Corpus.build("tiny.firth", texts=["France borders Spain.", "Peru borders Chile."] * 3)
    >>> [(row.x, row.y) for row in firth.words.facts(corpus, ["peru", "france"], "X borders Y")]
    [('peru', 'chile'), ('france', 'spain')]
    """
    relations = Relations(corpus, space=space)
    pieces = pattern.split() if isinstance(pattern, str) else []
    if not pieces or {pieces[0], pieces[-1]} != {"X", "Y"}:
        raise InputError(f'A pattern has X at one end and Y at the other, as in "X borders Y", not {pattern!r}.')
    rows = Table[FoundPair](FoundPair)
    with quiet():
        for word in words_of(words):
            query = " ".join(word if piece == "X" else piece for piece in pieces)
            rows += relations.search(query, k)
    if not rows:
        note(f"The text never has {pattern!r} with any of the words.")
    return rows
