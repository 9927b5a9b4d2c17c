"""The pair–pattern matrix: the context `Patterns`, and rows made from a search for pairs."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from firth._base._arrays import Strings
from firth._base._errors import InputError
from firth.contexts._context import Context, Events
from firth.contexts._term_text import TermText
from firth.contexts.pairs._members import Locator, Pair, pair_of
from firth.contexts.pairs._mining import mined_pairs
from firth.contexts.pairs._search import PairSearch, PatternShape, reverse
from firth.corpus._index import Index
from firth.space._rows import Block, Rows
from firth.space._source import Quotation
from firth.text._fold import fold

MAX_PAIRS = 1_000_000
MAX_BETWEEN = 6


@dataclass(frozen=True)
class Patterns(Context):
    """What joins the two members of a pair: *mason:stone* has `X works with Y`, and `Y * by X`. The rows are pairs.

    - `pairs`: as `mason:stone` or `("mason", "stone")`. With none, the `mine` most associated, in both orders.
    - `least`, `most`: how many words of one sentence stand between the two.
    - `wildcards`: count each phrase with every subset of its words made `*` too.
    - `patterns`: keep this many, those that the most pairs have. Each has a column for either order.
    - `commas`: tell `X, Y` from `X Y`.
    - `paths`: count the dependency path, such as `X <nsubj cuts obj> Y`, in place of the words between.

    >>> import firth
    >>> corpus = firth.Corpus.build("trades.firth", texts=["A mason cuts stone."], space=False)
    >>> counts = corpus.count(firth.contexts.Patterns(["mason:stone"], wildcards=False))
    >>> counts.rows, counts.columns, counts.matrix.toarray().tolist()
    (['mason:stone'], ['X cuts Y', 'Y cuts X'], [[1.0, 0.0]])
    """

    _spec = "pattern"

    pairs: Sequence[Any] | None = None
    _: KW_ONLY
    mine: int = 20_000
    least: int = 1
    most: int = 3
    wildcards: bool = True
    patterns: int = 4000
    commas: bool = False
    paths: bool = False

    def __post_init__(self) -> None:
        if self.pairs is not None:
            pairs = [self.pairs] if isinstance(self.pairs, str) else self.pairs
            self.set_field("pairs", tuple(dict.fromkeys(map(pair_of, pairs))))
            if not 0 < len(self.pairs) <= MAX_PAIRS:
                raise InputError(f"Give from 1 to {MAX_PAIRS:,} pairs.")
        self.check_number("mine", 1, MAX_PAIRS, whole=True)
        self.check_number("least", 0, MAX_BETWEEN, whole=True)
        self.check_number("most", self.least, MAX_BETWEEN, whole=True)
        self.check_number("patterns", 1, 1_000_000, whole=True)
        self.check_flags("wildcards", "commas", "paths")

    def events(self, text: TermText) -> Events:
        """Internal: refuse, since single tokens have no patterns. `count_pairs` and `quote_pair` take its place."""
        raise InputError("Patterns are the contexts of pairs, not of words.")

    def search(self, index: Index, form: str | None, pairs: Sequence[Pair]) -> PairSearch:
        """Internal: return a search for these pairs with these settings. `form` is as for `Locator.of`."""
        if self.paths:
            require_parses(index)
        shape = PatternShape(
            least=self.least, most=self.most, wildcards=self.wildcards, commas=self.commas, paths=self.paths
        )
        return PairSearch(Locator.of(index, form), pairs, shape)

    def count_pairs(self, index: Index, form: str) -> Rows:
        """Internal: return a row of counts for each of the pairs, which are mined if none were given."""
        pairs = self.pairs or _in_both_orders(mined_pairs(Locator.of(index, form), self.mine))
        search = self.search(index, form, pairs)
        codes, labels = search.commonest(self.patterns)
        if not labels:
            raise InputError("No pair is joined by a pattern in these documents.")
        rows = pair_rows(search.matrix(codes), labels, [":".join(pair) for pair in pairs])
        rows.keys = Strings.of(fold(label, index.language) for label in rows.labels)
        rows.frequencies = search.frequencies
        return rows

    def quote_pair(self, index: Index, form: str, item: str, pattern: str) -> Quotation | None:
        """Internal: return the earliest line in which the pair with the label `item` has the pattern, or None."""
        # The given pairs are tried first, since a label cannot be split if a member holds a colon.
        listed_pair = next((pair for pair in self.pairs or () if ":".join(pair) == item), None)
        search = self.search(index, form, [listed_pair or pair_of(item)])
        for uses in search.patterns(0):
            if uses.label == pattern:
                return search.occurrences.quote(uses.occurrences, index.segments)
        return None


def _in_both_orders(pairs: Sequence[Pair]) -> list[Pair]:
    both = []
    for first, second in pairs:
        both += [(first, second), (second, first)]
    return both


def require_parses(index: Index) -> None:
    """Refuse an index in which no document has a parse."""
    if not any("heads" in segment.arrays for segment in index.segments):
        raise InputError("Paths need parses. Build the store from CoNLL-U, or with --annotate en_core_web_sm.")


def pair_rows(matrix: Any, patterns: Sequence[str], names: Sequence[str] | None = None) -> Rows:
    """Return a sparse matrix of pairs as `Rows`, with empty labels unless they have `names`.

    `matrix` has a column for each pattern, and then for each one's reverse.
    """
    if names is None:
        names = [""] * matrix.shape[0]
    columns = Strings.of([*patterns, *map(reverse, patterns)])
    return Rows.of(Strings.of(names), Block.of(matrix, columns))


def with_reverses(matrix: Any) -> Any:
    """Return the rows of a pair–pattern matrix, and under them those of the same pairs turned round."""
    from scipy import sparse

    half = matrix.shape[1] // 2
    return sparse.vstack([matrix, sparse.hstack([matrix[:, half:], matrix[:, :half]])], format="csr")
