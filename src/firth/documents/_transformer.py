"""firth's weightings and reductions as a step in a scikit-learn pipeline."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from firth import reduce, weight  # noqa: F401  They name the steps.
from firth._base._errors import InputError
from firth._base._specs import parse_spec
from firth.space._plain_matrix import fit_matrix, replay_matrix
from firth.space._step import Stage, Step, check_steps


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from counts, such as `CountVectorizer` gives, to vectors. The default is LSA.

    Each of the `steps` is one of `firth.weight` or `firth.reduce`, or its spec on the command line. With no
    reduction, the result is sparse.

    >>> from sklearn.feature_extraction.text import CountVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> from firth.documents import Transformer
    >>> pipeline = make_pipeline(CountVectorizer(), Transformer(["bm25", "svd:2"]))
    >>> pipeline.fit_transform(["red fox", "red hen", "old dog"]).shape
    (3, 2)
    """

    def __init__(self, steps: Sequence[Step | str] = ("log-entropy", "svd:100,power=1")) -> None:
        self.steps = steps

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _checked_counts(self, counts: Any, *, reset: bool) -> Any:
        counts = validate_data(self, counts, accept_sparse="csr", dtype=np.float32, reset=reset)
        check_non_negative(counts, type(self).__name__)
        return sparse.csr_array(counts)

    def fit(self, X: Any, y: Any = None) -> "Transformer":  # noqa: N803
        """Learn the steps from the counts `X`, documents × terms, and return this transformer. `y` is not used."""
        requested = [self.steps] if isinstance(self.steps, str | Step) else self.steps
        steps = [parse_spec(step, Step.kinds(), "step") if isinstance(step, str) else step for step in requested]
        check_steps(steps, 1)
        if any(step.stage == Stage.BLENDING for step in steps):
            raise InputError("Spelling needs words as its rows, so it cannot be in a pipeline.")
        self.model_ = fit_matrix(self._checked_counts(X, reset=True), steps)
        self._n_features_out = self.model_.matrix.shape[1]
        return self

    def transform(self, X: Any) -> Any:  # noqa: N803
        """Return a vector for each row of the counts `X`, which has the columns that `fit` saw."""
        check_is_fitted(self)
        return replay_matrix(self.model_, self._checked_counts(X, reset=False))
