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
from firth.space._plain_matrix import fitted, replayed
from firth.space._step import Stage, Step, check_steps


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From counts, such as `CountVectorizer` gives, to vectors. The default is LSA.

    Each of the `steps` is one of `firth.weight` or `firth.reduce`, or its spec on the command line. With no
    reduction, the result is sparse.
    """

    def __init__(self, steps: Sequence[Step | str] = ("log-entropy", "svd:100,power=1")) -> None:
        self.steps = steps

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _counts(self, counts: Any, *, reset: bool) -> Any:
        counts = validate_data(self, counts, accept_sparse="csr", dtype=np.float32, reset=reset)
        check_non_negative(counts, type(self).__name__)
        return sparse.csr_array(counts)

    def fit(self, X: Any, y: Any = None) -> "Transformer":  # noqa: N803
        given = [self.steps] if isinstance(self.steps, str | Step) else self.steps
        steps = [parse_spec(step, Step.kinds(), "step") if isinstance(step, str) else step for step in given]
        check_steps(steps, 1)
        if any(step.stage == Stage.BLENDING for step in steps):
            raise InputError("Spelling needs words as its rows, so it cannot be in a pipeline.")
        self.model_ = fitted(self._counts(X, reset=True), steps)
        self._n_features_out = self.model_.matrix.shape[1]
        return self

    def transform(self, X: Any) -> Any:  # noqa: N803
        check_is_fitted(self)
        return replayed(self.model_, self._counts(X, reset=False))
