"""Topic models: each row's counts are drawn from a mixture of a few distributions over the contexts.

Throughout, `topic_counts` is rows × topics: how many of each row's counts each topic explains. `topics` is
contexts × topics.
"""

import math
from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, ratio
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import balanced_slices, run
from firth.space._reduction import Factorisation
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import State, Values

# No probability falls below this, so that a product of two is still a normal number in single precision.
_FLOOR = 1e-12
_CELLS_AT_ONCE = 1 << 16
_INFERENCE_PASSES = 50
_ROWS_IN_A_BATCH = 512


@dataclass(frozen=True)
class TopicModel(Factorisation):
    """A reduction that shares each count out among topics, by expectation–maximisation.

    In its state, each column of `components` is p(context | topic), and `strengths` are the topics' shares of the
    counts. The models differ in the four hooks below.
    """

    needs = Values.COUNTS

    dimensions: int = 50

    @abstractmethod
    def row_weights(self, topic_counts: Array, state: State) -> Array:
        """Internal: return how much each row favours each topic, given how many of its counts each topic has now."""

    @abstractmethod
    def row_vectors(self, topic_counts: Array, state: State) -> Array:
        """Internal: return each row's vector, once its counts have been shared out."""

    def priors(self, topic_counts: Array, state: State) -> State:
        """Internal: return what else is learnt, with one value for each topic. `state` is what this last returned."""
        return {}

    def topic_weights(self, state: State) -> Array:
        """Internal: return how much each context favours each topic, once the topics are fixed."""
        topics: Array = state["components"][:]
        return topics

    def learn_dimensions(self, rows: Rows) -> State:
        assert self.passes
        matrix = side_by_side(rows.cells)
        rank = self._rank(rows)
        # The topics start as the contexts' frequencies, with some noise.
        noise = np.random.default_rng(self.seed).uniform(0.5, 1.5, (rows.width, rank))
        context_counts = matrix.sum(axis=0)[:, None] * noise
        topic_counts = _even_counts(matrix, rank)
        priors = self.priors(topic_counts, {})
        # Few parts, as each has its own sums for the columns.
        parts = balanced_slices(matrix.indptr, max(matrix.nnz // 4 + 1, _CELLS_AT_ONCE))

        def share_out(part: slice) -> Array:
            """Renew these rows' `topic_counts` by this pass's topics, and return their sums by context and topic."""
            by_column = np.zeros_like(topics)
            weights = self.row_weights(topic_counts[part], priors)
            topic_counts[part] = _shared_out(matrix, part, weights, topics, by_column)
            return by_column

        with stage("Finding topics", self.passes) as advance:
            for _ in range(self.passes):
                topics = _distributions(context_counts)
                context_counts = np.asarray(sum(run(share_out, parts)))
                priors = self.priors(topic_counts, priors)
                advance(1)
        sizes = context_counts.sum(axis=0, dtype=np.float64)
        return _strongest_first(sizes, {"components": _distributions(context_counts), **priors})

    def infer(self, state: State, rows: Rows) -> Array:
        # These are the same passes with the topics fixed. Hofmann calls this folding in.
        matrix = side_by_side(rows.cells)
        topics = self.topic_weights(state)
        topic_counts = _even_counts(matrix, topics.shape[1])

        def settle(part: slice) -> int:
            for _ in range(_INFERENCE_PASSES):
                topic_counts[part] = _shared_out(matrix, part, self.row_weights(topic_counts[part], state), topics)
            return int(part.stop - part.start)

        with stage("Projecting", len(rows)) as advance:
            for done in run(settle, balanced_slices(matrix.indptr, _CELLS_AT_ONCE)):
                advance(done)
        # A prior would give a vector even to a row with no counts.
        has_counts = rows.cells_in_each_row() > 0
        vectors: Array = (self.row_vectors(topic_counts, state) * has_counts[:, None]).astype(np.float32)
        return vectors


@dataclass(frozen=True)
class PLSI(TopicModel):
    """Probabilistic latent semantic indexing: topics by maximum likelihood.

    p(context | row) = Σ p(context | topic) p(topic | row), and a row's vector is its p(topic | row).

    - `dimensions`: the number of topics.
    - `passes`: of expectation–maximisation. By default from 60 to 300, more for a smaller matrix.
    - `seed`: of the random start.
    """

    _spec = "plsi"

    def row_weights(self, topic_counts: Array, state: State) -> Array:
        return topic_counts

    def row_vectors(self, topic_counts: Array, state: State) -> Array:
        return _proportions(topic_counts)


@dataclass(frozen=True)
class _Bayesian(TopicModel):
    """A topic model with a prior of `alpha` on each row's topics, fitted by variational Bayes."""

    _: KW_ONLY
    alpha: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("alpha", 0.001, 1)

    def row_weights(self, topic_counts: Array, state: State) -> Array:
        from scipy.special import digamma

        return _relative_exp(digamma(topic_counts + self.alpha))


@dataclass(frozen=True)
class LDA(_Bayesian):
    """Latent Dirichlet allocation: topics, with priors that favour few in each row.

    As PLSI, with Dirichlet priors. It is fitted by scikit-learn's online variational Bayes. A row's vector is the
    posterior mean of its topics.

    - `dimensions`: the number of topics.
    - `alpha`, `eta`: the priors on each row's topics, and on each topic's contexts. Lower values favour fewer.
    - `passes`: by default from 4 to 20, more for a smaller matrix.
    - `seed`: of the random start, and of the order of the rows.

    >>> import firth, numpy
    >>> table = numpy.array([[20, 10, 0, 0], [0, 0, 10, 5]] * 5)
    >>> space = firth.read_counts(table, columns=["cat", "dog", "car", "van"]).fit(firth.reduce.LDA(2))
    >>> [(row.dimension, row.label) for row in space.top_items(2) if row.kind == "context"]
    [(1, 'cat'), (1, 'dog'), (2, 'car'), (2, 'van')]
    """

    _spec = "lda"
    pass_limits = (4, 20)

    _: KW_ONLY
    eta: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("eta", 0.001, 1)

    def learn_dimensions(self, rows: Rows) -> State:
        from sklearn.decomposition import LatentDirichletAllocation

        assert self.passes
        matrix = side_by_side(rows.cells).astype(np.float64)
        filled = np.flatnonzero(rows.cells_in_each_row())
        generator = np.random.default_rng(self.seed)
        batch_count = math.ceil(len(filled) / _ROWS_IN_A_BATCH)
        model = LatentDirichletAllocation(
            self._rank(rows),
            doc_topic_prior=self.alpha,
            topic_word_prior=self.eta,
            learning_decay=0.5 if batch_count > 1 else 0,  # One batch has no noise to average out.
            learning_offset=1,
            batch_size=_ROWS_IN_A_BATCH,
            total_samples=len(filled),
            max_doc_update_iter=_INFERENCE_PASSES,
            mean_change_tol=0.01,
            random_state=self.seed,
        )
        with serial_blas(), stage("Finding topics", self.passes * batch_count) as advance:
            for _ in range(self.passes):
                for batch in np.array_split(generator.permutation(filled), batch_count):
                    model.partial_fit(matrix[batch])
                    advance(1)
        # Each topic's total includes its prior, which its size does not.
        totals = model.components_.sum(axis=1)
        sizes = np.maximum(totals - self.eta * rows.width, 0)
        components = (model.components_.T / totals).astype(np.float32)
        return _strongest_first(sizes, {"components": components, "totals": totals})

    def topic_weights(self, state: State) -> Array:
        from scipy.special import digamma

        # This is exp E[log p(context | topic)].
        logs = digamma(state["components"][:] * state["totals"][:]) - digamma(state["totals"][:])
        topics: Array = np.maximum(_relative_exp(logs), _FLOOR).astype(np.float32)
        return topics

    def row_vectors(self, topic_counts: Array, state: State) -> Array:
        return _proportions(topic_counts + self.alpha)


@dataclass(frozen=True)
class DCA(_Bayesian):
    """Discrete component analysis, Gamma–Poisson: topics as amounts rather than proportions.

    A row has an amount l ~ Gamma(`alpha`, β) of each topic, and a count is Poisson with the mean
    Σ l p(context | topic). Each topic's rate β is learnt too, by variational EM. A row's vector is the posterior
    mean of its amounts, (`alpha` + the topic's counts in the row) / (1 + β).

    `dimensions`, `passes` and `seed` are as in `PLSI`.
    """

    _spec = "dca"

    def row_weights(self, topic_counts: Array, state: State) -> Array:
        weights: Array = super().row_weights(topic_counts, state) / (1 + state["rates"][:])
        return weights

    def row_vectors(self, topic_counts: Array, state: State) -> Array:
        amounts: Array = (topic_counts + self.alpha) / (1 + state["rates"][:])
        return amounts

    def priors(self, topic_counts: Array, state: State) -> State:
        amounts = self.row_vectors(topic_counts, state) if state else topic_counts
        return {"rates": self.alpha / amounts.mean(axis=0, dtype=np.float64)}


def _shared_out(matrix: Any, rows: slice, weights: Array, topics: Array, by_column: Array | None = None) -> Array:
    """Return the topic counts of some rows of a `csr_array`, which favour the topics by `weights`.

    If `by_column` is given, as contexts × topics, the same shares are also added to that.
    """
    from firth.space import _kernels

    weights = np.maximum(_proportions(weights), _FLOOR).astype(np.float32)
    topic_counts = np.zeros_like(weights)
    if by_column is None:
        by_column = topic_counts[:0]  # The kernel skips an empty one.
    offsets = matrix.indptr[rows.start : rows.stop + 1]
    _kernels.share_out(offsets, matrix.indices, matrix.data, weights, topics, topic_counts, by_column)
    return topic_counts


def _even_counts(matrix: Any, rank: int) -> Array:
    """Return topic counts in which each row's total is shared equally among `rank` topics."""
    return np.repeat(matrix.sum(axis=1)[:, None] / rank, rank, axis=1).astype(np.float32)


def _proportions(counts: Array) -> Array:
    """Return each row scaled to sum to 1. A row of zeros stays so."""
    proportions: Array = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-30)
    return proportions


def _relative_exp(logs: Array) -> Array:
    """Return exp(logs), with each row scaled so that its greatest is 1.

    Only the ratios within a row matter, and unscaled they could all round to zero.
    """
    result: Array = np.exp(logs - logs.max(axis=1, keepdims=True))
    return result


def _distributions(context_counts: Array) -> Array:
    """Return p(context | topic), from counts of contexts × topics."""
    scales = ratio(1, context_counts.sum(axis=0, dtype=np.float64)).astype(np.float32)
    topics: Array = np.maximum(context_counts * scales, _FLOOR, dtype=np.float32)
    return topics


def _strongest_first(sizes: Array, state: State) -> State:
    """Return the state with `strengths` added, and with the topics, on each array's last axis, in order of size."""
    order = np.argsort(-sizes, kind="stable")
    state = {**state, "strengths": ratio(sizes, sizes.sum())}
    return {name: np.take(array[:], order, axis=-1) for name, array in state.items()}
