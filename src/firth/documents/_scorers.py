"""Three ways to score classes from labelled examples, and turning their scores into probabilities.

Throughout, `matrix` is sparse, texts × features, and `classes` has the number of each example's class.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array, ratio, unit
from firth._runtime._tasks import slices

METHODS = ("linear", "centroid", "neighbours")
_NEIGHBOURS = 10
_FOLDS = 5
# No further fold is tried once this many examples have been held out.
_ENOUGH_HELD_OUT = 2000
_COSINES_AT_ONCE = 1 << 24
_LOG_SHARPNESS_BOUNDS = (-2, 6)


@dataclass(frozen=True)
class LinearScorer:
    """A class's score for the text x is its `weights` · x + its bias. The weights are classes × features."""

    weights: Array
    biases: Array

    def scores(self, matrix: Any) -> Array:
        """Return the scores, texts × classes."""
        scores: Array = matrix @ self.weights.T + self.biases
        return scores


@dataclass(frozen=True)
class VotingScorer:
    """The ten `examples` nearest to a text vote for their `classes`, each by its squared cosine."""

    examples: Any
    classes: Array
    class_count: int

    def scores(self, matrix: Any) -> Array:
        """Return each class's share of the votes, texts × classes."""
        votes = np.zeros((matrix.shape[0], self.class_count))
        for part in slices(len(votes), max(1, _COSINES_AT_ONCE // len(self.classes))):
            voters, cosines = self.nearest(matrix[part])
            texts = np.arange(len(voters))[:, None]
            np.add.at(votes[part], (texts, self.classes[voters]), cosines**2)
        return ratio(votes, votes.sum(axis=1, keepdims=True))

    def nearest(self, matrix: Any) -> tuple[Array, Array]:
        """Return the examples that vote on each text and their cosines with it, as a row each, nearest first."""
        cosines = (matrix @ self._examples_by_feature).toarray()
        voters = np.argsort(-cosines, axis=1, kind="stable")[:, :_NEIGHBOURS]
        return voters, np.take_along_axis(cosines, voters, axis=1)

    @cached_property
    def _examples_by_feature(self) -> Any:
        return self.examples.T.tocsr()


ClassScorer = LinearScorer | VotingScorer


def trained_scorer(method: str, matrix: Any, classes: Array, class_count: int) -> ClassScorer:
    """Learn a scorer by one of the `METHODS`. Every class must have an example."""
    if method == "neighbours":
        return VotingScorer(matrix, classes, class_count)
    if method == "centroid":
        return LinearScorer(centroids(matrix, classes, class_count), np.zeros(class_count))
    return _support_vector_machine(matrix, classes, class_count)


def _support_vector_machine(matrix: Any, classes: Array, class_count: int) -> LinearScorer:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm = LinearSVC(dual=True, tol=1e-2, random_state=0).fit(matrix, classes)
    # Of two classes, only the second gets weights. The first's are their opposite.
    signs = np.array([-1, 1] if class_count == 2 else [1])
    return LinearScorer((svm.coef_ * signs[:, None]).astype(np.float32), svm.intercept_ * signs)


def centroids(matrix: Any, classes: Array, class_count: int) -> Array:
    """Return the direction of the mean of each class's examples, as a unit vector."""
    from scipy import sparse

    size = len(classes)
    members = sparse.csr_array((np.ones(size), (classes, np.arange(size))), shape=(class_count, size))
    return unit((members @ matrix).toarray())


def held_out_scores(method: str, matrix: Any, classes: Array, class_count: int) -> tuple[Array, Array]:
    """Return the scores of some examples by scorers that did not see them, and those examples' true classes."""
    folds = _folds(classes)
    scores = [np.empty((0, class_count))]
    true_classes = [np.empty(0, int)]
    for fold in range(_FOLDS):
        is_held_out = folds == fold
        if is_held_out.any() and sum(map(len, true_classes)) < _ENOUGH_HELD_OUT:
            scorer = trained_scorer(method, matrix[~is_held_out], classes[~is_held_out], class_count)
            scores.append(scorer.scores(matrix[is_held_out]))
            true_classes.append(classes[is_held_out])
            del scorer  # It is large, and the next would be trained beside it.
    return np.vstack(scores), np.concatenate(true_classes)


def _folds(classes: Array) -> Array:
    """Deal each class's examples out among the folds. A class's only example gets -1, and is never held out."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    has_company = np.bincount(classes)[classes[by_class]] > 1
    folds = np.empty(len(classes), int)
    folds[by_class] = np.where(has_company, np.arange(len(classes)) % _FOLDS, -1)
    return folds


def sharpness_for(scores: Array, classes: Array) -> float:
    """Return the factor s for which softmax(s × scores) best predicts the classes.

    The targets are softened, as by Platt, so that a trial with no mistake does not make s endless.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    if not len(classes):
        return 1.0
    class_count = scores.shape[1]
    doubt = 1 / (len(classes) + 2)
    is_true_class = classes[:, None] == np.arange(class_count)
    targets = (1 - doubt) * is_true_class + doubt / class_count

    def cross_entropy(log_sharpness: float) -> Any:
        return -(targets * log_softmax(np.exp(log_sharpness) * scores, axis=1)).sum()

    return float(np.exp(minimize_scalar(cross_entropy, bounds=_LOG_SHARPNESS_BOUNDS).x))
