"""Topic models: each row's counts are drawn from a mixture of a few distributions over the contexts."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import balanced_slices, run
from firth.space._reduction import Factorisation, row_lengths
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import State, Values
from firth.space._weighting import ratio

# No probability falls below this, so that a product of two is still a normal number in single precision.
_FLOOR = 1e-12
_CELLS_AT_ONCE = 1 << 16
_INFERENCE_PASSES = 50
_ROWS_IN_A_BATCH = 512


@dataclass(frozen=True)
class TopicModel(Factorisation):
    """Each column of `components` is p(context | topic), and `strengths` are the topics' shares of the counts."""

    needs = Values.COUNTS

    dimensions: int = 50

    @abstractmethod
    def _weights(self, counts: Array, state: State) -> Array:
        """How much each row favours each topic, given how many of its counts each topic has now."""

    @abstractmethod
    def _vectors(self, counts: Array, state: State) -> Array: ...

    def _priors(self, counts: Array, state: State) -> State:
        """What else is learnt, with one value for each topic."""
        return {}

    def _learn(self, rows: Rows) -> State:
        """Expectation–maximisation, from topics that are the contexts' frequencies with some noise."""
        assert self.passes
        matrix, rank = side_by_side(rows.cells), self._rank(rows)
        noise = np.random.default_rng(self.seed).uniform(0.5, 1.5, (rows.width, rank))
        totals, counts = matrix.sum(axis=0)[:, None] * noise, _even_counts(matrix, rank)
        priors = self._priors(counts, {})
        # Few parts, as each has its own sums for the columns.
        parts = balanced_slices(matrix.indptr, max(matrix.nnz // 4 + 1, _CELLS_AT_ONCE))

        def expect(part: slice) -> Array:
            by_column = np.zeros_like(topics)
            counts[part] = _shared_out(matrix, part, self._weights(counts[part], priors), topics, by_column)
            return by_column

        with stage("Finding topics", self.passes) as advance:
            for _ in range(self.passes):
                topics = _distributions(totals)
                totals = np.asarray(sum(run(expect, parts)))
                priors = self._priors(counts, priors)
                advance(1)
        return _strongest_first(totals.sum(axis=0, dtype=np.float64), {"components": _distributions(totals), **priors})

    def _topics(self, state: State) -> Array:
        topics: Array = state["components"][:]
        return topics

    def _infer(self, state: State, rows: Rows) -> Array:
        """The same passes with the topics fixed. Hofmann calls this folding in."""
        matrix, topics = side_by_side(rows.cells), self._topics(state)
        counts = _even_counts(matrix, topics.shape[1])

        def settle(part: slice) -> int:
            for _ in range(_INFERENCE_PASSES):
                counts[part] = _shared_out(matrix, part, self._weights(counts[part], state), topics)
            return int(part.stop - part.start)

        with stage("Projecting", len(rows)) as advance:
            for done in run(settle, balanced_slices(matrix.indptr, _CELLS_AT_ONCE)):
                advance(done)
        vectors: Array = (self._vectors(counts, state) * (row_lengths(rows) > 0)[:, None]).astype(np.float32)
        return vectors


@dataclass(frozen=True)
class PLSI(TopicModel):
    """Probabilistic latent semantic indexing: topics by maximum likelihood.

    p(context | row) = Σ p(context | topic) p(topic | row), and a row's vector is its p(topic | row).
    """

    _spec = "plsi"

    def _weights(self, counts: Array, state: State) -> Array:
        return counts

    def _vectors(self, counts: Array, state: State) -> Array:
        return _proportions(counts)


@dataclass(frozen=True)
class _Bayesian(TopicModel):
    _: KW_ONLY
    alpha: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("alpha", 0.001, 1)

    def _weights(self, counts: Array, state: State) -> Array:
        from scipy.special import digamma

        logs = digamma(counts + self.alpha)
        weights: Array = np.exp(logs - logs.max(axis=1, keepdims=True))
        return weights


@dataclass(frozen=True)
class LDA(_Bayesian):
    """Latent Dirichlet allocation: topics, with priors that favour few in each row.

    As PLSI, with a Dirichlet prior of `alpha` on each row's topics and of `eta` on each topic's contexts. It is
    fitted by scikit-learn's online variational Bayes. A row's vector is the posterior mean of its topics.
    """

    _spec = "lda"
    _passes_between = (4, 20)

    _: KW_ONLY
    eta: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("eta", 0.001, 1)

    def _learn(self, rows: Rows) -> State:
        from sklearn.decomposition import LatentDirichletAllocation

        assert self.passes
        matrix, filled = side_by_side(rows.cells).astype(np.float64), np.flatnonzero(row_lengths(rows))
        chance, batches = np.random.default_rng(self.seed), -(-len(filled) // _ROWS_IN_A_BATCH)
        model = LatentDirichletAllocation(
            self._rank(rows),
            doc_topic_prior=self.alpha,
            topic_word_prior=self.eta,
            learning_decay=0.5 if batches > 1 else 0,  # One batch has no noise to average out.
            learning_offset=1,
            batch_size=_ROWS_IN_A_BATCH,
            total_samples=len(filled),
            max_doc_update_iter=_INFERENCE_PASSES,
            mean_change_tol=0.01,
            random_state=self.seed,
        )
        with serial_blas(), stage("Finding topics", self.passes * batches) as advance:
            for _ in range(self.passes):
                for batch in np.array_split(chance.permutation(filled), batches):
                    model.partial_fit(matrix[batch])
                    advance(1)
        totals = model.components_.sum(axis=1)
        state = {"components": (model.components_.T / totals).astype(np.float32), "totals": totals}
        return _strongest_first(np.maximum(totals - self.eta * rows.width, 0), state)

    def _topics(self, state: State) -> Array:
        """exp E[log p(context | topic)]. Only the ratios within a context matter, so each is scaled to avoid zeros."""
        from scipy.special import digamma

        logs = digamma(state["components"][:] * state["totals"][:]) - digamma(state["totals"][:])
        topics: Array = np.maximum(np.exp(logs - logs.max(axis=1, keepdims=True)), _FLOOR).astype(np.float32)
        return topics

    def _vectors(self, counts: Array, state: State) -> Array:
        return _proportions(counts + self.alpha)


@dataclass(frozen=True)
class DCA(_Bayesian):
    """Discrete component analysis, Gamma–Poisson: topics as amounts rather than proportions.

    A row has an amount l ~ Gamma(`alpha`, β) of each topic, and a count is Poisson with the mean
    Σ l p(context | topic). Each topic's rate β is learnt too, by variational EM. A row's vector is the posterior
    mean of its amounts, (`alpha` + the topic's counts in the row) / (1 + β).
    """

    _spec = "dca"

    def _weights(self, counts: Array, state: State) -> Array:
        weights: Array = super()._weights(counts, state) / (1 + state["rates"][:])
        return weights

    def _vectors(self, counts: Array, state: State) -> Array:
        amounts: Array = (counts + self.alpha) / (1 + state["rates"][:])
        return amounts

    def _priors(self, counts: Array, state: State) -> State:
        amounts = self._vectors(counts, state) if state else counts
        return {"rates": self.alpha / amounts.mean(axis=0, dtype=np.float64)}


def _shared_out(matrix: Any, rows: slice, weights: Array, topics: Array, by_column: Array | None = None) -> Array:
    """How many of each row's counts each topic explains."""
    from firth.space import _kernels

    weights = np.maximum(_proportions(weights), _FLOOR).astype(np.float32)
    cells, counts = (matrix.indptr[rows.start : rows.stop + 1], matrix.indices, matrix.data), np.zeros_like(weights)
    _kernels.share_out(*cells, weights, topics, counts, counts[:0] if by_column is None else by_column)
    return counts


def _even_counts(matrix: Any, rank: int) -> Array:
    return np.repeat(matrix.sum(axis=1)[:, None] / rank, rank, axis=1).astype(np.float32)


def _proportions(counts: Array) -> Array:
    proportions: Array = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-30)
    return proportions


def _distributions(totals: Array) -> Array:
    scales = ratio(1, totals.sum(axis=0, dtype=np.float64)).astype(np.float32)
    topics: Array = np.maximum(totals * scales, _FLOOR, dtype=np.float32)
    return topics


def _strongest_first(sizes: Array, state: State) -> State:
    order = np.argsort(-sizes, kind="stable")
    state = {**state, "strengths": ratio(sizes, sizes.sum())}
    return {name: np.take(array[:], order, axis=-1) for name, array in state.items()}
