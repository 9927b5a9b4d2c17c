"""Ways to find every row's neighbours. Whichever proposes them, their scores are exact."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._settings import Settings
from firth.space._measures import Measure
from firth.space.pairs._problem import Problem, RowPairs, Wanted

# From queries to their neighbours, a lot at a time.
Search = Callable[[Array], Iterator[RowPairs]]

_SAMPLE_SIZE = 500


@dataclass(frozen=True)
class ThesaurusMethod(Settings):
    """A way to find neighbours. To add one, subclass this with a `_spec`, and override `_prepare`."""

    def _check(self, measure: Measure, wanted: Wanted, *, is_dense: bool) -> None:
        """Refuse, before any work, what the method cannot do."""

    def _prepare(self, problem: Problem, wanted: Wanted, exact: Search) -> Search:
        """Build whatever index the method needs, and return its search. It may fall back on the `exact` one."""
        return exact


class Exhaustive(ThesaurusMethod):
    """Every neighbour, through an inverted index or blocked products."""

    _spec = "exact"


@dataclass(frozen=True)
class Hashing(ThesaurusMethod):
    """Each row gets a signature of `bits` bits, and the `candidates` with the nearest signatures are scored.

    With `band`, the candidates are instead the rows that agree on a whole run of that many bits.
    """

    bits: int = 1024
    _: KW_ONLY
    candidates: int = 200
    band: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        self.check_number("bits", 64, 16384, whole=True)
        if self.bits % 64:
            raise InputError(f"A signature's bits must be a multiple of 64, not {self.bits}.")
        self.check_number("candidates", 1, whole=True)
        self.check_choice("band", (None, 8, 16, 32, 64))
        self.check_number("seed", 0, whole=True)

    def _prepare(self, problem: Problem, wanted: Wanted, exact: Search) -> Search:
        from firth.space.pairs import _signatures

        hash_rows = _signatures.minhash_bits if isinstance(self, MinHash) else _signatures.hyperplane_bits
        signatures = _signatures.signatures_of(problem, hash_rows, bits=self.bits, seed=self.seed)
        if self.band:
            propose = _signatures.sharing_a_band(signatures, self.band)
        else:
            propose = _signatures.nearest_signatures(signatures, max(self.candidates, 2 * (wanted.k or 0)))
        return partial(problem.search_among, propose, wanted)


class MinHash(Hashing):
    """Broder's signatures, which keep the Jaccard similarity of sets of contexts. For sparse spaces."""

    _spec = "minhash"

    def _check(self, measure: Measure, wanted: Wanted, *, is_dense: bool) -> None:
        if is_dense:
            raise InputError("minhash compares sets of contexts, so it needs a sparse space. Use lsh or ann.")


class Hyperplanes(Hashing):
    """Charikar's signatures, which keep cosines: a bit for each side of a random plane."""

    _spec = "lsh"


@dataclass(frozen=True)
class ClusteredIndex(ThesaurusMethod):
    """Search only the nearest clusters, as many as it takes to reach `recall`. For large dense spaces."""

    _spec = "ann"

    recall: float = 0.97

    def __post_init__(self) -> None:
        self.check_number("recall", 0.1, 1)

    def _check(self, measure: Measure, wanted: Wanted, *, is_dense: bool) -> None:
        if not is_dense:
            raise InputError("ann needs a space with a reduction. For a sparse one, use exact, lsh or minhash.")
        if measure.spec_name() not in ("cosine", "euclidean", "hellinger", "bhattacharyya"):
            raise InputError("ann takes the measures cosine, euclidean, hellinger and bhattacharyya.")
        if wanted.k is None:
            raise InputError("ann finds a set number of neighbours: give -k as well as the threshold.")

    def _prepare(self, problem: Problem, wanted: Wanted, exact: Search) -> Search:
        from firth.space.pairs._faiss_index import FEWEST_ROWS, FaissIndex

        if len(problem.usable) < FEWEST_ROWS:
            return exact
        index = FaissIndex(problem)
        # The recall that is reported is measured on another sample than this.
        trial = sample_of(problem.usable, seed=1)
        truth = RowPairs.joined(exact(trial))
        for propose in index.widening_searches(wanted.k or 1):
            search = partial(problem.search_among, propose, wanted)
            if recall_of(RowPairs.joined(search(trial)), truth) >= self.recall:
                return search
        return exact


def sample_of(rows: Array, *, seed: int) -> Array:
    """Return some of the rows, chosen at random and sorted, on which to measure recall."""
    return np.sort(np.random.default_rng(seed).choice(rows, min(len(rows), _SAMPLE_SIZE), replace=False))


def recall_of(found: RowPairs, truth: RowPairs) -> float:
    """Return the share of the true neighbours that were found. One that ties with the last of them is as good."""
    if not len(truth.queries):
        return 1.0
    last_true_pairs = np.searchsorted(truth.queries, found.queries, "right") - 1
    return int(np.count_nonzero(found.scores >= truth.scores[last_true_pairs])) / len(truth.queries)
